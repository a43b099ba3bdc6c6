"""The replay on a recording that was written by hand."""

import numpy as np
import pytest

from core.search.replay import Scouting, Stopping, Tuning
from core.search.replay.endings import endings, winning_trial
from core.search.replay.pruning import Halving
from core.search.replay.strategies import named_strategies
from core.search.scouting import Stage
from tests.support.recordings import FINISH, LADDER, SCOUT, THREE, as_lists, curve, replay_by_hand

SCOUTING = Scouting((Stage(SCOUT, 5, 0.5), Stage(FINISH, 5, 1)))
NAN = float("nan")


@pytest.fixture
def three(tmp_path):
    return replay_by_hand(tmp_path, THREE, LADDER)


def trials_of(searches, stage=0):
    result = searches.stage_results[stage]
    return as_lists(result.ended[0], result.kept[0], result.seconds[0])


def winner_of(searches):
    found = searches.winners
    return [
        found.trial[0],
        found.round[0],
        found.validation_loss[0],
        *(scores[0] for scores in found.test.values()),
    ]


def test_tuning_hands_in_its_last_round_and_pays_no_monitoring(three):
    searches = three.run(Tuning())
    assert trials_of(searches) == [[6, 4, 2], [6, 4, 2], [6, 8, 2]]
    assert winner_of(searches) == pytest.approx([1, 4, 0.7, 0.8, 0.3])


def test_stopping_hands_in_its_best_round_and_pays_for_monitoring(three):
    searches = three.run(Stopping(2))
    assert trials_of(searches) == [[4, 4, 6], [2, 2, 6], [6, 10, 9]]
    assert winner_of(searches) == pytest.approx([1, 2, 0.5, 0.6, 0.5])
    assert trials_of(three.run(Stopping(3))) == [[6, 5, 6], [5, 2, 6], [9, 12.5, 9]]
    assert trials_of(three.run(Stopping(10**9)))[0] == [6, 6, 6]


def test_the_winner_is_chosen_on_validation_whatever_the_test_set_says(tmp_path):
    replay = replay_by_hand(tmp_path, [curve([0.5], test=[0.1]), curve([0.4], test=[0.9])])
    assert winner_of(replay.run(Stopping(1)))[:4] == pytest.approx([1, 1, 0.4, 0.9])


@pytest.mark.parametrize(
    ("budget", "ended", "kept", "seconds", "out_of_trials"),
    [
        (1, [0, 0, 0], [0, 0, 0], [0, 0, 0], False),
        (6, [4, 0, 0], [2, 0, 0], [6, 0, 0], False),
        (9, [4, 1, 0], [2, 1, 0], [6, 2.5, 0], False),
        (13.5, [4, 3, 0], [2, 2, 0], [6, 7.5, 0], False),
        (25, [4, 4, 6], [2, 2, 6], [6, 10, 9], True),
    ],
)
def test_a_budget_cuts_the_trial_under_way(three, budget, ended, kept, seconds, out_of_trials):
    searches = three.run(Stopping(2), budget=budget)
    assert trials_of(searches) == [ended, kept, seconds]
    assert (searches.out_of_trials, searches.trials_begun[0]) == (
        out_of_trials,
        np.count_nonzero(ended),
    )


def test_a_cut_tuned_trial_hands_in_the_trees_that_it_has(three):
    assert trials_of(three.run(Tuning(), budget=12)) == [[6, 3, 0], [6, 3, 0], [6, 6, 0]]
    assert winner_of(three.run(Tuning(), budget=0.5))[1:] == pytest.approx(
        [0, NAN, NAN, NAN], nan_ok=True
    )


def test_each_order_is_its_own_search(three):
    searches = three.run(Stopping(2), np.array([[2, 0, 1], [1, 2, 0]]), budget=10)
    assert as_lists(searches.winners.trial, searches.seconds) == [[2, 1], [9, 10]]


def test_pruning_ends_a_trial_that_trails(three):
    # At round 2 the best losses are 0.7, 0.5 and 0.9, so the third misses the leader's 0.5.
    searches = three.run(Stopping(2, Halving(2, 2)))
    assert trials_of(searches) == [[4, 4, 2], [2, 2, 0], [6, 10, 3]]
    assert searches.stage_results[0].cut_offs[0].tolist() == pytest.approx(
        [NAN, NAN, 0.5], nan_ok=True
    )


