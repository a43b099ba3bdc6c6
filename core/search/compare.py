"""Strategies side by side: means over trial orders, intervals from resampling, and a verdict."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..sweep import patience_grid
from .replay import ARTICLE_PATIENCE, TUNED, Replay, Strategy, look_up, strategies

ORDERS = 200
RESAMPLES = 400

# From Diogo Leitão, "Gradient Boosting: To Early Stop or Not To Early Stop".
PUBLISHED_SECONDS_PER_TRIAL = {"tuned": 122, "early_stopping": 58}
# What the recommended setting aims for on every recording.
TARGET_AGAINST_TUNED, TARGET_AGAINST_ARTICLE, TARGET_EXTRA_LOSS = 10, 3, 0.01

Verdict = Literal["better", "worse", "no difference that can be told"]


@dataclass(frozen=True)
class Means:
    """A whole search's CPU time, and the scores of the model that it chose."""

    seconds: float
    validation_loss: float
    test_log_loss: float
    test_recall: float


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float  # 95% of resampled searches lie between `low` and `high`
    high: float
    verdict: Verdict


@dataclass(frozen=True)
class Difference:
    """A strategy against the tuned tree count."""

    times_cheaper: Estimate
    test_log_loss: Estimate
    test_recall: Estimate

    @property
    def bears_out_the_article(self) -> bool:
        """Half the time or less, and no score that is clearly worse."""
        scores = self.test_log_loss.verdict, self.test_recall.verdict
        return self.times_cheaper.value >= 2 and "worse" not in scores


@dataclass(frozen=True)
class Comparison:
    means: dict[str, Means]
    against_tuned: dict[str, Difference]


def compare(
    replay: Replay, patience: int = ARTICLE_PATIENCE, budget: int | None = None
) -> Comparison:
    """The three strategies, each given the same `budget` trials in the same orders."""
    orders = trial_orders(replay, budget)
    resamples = np.random.default_rng(1).integers(
        replay.recording.trials, size=(RESAMPLES, orders.shape[1])
    )
    named = strategies(patience)
    means = {name: mean_result(replay, strategy, orders) for name, strategy in named.items()}
    tuned, tuned_draws = means["tuned"], _results(replay, TUNED, resamples)
    differences = {}
    for name in "early_stopping", "pruned":
        own, draws = means[name], _results(replay, named[name], resamples)
        _, _, loss, recall = draws - tuned_draws
        differences[name] = Difference(
            _estimate(tuned.seconds / own.seconds, tuned_draws[0] / draws[0], even=1),
            _estimate(own.test_log_loss - tuned.test_log_loss, loss, lower_is_better=True),
            _estimate(own.test_recall - tuned.test_recall, recall),
        )
    return Comparison(means, differences)


def by_patience(replay: Replay, budget: int | None = None) -> dict[int, Means]:
    """Early stopping alone, from patience 1 to no stopping at all."""
    rounds, orders = replay.recording.rounds, trial_orders(replay, budget)
    round_numbers = [patience for patience in (3, 10, 30, 100, 300, 1000) if patience <= rounds]
    patiences = patience_grid(rounds, *round_numbers, points=30).tolist()
    return {patience: mean_result(replay, Strategy(patience), orders) for patience in patiences}


def trial_orders(replay: Replay, budget: int | None = None) -> np.ndarray:
    """Seeded shuffles of the recorded trials, each cut to the budget."""
    trials = np.tile(np.arange(replay.recording.trials), (ORDERS, 1))
    return np.random.default_rng(0).permuted(trials, axis=1)[:, :budget]


def mean_result(replay: Replay, strategy: Strategy, orders: np.ndarray) -> Means:
    return Means(
        *np.ma.masked_invalid(_results(replay, strategy, orders)).mean(1).filled(np.nan).tolist()
    )


def _results(replay: Replay, strategy: Strategy, orders: np.ndarray) -> np.ndarray:
    """The fields of `Means`, with a column per search."""
    searches, recording = replay.run(strategy, orders), replay.recording
    winners = searches.winners()
    curves = recording.validation_loss, recording.test_loss, recording.test_recall
    seconds = np.maximum(searches.seconds.sum(axis=1), 1e-6)  # a coarse clock can read 0
    return np.stack([seconds, *(look_up(curve, *winners) for curve in curves)])


def _estimate(
    value: float, draws: np.ndarray, even: float = 0, lower_is_better: bool = False
) -> Estimate:
    usable = draws[np.isfinite(draws)]
    low, high = np.percentile(usable, [2.5, 97.5]).tolist() if len(usable) else (np.nan, np.nan)
    if not (low > even or high < even):
        return Estimate(value, low, high, "no difference that can be told")
    return Estimate(value, low, high, "better" if (high < even) == lower_is_better else "worse")


@dataclass(frozen=True)
class TargetCheck:
    against_tuned: float
    against_article: float
    extra_loss: float  # test log loss, as a share of the better of the other two strategies'

    @property
    def misses(self) -> list[str]:
        met = {
            f"{TARGET_AGAINST_TUNED}× cheaper than tuning": self.against_tuned
            >= TARGET_AGAINST_TUNED,
            f"{TARGET_AGAINST_ARTICLE}× cheaper than patience {ARTICLE_PATIENCE}": (
                self.against_article >= TARGET_AGAINST_ARTICLE
            ),
            f"log loss within {TARGET_EXTRA_LOSS:.0%}": self.extra_loss <= TARGET_EXTRA_LOSS,
        }
        return [target for target, reached in met.items() if not reached]


def check_target(means: dict[str, Means]) -> TargetCheck:
    """Judge the pruned search, given the means at the article's patience."""
    tuned, article, pruned = means["tuned"], means["early_stopping"], means["pruned"]
    return TargetCheck(
        tuned.seconds / pruned.seconds,
        article.seconds / pruned.seconds,
        pruned.test_log_loss / (min(tuned.test_log_loss, article.test_log_loss) or 1) - 1,
    )
