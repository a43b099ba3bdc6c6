"""Races for the same CPU, and the decisions they lead to, on recordings written by hand."""

import pytest

from core.search.compare import Means
from core.search.decision import decide
from core.search.overview import standing
from core.search.race import Race, budget_curve, catch_up, run_race
from core.search.recording import read_recording, shipped_recordings
from core.search.refitting import refit_rounds
from core.search.replay import Replay, Stopping
from core.search.replay.strategies import RECOMMENDED
from core.search.wording import race as say
from tests.support.recordings import FINISH, LADDER, THREE, alike, curve, replay_by_hand

NAN = float("nan")


def decision_for(replay, **terms):
    return decide(replay, run_race(replay, **terms))


def shipped(name):
    return Replay(read_recording(shipped_recordings()[name]))


@pytest.mark.parametrize(
    ("scores", "said"),
    [
        ({"tuned": 0.88, "scouted": 0.29}, "scouting clearly has the best test log loss, 0.2900."),
        (
            {"tuned": 0.5, "early_stopping": 0.295, "scouted": 0.29},
            "it is too close to call between scouting and stopping: their test log loss is 0.2900 "
            "and 0.2950.",
        ),
        (
            {"untuned": 0.29, "tuned": 0.299, "scouted": 0.295},
            "it is too close to call between the untuned model, scouting and tuning: their test "
            "log loss is 0.2900, 0.2950 and 0.2990.",
        ),
        ({"tuned": NAN, "scouted": 0.29}, "only scouting gets far enough to be scored."),
        ({"tuned": NAN}, "no search gets as far as a model."),
    ],
)
def test_the_verdict(scores, said):
    means = {name: Means(1, 1, 0, {"log_loss": score}) for name, score in scores.items()}
    assert say.verdict(Race(30, 8, {}, means), "log_loss", 0.01) == f"Given 30 s each, {said}"


def test_a_budget_curve_is_the_mean_at_each_budget(tmp_path):
    # Sixteen trials of 4 s make the usual budget 16 s, so the clock runs from 0.25 s to 64 s.
    replay = replay_by_hand(tmp_path, alike(16, validation=[0.8, 0.6, 0.4, 0.2], monitor=0))
    found = budget_curve(replay, Stopping(9))
    assert found.seconds[::3].tolist() == pytest.approx([0.25, 0.5, 1, 2, 4, 8, 16, 32, 64])
    assert found.validation_loss.mean[::3].tolist() == pytest.approx(
        [NAN, NAN, 0.8, 0.6] + [0.2] * 5, nan_ok=True
    )
    assert [band.mean[-1] for band in found.test.values()] == pytest.approx([0.3, 0.8])


def test_the_band_holds_the_middle_half_of_the_orders(tmp_path):
    replay = replay_by_hand(tmp_path, [curve([loss / 10]) for loss in range(1, 11)])
    found = budget_curve(replay, Stopping(), trials=1).validation_loss
    assert (found.low[-1], found.high[-1]) == pytest.approx((0.3, 0.8), abs=0.051)
    assert found.low.shape == found.high.shape == found.mean.shape


def test_the_untuned_model_is_one_trial_that_keeps_to_the_budget(tmp_path):
    replay = replay_by_hand(tmp_path, THREE, untuned=curve([0.9, 0.8, 0.4, 0.6]))
    short, long = (run_race(replay, patience=1, budget=s).means["untuned"] for s in (3, 99))
    assert (short.seconds, short.validation_loss, short.out_of_trials) == (3, 0.8, False)
    assert (long.seconds, long.trials, long.validation_loss) == pytest.approx((6, 1, 0.4))
    assert replay.recording.trials == 3


def test_a_winner_that_the_budget_cuts_short_says_so(tmp_path):
    replay = replay_by_hand(tmp_path, THREE, untuned=curve([0.2, 0.1, 0.3, 0.05]))
    said = say.describe_winner(decision_for(replay, budget=5).winner, "log_loss")
    assert said.startswith("It runs out of time at round 3 and keeps round 2.")


def test_scouting_counts_a_trial_that_only_a_later_stage_had_time_for(tmp_path):
    replay = replay_by_hand(tmp_path, THREE, LADDER)
    assert run_race(replay, budget=1).means["scouted"].trials == 1


def test_advice_that_the_test_scores_do_not_follow_says_why(tmp_path):
    replay = replay_by_hand(tmp_path, THREE, LADDER, untuned=curve([0.6], test=[0.1]))
    race = run_race(replay, budget=99)
    use, why = say.recommendation(race, decide(replay, race), "log_loss")
    assert use.endswith("use scouting.") and "The test scores are only a check" in why


def test_advice_that_rests_on_a_tie_says_how_it_is_broken(tmp_path):
    ladder = {rate: alike(4, validation=[0.5002]) for rate in LADDER}
    replay = replay_by_hand(tmp_path, alike(4, validation=[0.5]), ladder)
    race = run_race(replay, budget=99)
    use, why = say.recommendation(race, decide(replay, race), "log_loss")
    assert use.endswith("use scouting.") and why.startswith(
        "Its validation log loss, 0.5002, is level with the best. A tie goes to scouting, then to "
        "stopping, then to tuning."
    )


