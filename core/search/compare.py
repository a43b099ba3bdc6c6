"""Strategies judged by one yardstick: quality for the same CPU.

Results are means over many orders of the trials, since one order is mostly luck.
"""

from dataclasses import dataclass
from itertools import count
from typing import Literal

import numpy as np

from ..errors import InputError
from .metrics import METRICS
from .replay import Replay, Searches, Stopping, Strategy, Tuning
from .replay.strategies import ARTICLE_PATIENCE, named_strategies

MOST_ORDERS = 200
TOLERANCE = 0.001  # validation losses this close, as a share, count as equal
_STEPS_A_DOUBLING = 3  # of a budget curve
_DOUBLINGS_BEFORE_THE_USUAL_BUDGET = 6

Verdict = Literal["better", "worse", "no difference that can be told"]


@dataclass(frozen=True)
class Means:
    """A search's CPU time, and the scores of the model that it chose. NaN if it found none."""

    seconds: float
    trials: float  # begun
    validation_loss: float
    test: dict[str, float]  # by metric
    out_of_trials: bool = True  # False: the budget ended it


def order_count(trials: int) -> int:
    """Fewer for a long recording, whose orders differ less and cost more."""
    return max(20, min(MOST_ORDERS, 200_000 // trials))


def trial_orders(replay: Replay, trials: int | None = None) -> np.ndarray:
    """Seeded shuffles of the recorded trials, each cut to `trials`."""
    recorded = replay.recording.trials
    in_order = np.tile(np.arange(recorded), (order_count(recorded), 1))
    return np.random.default_rng(0).permuted(in_order, axis=1)[:, :trials]


def mean_over_orders(
    replay: Replay, strategy: Strategy, trials: int | None = None, budget: float | None = None
) -> Means:
    return means_of(replay.run(strategy, trial_orders(replay, trials), budget))


def means_of(searches: Searches) -> Means:
    winners = searches.winners
    return Means(
        _mean(searches.seconds),
        _mean(searches.trials_begun),
        _mean(winners.validation_loss),
        {metric: _mean(scores) for metric, scores in winners.test.items()},
        searches.out_of_trials,
    )


def _mean(by_search: np.ndarray) -> float:
    """Searches that found no model are left out."""
    usable = by_search[np.isfinite(by_search)]
    return float(usable.mean()) if len(usable) else np.nan


def usual_budget(replay: Replay, trials: int | None = None) -> float:
    """A quarter of what the article's search takes: recorded trials do not run out by then."""
    recorded = replay.recording.trials
    share_of_trials = min(trials or recorded, recorded) / recorded
    return float(replay.run(Stopping()).seconds[0]) / 4 * share_of_trials


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float  # 95% of searches, on trials redrawn from the recording, lie from `low` to `high`
    high: float
    verdict: Verdict


@dataclass(frozen=True)
class Difference:
    """A strategy against the tuned tree count."""

    times_cheaper: Estimate  # 1 if both are given the same budget and spend it
    test: dict[str, Estimate]  # its score minus tuning's, by metric

    def metrics_judged(self, verdict: Verdict) -> list[str]:
        return [metric for metric, gap in self.test.items() if gap.verdict == verdict]

    @property
    def bears_out_the_article(self) -> bool:
        """Half the time or less, and no test score that is really worse."""
        return round(self.times_cheaper.value, 1) >= 2 and not self.metrics_judged("worse")


@dataclass(frozen=True)
class Comparison:
    strategies: dict[str, Strategy]
    budget: float | None  # CPU seconds; None: every strategy runs all its trials
    means: dict[str, Means]
    against_tuned: dict[str, Difference]


def compare(
    replay: Replay,
    patience: int = ARTICLE_PATIENCE,
    budget: float | None = None,
    *,
    trials: int | None = None,
    most_trees: int | None = None,
    pruning: str = "usual",
) -> Comparison:
    """Every strategy that the recording can show, on the same trials in the same orders."""
    return compare_these(replay, named_strategies(patience, most_trees, pruning), budget, trials)


def article_comparison(
    replay: Replay, patience: int, most_trees: int | None = None, trials: int | None = None
) -> Difference:
    """Early stopping against tuning as the article has them: each runs the same trials."""
    both: dict[str, Strategy] = {"tuned": Tuning(most_trees), "early_stopping": Stopping(patience)}
    return compare_these(replay, both, None, trials).against_tuned["early_stopping"]


def compare_these(
    replay: Replay, strategies: dict[str, Strategy], budget: float | None, trials: int | None = None
) -> Comparison:
    """One of the strategies must be named "tuned"."""
    if budget is not None and not 0 < budget < np.inf:
        raise InputError(f"The budget must be above 0 seconds, not {budget}.", "budget")
    recording, orders = replay.recording, trial_orders(replay, trials)
    strategies = {
        name: strategy for name, strategy in strategies.items() if replay.can_run(strategy)
    }
    draws = np.random.default_rng(1).integers(recording.trials, size=orders.shape)
    means, redrawn = {}, {}
    for name, strategy in strategies.items():
        means[name] = means_of(replay.run(strategy, orders, budget))
        redrawn[name] = replay.run(strategy, draws, budget)

    def times_cheaper(name: str) -> Estimate:
        with np.errstate(all="ignore"):  # a budget can be too small for one round
            ratio = np.divide(means["tuned"].seconds, means[name].seconds).item()
            low, high = interval(redrawn["tuned"].seconds / redrawn[name].seconds)
        return Estimate(ratio, low, high, _verdict(better=low > 1, worse=high < 1))

    def test_gap(name: str, metric: str) -> Estimate:
        gap = means[name].test[metric] - means["tuned"].test[metric]
        gaps = redrawn[name].winners.test[metric] - redrawn["tuned"].winners.test[metric]
        return Estimate(gap, *interval(gaps), judge(gap, metric, recording.test_errors[metric]))

    metrics = recording.about.test_metrics
    differences = {
        name: Difference(
            times_cheaper(name), {metric: test_gap(name, metric) for metric in metrics}
        )
        for name in strategies
        if name != "tuned"
    }
    return Comparison(strategies, budget, means, differences)


def judge(gap: float, metric: str, test_error: float) -> Verdict:
    """A gap in test scores is real only if it exceeds the test set's own sampling error."""
    gain = gap if METRICS[metric].maximize else -gap
    return _verdict(better=gain > test_error, worse=gain < -test_error)


def _verdict(better: bool, worse: bool) -> Verdict:
    return "better" if better else "worse" if worse else "no difference that can be told"


def interval(draws: np.ndarray) -> tuple[float, float]:
    usable = draws[np.isfinite(draws)]
    low, high = np.percentile(usable, [2.5, 97.5]).tolist() if len(usable) else (np.nan, np.nan)
    return low, high


@dataclass(frozen=True)
class Ranking:
    """The searches' names, by their test score."""

    best_score: float
    leading: list[str]  # the best, and those within the test set's error of it
    behind: list[str]
    without_model: list[str]


def ranking(means: dict[str, Means], metric: str, test_error: float) -> Ranking | None:
    """None if no search has a model."""
    scores = {name: search.test[metric] for name, search in means.items()}
    without_model = [name for name, score in scores.items() if not np.isfinite(score)]
    scores = {name: score for name, score in scores.items() if name not in without_model}
    if not scores:
        return None
    best = min(scores.values(), key=METRICS[metric].as_loss)
    behind = [name for name in scores if judge(scores[name] - best, metric, test_error) == "worse"]
    return Ranking(best, [name for name in scores if name not in behind], behind, without_model)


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

    def seconds_to_reach(self, validation_loss: float) -> float:
        """The least CPU that matches this loss, between the budgets tried. NaN if none does."""
        level, losses = validation_loss * (1 + TOLERANCE), self.validation_loss.mean
        if not (losses <= level).any():
            return np.nan
        reached = int(np.argmax(losses <= level))
        before = max(reached - 1, 0)
        if not losses[before] > level:
            return float(self.seconds[reached])
        both = [reached, before]
        return float(np.exp(np.interp(level, losses[both], np.log(self.seconds[both]))))


def budget_curve(replay: Replay, strategy: Strategy, trials: int | None = None) -> BudgetCurve:
    """The budgets grow by a steady factor, until the trials run out."""
    usual, orders = usual_budget(replay, trials), trial_orders(replay, trials)
    first_step = -_STEPS_A_DOUBLING * _DOUBLINGS_BEFORE_THE_USUAL_BUDGET

    def budget_at(step: int) -> float:
        return float(usual * 2 ** (step / _STEPS_A_DOUBLING))

    seconds, winners = [], []
    by_budget = replay.run_budgets(strategy, orders, map(budget_at, count(first_step)))
    for step, searches in enumerate(by_budget, first_step):
        if searches.out_of_trials:
            break
        seconds.append(budget_at(step))
        winners.append(searches.winners)
    unlimited = replay.run(strategy, orders, np.inf)
    seconds.append(max([_mean(unlimited.seconds), *seconds]))
    winners.append(unlimited.winners)
    test = {
        metric: _band([at_budget.test[metric] for at_budget in winners])
        for metric in replay.recording.about.test_metrics
    }
    validation_loss = _band([at_budget.validation_loss for at_budget in winners])
    return BudgetCurve(np.array(seconds), validation_loss, test)


def _band(by_budget: list[np.ndarray]) -> Band:
    low, high = np.percentile(np.nan_to_num(by_budget, nan=1e30), [25, 75], axis=1)
    return Band(np.array([_mean(scores) for scores in by_budget]), low, high)


def times_sooner(ours: BudgetCurve, rival: BudgetCurve, validation_loss: float) -> float:
    """How many times more CPU the rival needs to reach this loss. It too may reach it early."""
    return rival.seconds_to_reach(validation_loss) / ours.seconds_to_reach(validation_loss)
