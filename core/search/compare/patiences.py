"""Early stopping alone, from patience 1 to no stopping at all."""

import numpy as np

from ..replay import Replay, Stopping
from .means import TOLERANCE, Means, mean_result, trial_orders

_ROUND_NUMBERS = [1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 300, 500, 1000, 2000]


def means_by_patience(
    replay: Replay, trials: int | None = None, budget: float | None = None, including: int = 1
) -> dict[int, Means]:
    rounds, orders = replay.recording.rounds, trial_orders(replay, trials)
    patiences = sorted({min(own, rounds) for own in [*_ROUND_NUMBERS, including, rounds]})
    return {own: mean_result(replay, Stopping(own), orders, budget) for own in patiences}


def enough_patience(by_patience: dict[int, Means]) -> int | None:
    """The least whose validation loss equals the best that any patience finds."""
    losses = np.array([means.validation_loss for means in by_patience.values()])
    enough = np.flatnonzero(losses <= np.fmin.reduce(losses) * (1 + TOLERANCE))
    return list(by_patience)[enough[0]] if len(enough) else None


def best_patience(by_patience: dict[int, Means]) -> int | None:
    usable = {
        own: m.validation_loss for own, m in by_patience.items() if np.isfinite(m.validation_loss)
    }
    return min(usable, key=usable.__getitem__, default=None)
