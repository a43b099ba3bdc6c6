"""The search and its time, with made-up trials on a clock that the test moves."""

import itertools
import math

import pytest

from core.search.fitting import budget as budget_module
from core.search.fitting.budget import Budget
from core.search.scouting import Stage, Trial, scout

STAGES = [Stage(0.5, 2, until=0.4), Stage(0.1, 9, until=1)]
# By learning rate and depth. Depth 3 leads the scouts, and depth 2 is the best in the end.
LOSSES = {0.5: {1: 9, 2: 7, 3: 6, 4: 8, 5: 0}, 0.1: {1: 0, 2: 3, 3: 4, 4: 5, 5: 0}}


def run_scouting(seconds_a_trial, losses=LOSSES):
    calls = []

    def train(parameters, patience, until):
        calls.append((parameters["learning_rate"], parameters["depth"], patience, until))
        return Trial(parameters, losses[parameters["learning_rate"]][parameters["depth"]], 1)

    def time_used():
        return sum(seconds_a_trial[rate] for rate, *_ in calls) / 100

    endless = ({"depth": depth, "learning_rate": 9} for depth in itertools.count(1))
    return scout(train, endless, time_used, STAGES), calls


def test_each_stage_takes_the_best_first_until_its_time_ends():
    winner, calls = run_scouting({0.5: 10, 0.1: 20})
    scouts = [(0.5, depth, 2, 0.4) for depth in (1, 2, 3, 4)]
    assert calls == scouts + [(0.1, depth, 9, 1) for depth in (3, 2, 4)]
    assert (winner.parameters, winner.loss) == ({"depth": 2, "learning_rate": 0.1}, 3)


def test_a_scout_wins_if_nothing_later_beats_it_or_no_time_is_left():
    poor = LOSSES | {0.1: dict.fromkeys(range(6), math.inf)}
    assert run_scouting({0.5: 10, 0.1: 20}, poor)[0].loss == 6
    assert run_scouting({0.5: 200})[0].loss == 9
    assert scout(None, [{}], lambda: 1) is None


@pytest.fixture
def clock(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(budget_module, "monotonic", lambda: now[0])
    return now


@pytest.mark.parametrize(("workers", "search_ends"), [(2, 60), (1, 28)])
def test_a_slow_leader_leaves_time_for_its_refits(workers, search_ends, clock):
    budget = Budget(100, 0, [60, 20, 20], workers)
    clock[0] = 14
    assert budget.used() == pytest.approx(0.14)
    # All rows take 18 × (5/3)² = 50 s, and the refit for the test 18 × (4/3)² = 32 s.
    budget.leader_seconds = 18
    assert budget.used() == pytest.approx(14 / search_ends)
    clock[0] = search_ends - 0.1
    assert budget.could_refit(18) and not budget.could_refit(18.1)


def test_reading_counts_but_leaves_half_the_time(clock):
    clock[0] = 20
    quick = Budget(100, 0, [60, 20, 20], 2)
    clock[0] = 90
    slow = Budget(100, 0, [60, 20, 20], 2)
    clock[0] = 100
    assert (quick.used(), slow.used(), slow.reading_seconds) == pytest.approx((1, 0.2, 90))
    assert (quick.refit_deadline(), slow.refit_deadline()) == pytest.approx((117, 157))
    quick.leader_seconds = 18  # the search has overrun, and the refit still gets its 50 s
    assert quick.refit_deadline() == pytest.approx(150)
