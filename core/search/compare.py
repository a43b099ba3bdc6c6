"""Strategies judged by one yardstick: quality for the same CPU.

Results are means over many orders of the trials, since one order is mostly luck.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..errors import InputError
from .metrics import METRICS
from .replay import Replay, Searches, Stopping, Strategy
from .replay.strategies import ARTICLE_PATIENCE, named_strategies

MOST_ORDERS = 200
TOLERANCE = 0.001  # validation losses this close, as a share, count as equal

type Verdict = Literal["better", "worse", "no difference that can be told"]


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
        mean_of_usable(searches.seconds),
        mean_of_usable(searches.trials_begun),
        mean_of_usable(winners.validation_loss),
        {metric: mean_of_usable(scores) for metric, scores in winners.test.items()},
        searches.out_of_trials,
    )


def mean_of_usable(by_search: np.ndarray) -> float:
    """Searches that found no model are left out."""
    usable = by_search[np.isfinite(by_search)]
    return float(usable.mean()) if len(usable) else np.nan


def first_of_the_best[Key](means: dict[Key, Means]) -> Key | None:
    """The first whose validation loss counts as equal to the lowest. None if none has a model."""
    losses = {key: search.validation_loss for key, search in means.items()}
    level = min(filter(np.isfinite, losses.values()), default=np.nan) * (1 + TOLERANCE)
    return next((key for key, loss in losses.items() if loss <= level), None)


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
    def lacks_a_model(self) -> bool:
        return any(np.isnan(gap.value) for gap in self.test.values())

    @property
    def bears_out_the_article(self) -> bool:
        """Half the time or less, and no test score that is really worse."""
        is_as_good = not (self.lacks_a_model or self.metrics_judged("worse"))
        return round(self.times_cheaper.value, 1) >= 2 and is_as_good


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
