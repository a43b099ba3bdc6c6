"""A plain early-stopping search at every patience. Nothing here is chosen on a test score."""

from .compare import Means, first_of_the_best, means_of, trial_orders
from .replay import Replay, Stopping

_ROUND_PATIENCES = [1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 300, 500, 1000, 2000]


def means_by_patience(
    replay: Replay, trials: int | None = None, budget: float | None = None, including: int = 1
) -> dict[int, Means]:
    """From patience 1 to no stopping at all."""
    rounds, orders = replay.recording.rounds, trial_orders(replay, trials)
    patiences = {min(patience, rounds) for patience in [*_ROUND_PATIENCES, including, rounds]}
    return {
        patience: means_of(replay.run(Stopping(patience), orders, budget))
        for patience in sorted(patiences)
    }


def enough_patience(by_patience: dict[int, Means]) -> int | None:
    """The least whose validation loss equals the best that any patience finds."""
    return first_of_the_best(by_patience)