@pytest.mark.parametrize("budget", [8, 512, 2**20])
def test_catching_up_does_not_depend_on_how_far_away_the_budget_is(tmp_path, budget):
    # Stopping has 0.4 after 4 s. Scouting has it after 0.4 s, which is 40% of 1 s. Each is found
    # to within a step of 2^(1/3).
    drawn = alike(4, validation=[0.9, 0.9, 0.9, 0.4], monitor=0)
    ladder = {rate: alike(4, validation=[0.9, 0.4], train=0.199, monitor=0) for rate in LADDER}
    replay = replay_by_hand(tmp_path, drawn, ladder)
    needs = catch_up(replay, run_race(replay, budget=budget))
    assert (needs.scouting, needs.stopping) == pytest.approx((1, 4), rel=0.01)
    assert say.describe_catch_up(needs, "auc") == (
        "Stopping needs 4.00 s to get near its validation AUC in the table above. Scouting needs "
        "1.00 s, and so gets there 4.0× sooner."
    )


def test_scouting_that_never_catches_up(tmp_path):
    ladder = {rate: alike(4, validation=[0.6]) for rate in LADDER}
    replay = replay_by_hand(tmp_path, alike(4, validation=[0.5]), ladder, untuned=curve([0.7]))
    assert "never gets there" in say.describe_catch_up(catch_up(replay, run_race(replay)), "rmse")
    assert catch_up(replay, run_race(replay, budget=0.01)) is None
    assert list(say.standing_in_short(standing(replay)).values())[:2] == ["1.5 s", "never matched"]


def test_at_the_smallest_budget_scouting_still_leads_on_bank_marketing():
    replay = shipped("bank-marketing-lightgbm")
    assert round(catch_up(replay, run_race(replay, budget=0.39)).times_sooner) == 4


def test_the_winner_follows_the_budget(tmp_path):
    replay = replay_by_hand(tmp_path, THREE, LADDER)
    # With 10 s, there is time to finish the best two scouts, which are trials 3 and 1.
    short, long = (decision_for(replay, budget=seconds) for seconds in (10, 100))
    assert (short.winner.trial, short.winner.validation_loss) == (1, 0.3)
    assert (long.recommended, long.to_run, long.patience) == ("scouted", RECOMMENDED, 100)
    assert long.winner.parameters == {"depth": 2, "learning_rate": FINISH}
    assert say.describe_winner(long.winner, "log_loss") == (
        "In a typical run it picks trial 2, which ends at round 4 and keeps round 4. That model "
        "has validation log loss 0.2000, and test log loss 0.3000 and recall at 5% false positives "
        "80.0%. To refit it on training and validation rows together, use 5 rounds."
    )


def test_on_wine_quality_the_winner_scores_what_the_table_says():
    replay = shipped("wine-quality-lightgbm")
    assert round(decision_for(replay).winner.test["rmse"], 4) == 0.6335


def test_the_winner_is_from_a_typical_order_and_not_a_lucky_one(tmp_path):
    # There is time for one trial. The mean is near 0.5, and the first that was drawn has 0.1.
    replay = replay_by_hand(tmp_path, [curve([loss], monitor=0) for loss in (0.1, 0.5, 0.9)])
    decision = decision_for(replay, budget=1)
    assert (decision.winner.trial, decision.order[0]) == (2, 1)


def test_a_refit_grows_with_the_validation_rows_and_not_the_test_rows(tmp_path):
    table = {"rows": 100, "split": "by hand", "split_rows": [40, 40, 20]}
    replay = replay_by_hand(tmp_path, THREE, LADDER, table=table)
    assert decision_for(replay, budget=99).winner.refit_rounds == 8
    assert (refit_rounds(300, 600, 800), refit_rounds(10, 1, 2)) == (400, 20)


@pytest.mark.parametrize(
    ("scouted", "untuned", "search", "to_run"),
    [
        (0.5004, 0.6, "scouted", RECOMMENDED),
        (0.5006, 0.6, "early_stopping", Stopping(7)),
        (0.5, 0.5004, "untuned", RECOMMENDED),
    ],
)
def test_within_a_thousandth_the_cheaper_way_is_recommended(
    tmp_path, scouted, untuned, search, to_run
):
    ladder = {rate: alike(40, validation=[scouted]) for rate in LADDER}
    replay = replay_by_hand(tmp_path, alike(40, validation=[0.5]), ladder, untuned=curve([untuned]))
    decision = decision_for(replay, patience=7)
    assert (decision.recommended, decision.to_run) == (search, to_run)
    assert (decision.winner.trial is None) == (search == "untuned")


def test_tuning_is_recommended_where_it_wins(tmp_path):
    replay = replay_by_hand(tmp_path, [curve([0.9, 0.8, 0.85, 0.2])])
    decision = decision_for(replay, patience=1, budget=99)
    assert (decision.recommended, decision.patience, decision.winner.rounds) == ("tuned", None, 4)


def test_with_no_model_there_is_no_winner(tmp_path):
    for replay, budget in (
        (replay_by_hand(tmp_path, [curve([NAN])]), 9),
        (replay_by_hand(tmp_path, THREE, LADDER), 0.01),
    ):
        decision = decision_for(replay, budget=budget)
        assert (decision.recommended, decision.winner) == (None, None)


def test_scouting_is_judged_on_the_watched_test_score(tmp_path):
    drawn = alike(40, validation=[0.5], test=[0.5], recall=[0.5])
    ladder = {rate: alike(40, validation=[0.4], test=[0.45], recall=[0.5]) for rate in LADDER}
    untuned = curve([0.6], test=[0.455])
    found = standing(replay_by_hand(tmp_path, drawn, ladder, (0.01, 0.2), untuned))
    assert list(say.standing_in_short(found).values())[2:] == ["better", "too close to call"]
    assert say.standings([found]).endswith(
        "on 1 of 1 recordings, and than the untuned model's on 0."
    )
