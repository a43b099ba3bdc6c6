import numpy as np
import pytest

from core.errors import InputError
from core.game import deal
from core.game import wording as say
from core.game.rounds import Trial, new_seed
from core.game.solo import Game
from core.game.standings import Result, Standing, Tally, closest_patience, tally
from core.search.recording import read_recording, shipped_recordings
from tests.support.runs import scripted_round

ROUND = scripted_round()


def played(*stops, dealt=ROUND):
    return [Result(dealt, [stop]) for stop in stops]


def test_the_score():
    assert [ROUND.score(stop) for stop in (1, 3, 5, 20)] == pytest.approx([49.9, 62.2, 99.5, 98])
    for stop in 0, 21:
        with pytest.raises(InputError, match="from 1 to 20"):
            ROUND.score(stop)
    with pytest.raises(InputError, match="seed"):
        deal(-1)


def stop_of(patience, curve):
    """The rule, written another way: the best so far lies `patience` checks back."""
    stops = (seen for seen in range(1, 101) if seen - 1 - curve[:seen].argmin() == patience)
    return next(stops, 100)


def test_a_plain_patience_beats_a_fixed_stop_the_first_rise_and_never_stopping():
    """`tests.benchmarks.game` plays more rounds."""
    rounds = [deal(seed) for seed in range(100)]
    scores = np.array([[dealt.score(stop) for stop in range(1, 101)] for dealt in rounds])
    patient, first_rise = (
        np.array([dealt.score(stop_of(patience, dealt.curve)) for dealt in rounds])
        for patience in (10, 1)
    )
    for rival in scores[:, scores.mean(axis=0).argmax()], first_rise, scores[:, -1]:
        assert 2 * (patient > rival).sum() >= 3 * (patient < rival).sum()
        assert patient.mean() > rival.mean()
    early, late = np.percentile(scores.argmax(axis=1), [10, 90])
    assert early < 15 and late > 75


def test_a_seed_is_one_round_and_a_boosting_round_is_a_recorded_trial():
    assert (deal(7).curve == deal(7).curve).all() and (deal(7).curve != deal(12).curve).any()
    dealt = deal(4)
    assert isinstance(dealt.source, Trial) and dealt.unit == "check"
    name = dealt.source.table.lower().replace(" ", "-")
    recording, step = (
        read_recording(shipped_recordings()[f"{name}-lightgbm"]),
        dealt.source.trees_per_check,
    )
    curves = recording.drawn.validation_loss.reshape(recording.trials, -1)
    assert (curves[:, step - 1 :: step][:, :100] == dealt.curve).all(axis=1).any()


def test_every_five_rounds_have_one_of_each_kind():
    seeds = []
    for _ in range(15):
        seeds.append(new_seed(seeds))
    assert (np.sort(np.reshape(seeds, (3, 5)) % 5) == range(5)).all()


def test_a_player_keeps_the_best_that_they_saw():
    assert Result(ROUND, [4]).standings == {
        "player": Standing(4, 2, 62.1),
        1: Standing(3, 2, 62.2),
        5: Standing(10, 5, 99.0),
        10: Standing(15, 5, 98.5),
        "fixed": Standing(20, 5, 98.0),
        "end": Standing(20, 5, 98.0),
        "hindsight": Standing(5, 5, 99.5),
    }
    assert Result(ROUND, [1, 5]).standings["player"] == Standing(3, 3, 74.7)
    assert "player" not in Result(ROUND, []).standings


def test_the_tally_counts_draws_and_skips_a_round_without_answers():
    found = tally([*played(3, 5, 10), Result(ROUND, [])])
    assert found["player"].points == 260.7 and tally([Result(ROUND, [])]) == {}
    assert (found[1], found[5]) == (Tally(186.6, 2, 1, 0), Tally(297, 1, 1, 1))
    assert found["hindsight"] == Tally(298.5, 0, 1, 2)


def test_the_verdict_follows_the_score():
    assert Result(ROUND, [4, 5, 15, 16]).timings == ["too soon", "in time", "in time", "too long"]
    # The lowest loss comes last, but is not worth its epochs.
    creeping = Result(scripted_round([1, 0.501] + [0.6] * 17 + [0.5]), [2])
    assert creeping.best_stop == 2
    assert say.round_verdict(creeping, 2).endswith("for 99.6 points. No stop scores more.")


def test_a_player_who_never_stops_is_not_said_to_have_stopped():
    assert say.round_verdict(Result(ROUND, [20]), 20).startswith("Too long: you trained to the end")


def test_no_stop_that_beats_every_rule_is_called_mistimed():
    rng = np.random.default_rng(0)
    for _ in range(50):
        result = Result(scripted_round(rng.uniform(0.4, 0.6, 80)), range(1, 81))
        best_rule = max(rule.points for rule in result.rules.values())
        for stop, timing in zip(result.stops, result.timings, strict=True):
            assert timing == "in time" or result.dealt.score(stop) < best_rule
            assert round(result.dealt.score(stop), 1) <= result.standings["hindsight"].points


@pytest.mark.parametrize(
    "losses, said",
    [
        ([1] + [1.2] * 10 + [0.5], "A plateau can end. The loss found no new low for 10 epochs,"),
        (
            [1, 0.5, 0.6],
            "This run overfitted. The loss was lowest at epoch 2, and ended 20% higher.",
        ),
        ([1, 0.9, 0.8, 0.7], "A slow learner needs time. The loss fell fast enough"),
        ([1, 0.505] + [0.51] * 20 + [0.5], "levelled off. After epoch 2, the loss fell only 1.0%"),
        ([1] + [0.5] * 18 + [0.6], "This run levelled off."),  # one last wobble is no overfitting
        ([1, 0.5, 0.5, 0.5], "levelled off. After epoch 2, the loss fell no further."),
    ],
)
def test_what_a_round_showed(losses, said):
    assert said in str(say.what_it_showed(Result(scripted_round(losses), [1])))


def test_the_patience_that_a_player_was_like():
    assert closest_patience(played(8, 8)) == (3, 0)  # epoch 5 and three more
    assert closest_patience(played(9, 12, 19)) == (7, pytest.approx(10 / 3))
    assert closest_patience(played(1)) == (1, 2)


def test_a_game_is_five_rounds_with_one_stop_each():
    game = Game(7)
    game.next_round()
    assert game.seeds == [7]
    for number in range(1, 6):
        assert not game.is_over
        for round, stop in (number - 1, 1), (number, number + 5), (number, 2):
            game.stop(round, ROUND, stop)
        game.next_round()
    assert [result.stops for result in game.results] == [[6], [7], [8], [9], [10]]
    assert game.is_over and game.round == 5
