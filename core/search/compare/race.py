"""What a strategy achieves for each amount of CPU."""

from dataclasses import dataclass
from itertools import count

import numpy as np

from ..replay import Replay, Strategy
from .means import TOLERANCE, mean_of, results, trial_orders, usual_budget

_STEPS_A_DOUBLING = 3
_DOUBLINGS_BEFORE_THE_BUDGET = 6


@dataclass(frozen=True)
class Course:
    """Scores are (validation loss and then each test metric, budgets)."""

    seconds: np.ndarray  # the last is where its trials run out
    mean: np.ndarray
    low: np.ndarray  # the middle half of the trial orders lie from `low` to `high`
    high: np.ndarray

    def seconds_to_reach(self, validation_loss: float) -> float:
        """The least CPU that matches this loss, between the budgets tried. NaN if none does."""
        level, losses = validation_loss * (1 + TOLERANCE), self.mean[0]
        if not len(reached := np.flatnonzero(losses <= level)):
            return np.nan
        either_side = [reached[0], max(reached[0] - 1, 0)]
        if not losses[either_side[1]] > level:
            return float(self.seconds[reached[0]])
        return float(
            np.exp(np.interp(level, losses[either_side], np.log(self.seconds[either_side])))
        )


def course(replay: Replay, strategy: Strategy, trials: int | None = None) -> Course:
    usual, first = usual_budget(replay, trials), -_STEPS_A_DOUBLING * _DOUBLINGS_BEFORE_THE_BUDGET

    def budget(step: int) -> float:
        return float(usual * 2 ** (step / _STEPS_A_DOUBLING))

    orders, seconds, scores = trial_orders(replay, trials), [0.0], []
    for step, searches in enumerate(
        replay.run_budgets(strategy, orders, map(budget, count(first))), first
    ):
        is_last = searches.out_of_trials
        found = results(replay.run(strategy, orders, np.inf) if is_last else searches)
        means = mean_of(found, is_last)
        seconds.append(max(means.seconds, seconds[-1]) if is_last else budget(step))
        quartiles = np.percentile(np.nan_to_num(found[2:], nan=1e30), [25, 75], axis=1)
        scores.append([[means.validation_loss, *means.test], *quartiles])
        if is_last:
            break
    return Course(np.array(seconds[1:]), *np.transpose(scores, (1, 2, 0)))


def times_sooner(ours: Course, rival: Course, validation_loss: float) -> float:
    """How many times more CPU the rival needs to reach this loss. It too may reach it early."""
    return rival.seconds_to_reach(validation_loss) / ours.seconds_to_reach(validation_loss)
