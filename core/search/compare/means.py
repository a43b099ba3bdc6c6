"""A strategy's results as means over trial orders, since one order is mostly luck."""

from dataclasses import dataclass

import numpy as np

from ..replay import Replay, Searches, Stopping, Strategy

MOST_ORDERS = 200
TOLERANCE = 0.001  # validation losses this close, as a share, count as equal


@dataclass(frozen=True)
class Means:
    """A search's CPU time, and the scores of the model that it chose. NaN if it found none."""

    seconds: float
    trials: float  # begun
    validation_loss: float
    test: tuple[float, ...]  # in the order of the recording's `test_metrics`
    out_of_trials: bool = True  # False: the budget ended it


def order_count(trials: int) -> int:
    """Fewer for a long recording, whose orders differ less and cost more."""
    return max(20, min(MOST_ORDERS, 200_000 // trials))


def trial_orders(replay: Replay, trials: int | None = None) -> np.ndarray:
    """Seeded shuffles of the recorded trials, each cut to `trials`."""
    recorded = replay.recording.trials
    in_order = np.tile(np.arange(recorded), (order_count(recorded), 1))
    return np.random.default_rng(0).permuted(in_order, axis=1)[:, :trials]


def results(searches: Searches) -> np.ndarray:
    """Rows of seconds, trials, validation loss and test scores, with a column per search."""
    winners = searches.winners()
    return np.vstack(
        [searches.seconds, searches.trials_begun, winners.validation_loss, winners.test]
    )


def mean_of(found: np.ndarray, out_of_trials: bool) -> Means:
    usable = np.isfinite(found)
    counts = np.where(usable.any(axis=1), usable.sum(axis=1), np.nan)
    seconds, trials, validation_loss, *test = (found.sum(axis=1, where=usable) / counts).tolist()
    return Means(seconds, trials, validation_loss, tuple(test), out_of_trials)


def mean_result(
    replay: Replay, strategy: Strategy, orders: np.ndarray, budget: float | None = None
) -> Means:
    searches = replay.run(strategy, orders, budget)
    return mean_of(results(searches), searches.out_of_trials)


def mean_over_orders(
    replay: Replay, strategy: Strategy, trials: int | None = None, budget: float | None = None
) -> Means:
    return mean_result(replay, strategy, trial_orders(replay, trials), budget)


def usual_budget(replay: Replay, trials: int | None = None) -> float:
    """A quarter of what the article's search takes: recorded trials do not run out by then."""
    recorded = replay.recording.trials
    return (
        float(replay.run(Stopping()).seconds[0]) / 4 * min(trials or recorded, recorded) / recorded
    )
