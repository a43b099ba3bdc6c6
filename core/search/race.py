"""The practical question: given this much CPU, which search finds the best model?"""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cache
from itertools import chain, count

import numpy as np

from .compare import (
    TOLERANCE,
    Means,
    judge,
    mean_of_usable,
    mean_over_orders,
    trial_orders,
    usual_budget,
)
from .metrics import METRICS
from .replay import Replay, Strategy, Untuned
from .replay.strategies import ARTICLE_PATIENCE, Search, named_strategies

_STEPS_A_DOUBLING = 3  # of the budgets that are tried
_DOUBLINGS_BEFORE_THE_USUAL_BUDGET = 6  # where a budget curve begins
_MOST_DOUBLINGS = 42  # from any budget to one round, or to all trials


@dataclass(frozen=True, eq=False)
class Race:
    budget: float  # CPU seconds for each strategy
    trials: int  # the most that a search runs
    strategies: dict[str, Strategy]
    means: dict[str, Means]

    @property
    def searches(self) -> dict[str, Search]:
        """The strategies that draw trials."""
        strategies = self.strategies.items()
        return {name: search for name, search in strategies if not isinstance(search, Untuned)}


def run_race(
    replay: Replay,
    patience: int = ARTICLE_PATIENCE,
    most_trees: int | None = None,
    trials: int | None = None,
    budget: float | None = None,
    pruning: str | None = None,
) -> Race:
    """Every strategy that the recording can show; by default, for the usual budget."""
    entrants = {"untuned": Untuned(), **named_strategies(patience, most_trees, pruning or "usual")}
    if not pruning:
        del entrants["pruned"]
    strategies = {name: entrant for name, entrant in entrants.items() if replay.can_run(entrant)}
    trials = min(trials or replay.recording.trials, replay.recording.trials)
    budget = budget or usual_budget(replay, trials)
    means = {
        name: mean_over_orders(replay, strategy, trials, budget)
        for name, strategy in strategies.items()
    }
    return Race(budget, trials, strategies, means)


@dataclass(frozen=True)
class Ranking:
    """The names of the strategies that have a model, by a test score."""

    best: str | None  # None if none has a model
    close: list[str]  # within the test set's error of the best
    behind: list[str]


def ranking(means: dict[str, Means], metric: str, test_error: float) -> Ranking:
    scores = {name: search.test[metric] for name, search in means.items()}
    with_model = [name for name, score in scores.items() if np.isfinite(score)]
    if not with_model:
        return Ranking(None, [], [])
    best, *others = sorted(with_model, key=lambda name: METRICS[metric].as_loss(scores[name]))
    behind = [
        name for name in others if judge(scores[name] - scores[best], metric, test_error) == "worse"
    ]
    return Ranking(best, [name for name in others if name not in behind], behind)


@dataclass(frozen=True)
class CatchUp:
    """The CPU that each needs for the validation loss that stopping has at the end of a race."""

    scouting: float  # infinite if it never gets there
    stopping: float  # it too may get there early

    @property
    def times_sooner(self) -> float:
        return self.stopping / self.scouting


def catch_up(replay: Replay, race: Race) -> CatchUp | None:
    """None without scouting, or if stopping has no model."""
    loss = race.means["early_stopping"].validation_loss
    if "scouted" not in race.strategies or np.isnan(loss):
        return None
    scouting, stopping = (race.strategies[name] for name in ("scouted", "early_stopping"))
    level = loss * (1 + TOLERANCE)
    return CatchUp(*(_seconds_to_reach(replay, race, each, level) for each in (scouting, stopping)))


def _seconds_to_reach(replay: Replay, race: Race, strategy: Strategy, level: float) -> float:
    """A binary search among budgets, on the side of the race's own that its result points to."""
    orders, reach = trial_orders(replay, race.trials), _MOST_DOUBLINGS * _STEPS_A_DOUBLING

    @cache
    def loss_at(step: int) -> float:
        searches = replay.run(strategy, orders, _budget_at(step, race.budget))
        return mean_of_usable(searches.winners.validation_loss)

    steps = range(-reach, 1) if loss_at(0) <= level else range(1, reach)
    first = steps.start + bisect_left(steps, True, key=lambda step: loss_at(step) <= level)
    if first not in steps:
        return np.inf
    before, after = loss_at(first - 1), loss_at(first)
    part_of_a_step = (level - after) / (before - after) if before > level else 0
    return _budget_at(first - part_of_a_step, race.budget)


def _budget_at(step: float, budget: float) -> float:
    return float(budget * 2 ** (step / _STEPS_A_DOUBLING))


@dataclass(frozen=True)
class Band:
    """One score at each budget. The middle half of the trial orders lie from `low` to `high`."""

    mean: np.ndarray
    low: np.ndarray
    high: np.ndarray


@dataclass(frozen=True)
class BudgetCurve:
    """What a strategy achieves for each amount of CPU."""

    seconds: np.ndarray  # the last is where its trials run out
    validation_loss: Band
    test: dict[str, Band]  # by metric


def budget_curve(replay: Replay, strategy: Strategy, trials: int | None = None) -> BudgetCurve:
    """The budgets grow by a steady factor, until the trials run out."""
    usual, orders = usual_budget(replay, trials), trial_orders(replay, trials)
    first_step = -_STEPS_A_DOUBLING * _DOUBLINGS_BEFORE_THE_USUAL_BUDGET
    budgets = (_budget_at(step, usual) for step in count(first_step))
    seconds, winners = [], []
    results = replay.run_budgets(strategy, orders, chain([np.inf], budgets))
    unlimited = next(results)
    for step, searches in enumerate(results, first_step):
        if searches.out_of_trials:
            break
        seconds.append(_budget_at(step, usual))
        winners.append(searches.winners)
    seconds.append(max([mean_of_usable(unlimited.seconds), *seconds]))
    winners.append(unlimited.winners)
    test = {
        metric: _band([at_budget.test[metric] for at_budget in winners])
        for metric in replay.recording.about.test_metrics
    }
    validation_loss = _band([at_budget.validation_loss for at_budget in winners])
    return BudgetCurve(np.array(seconds), validation_loss, test)


def _band(by_budget: list[np.ndarray]) -> Band:
    low, high = np.percentile(np.nan_to_num(by_budget, nan=1e30), [25, 75], axis=1)
    return Band(np.array([mean_of_usable(scores) for scores in by_budget]), low, high)