def test_one_trial_in_factor_goes_on():
    verdicts = Halving(1, 3).prune([[loss] for loss in (5, 4, 6, 7, 8, 4.5, 4.6, 4.5, NAN)])
    assert [rung for rung, _ in verdicts] == [-1, -1, 0, 0, 0, -1, 0, -1, 0]
    assert [cut_off for _, cut_off in verdicts[2:5]] == [4, 4, 4]
    assert Halving(20, 3).rungs(180) == [20, 60, 180]


def test_pruning_follows_the_chosen_patience():
    assert named_strategies(7, 500, "hard")["pruned"] == Stopping(7, Halving(5, 4))
    assert named_strategies(7, 500)["tuned"] == Tuning(500)


def test_scouting_finishes_the_best_scouts_first(three):
    searches = three.run(SCOUTING, budget=7)  # 3 s scout all three, which leaves 4 s: two finishes
    assert searches.stage_results[1].trials[0].tolist() == [2, 0, 1]
    assert trials_of(searches, 1) == [[4, 4, 0], [4, 4, 0], [2, 2, 0]]
    assert (searches.seconds[0], searches.winners.stage[0]) == (7, 1)
    assert winner_of(searches)[:3] == pytest.approx([0, 4, 0.3])


def test_scouting_keeps_a_scout_if_no_finish_beats_it(three):
    searches = three.run(SCOUTING, budget=2)
    assert [trials_of(searches, stage)[0] for stage in (0, 1)] == [[2, 0, 0], [2, 0, 0]]
    assert (searches.winners.stage[0], winner_of(searches)[:3]) == (0, pytest.approx([0, 2, 0.6]))


def test_without_a_budget_scouting_every_trial_sets_one(three):
    assert three.run(SCOUTING).seconds[0] == 6


def test_scouting_needs_its_rates_recorded_far_enough(three, tmp_path):
    assert three.can_run(SCOUTING) and three.can_run(Scouting((Stage(SCOUT, 100, 1),)))
    assert not three.can_run(Scouting((Stage(SCOUT, 101, 1),)))
    assert not replay_by_hand(tmp_path, THREE).can_run(SCOUTING)


def test_a_lower_cap_keeps_each_draws_place_in_the_range(tmp_path):
    replay = replay_by_hand(tmp_path, [curve([1.0] * 110, tuned=drawn) for drawn in (10, 60, 110)])
    found = [replay.tuned_rounds(most).tolist() for most in (None, 500, 30, 4)]
    assert found == [[10, 60, 110], [10, 60, 110], [10, 20, 30], [4, 4, 4]]


def test_a_diverged_trial_cannot_win(tmp_path):
    replay = replay_by_hand(tmp_path, [curve([NAN, NAN]), curve([0.9, NAN])])
    assert winner_of(replay.run(Stopping(1)))[:2] == [1, 1]
    assert replay.run(Tuning()).winners.round[0] == 0


@pytest.mark.parametrize(
    ("strategy", "trial", "budget", "expected"),
    [
        (Tuning(), 1, None, ("drawn", 4, 4, 0.7)),
        (Tuning(), 1, 12, ("budget", 3, 3, 0.6)),
        (Stopping(2), 0, None, ("patience", 4, 2, 0.7)),
        (Stopping(2), 2, None, ("ran out", 6, 6, 0.72)),
        (Stopping(2), 1, 13.5, ("budget", 3, 2, 0.5)),
        (Stopping(2), 2, 13.5, ("not begun", 0, 0, np.inf)),
        (Stopping(2, Halving(2, 2)), 2, None, ("pruned", 2, 0, 0.9)),
        (Stopping(2, Halving(2, 2)), 0, None, ("patience", 4, 2, 0.7)),
    ],
)
def test_why_a_trial_ended(three, strategy, trial, budget, expected):
    (found,) = endings(three, strategy, trial, np.arange(3), budget)
    assert (found.reason, found.ended, found.kept, found.loss) == expected


def test_only_trials_within_the_search_can_win(three):
    assert [winning_trial(three, Stopping(2), np.arange(n), None) for n in (1, 2)] == [0, 1]
    assert winning_trial(three, Stopping(2), np.arange(3), 9) == 0
    assert winning_trial(three, Stopping(2), np.array([2, 1, 0]), 9) == 2
    assert winning_trial(three, Stopping(2), np.arange(3), 0.1) is None
