"""Strategies side by side, and whether a difference between them is real."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ...errors import InputError
from ..metrics import METRICS
from ..replay import Replay, Stopping, Strategy, Tuning
from ..replay.strategies import ARTICLE_PATIENCE, named_strategies
from .means import Means, mean_result, results, trial_orders

# From Diogo Leitão, "Gradient Boosting: To Early Stop or Not To Early Stop".
PUBLISHED_SECONDS_PER_TRIAL = {"tuned": 122, "early_stopping": 58}

Verdict = Literal["better", "worse", "no difference that can be told"]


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

    @property
    def bears_out_the_article(self) -> bool:
        """Half the time or less, and no test score that is really worse."""
        verdicts = [estimate.verdict for estimate in self.test.values()]
        return round(self.times_cheaper.value, 1) >= 2 and "worse" not in verdicts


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
    named: dict[str, Strategy] = {"tuned": Tuning(most_trees), "early_stopping": Stopping(patience)}
    return compare_these(replay, named, None, trials).against_tuned["early_stopping"]


def compare_these(
    replay: Replay, named: dict[str, Strategy], budget: float | None, trials: int | None = None
) -> Comparison:
    """The first of `named` is the tuned search."""
    if budget is not None and not 0 < budget < np.inf:
        raise InputError(f"The budget must be above 0 seconds, not {budget}.", "budget")
    recording, orders = replay.recording, trial_orders(replay, trials)
    named = {name: strategy for name, strategy in named.items() if replay.can_run(strategy)}
    means = {name: mean_result(replay, own, orders, budget) for name, own in named.items()}
    redrawn = np.random.default_rng(1).integers(recording.trials, size=orders.shape)
    luck = {name: results(replay.run(own, redrawn, budget)) for name, own in named.items()}

    tuned, *others = named
    differences = {}
    for name in others:
        with np.errstate(all="ignore"):  # a budget can be too small for one round
            ratio = np.divide(means[tuned].seconds, means[name].seconds).item()
            low, high = interval(luck[tuned][0] / luck[name][0])
        cost = Estimate(ratio, low, high, _verdict(better=low > 1, worse=high < 1))
        test = {}
        for index, metric in enumerate(recording.about.test_metrics):
            gap = means[name].test[index] - means[tuned].test[index]
            verdict = judge(gap, metric, recording.test_errors[index])
            gaps = luck[name][3 + index] - luck[tuned][3 + index]
            test[metric] = Estimate(gap, *interval(gaps), verdict)
        differences[name] = Difference(cost, test)
    return Comparison(named, budget, means, differences)


def judge(gap: float, metric: str, test_error: float) -> Verdict:
    """A gap in test scores is real only if it exceeds the test set's own sampling error."""
    gain = gap if METRICS[metric].maximize else -gap
    return _verdict(better=gain > test_error, worse=gain < -test_error)


def interval(draws: np.ndarray) -> tuple[float, float]:
    usable = draws[np.isfinite(draws)]
    low, high = np.percentile(usable, [2.5, 97.5]).tolist() if len(usable) else (np.nan, np.nan)
    return low, high


def _verdict(better: bool, worse: bool) -> Verdict:
    return "better" if better else "worse" if worse else "no difference that can be told"


def ranking(
    means: dict[str, Means], metric: str, test_error: float
) -> tuple[str, list[str]] | None:
    """The search with the best watched test score, and those really worse. None without models."""
    scores = {name: own.test[0] for name, own in means.items() if np.isfinite(own.test[0])}
    if not scores:
        return None
    leader = min(scores, key=lambda name: METRICS[metric].as_loss(scores[name]))
    gaps = {name: score - scores[leader] for name, score in scores.items()}
    return leader, [name for name, gap in gaps.items() if judge(gap, metric, test_error) == "worse"]
