"""What every patience would have done, on one curve or on many."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .stopping import History


@dataclass(frozen=True)
class Sweep:
    """Arrays are (curves, patiences). `kept` is 0 where nothing could be kept."""

    patiences: np.ndarray
    kept: np.ndarray
    trained: np.ndarray
    misses_best: np.ndarray


def sweep(histories: Sequence[History], patiences: np.ndarray) -> Sweep:
    kept, trained = np.array([history.ends(patiences) for history in histories]).swapaxes(0, 1)
    best = np.array([[history.best or -1] for history in histories])
    return Sweep(patiences, kept, trained, kept != best)


def patience_grid(largest: int, *including: int, points: int = 60) -> np.ndarray:
    """Every patience up to `largest` if they are few, otherwise evenly spaced on a log scale."""
    spread = np.geomspace(1, largest, points).round() if largest > points else range(1, largest + 1)
    return np.array(sorted({*spread, *including}), int)
