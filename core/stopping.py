"""The stopping rule: a pure function of a curve. Checks count from 1."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .errors import InputError


@dataclass(frozen=True)
class Outcome:
    kept: int | None  # the check whose model is kept; None if no value before the stop was usable
    stopped: int | None  # the check at which patience ended; None if the run ran out first
    best: int | None  # the best check of the whole curve, which stopping may never have reached
    trained: int  # the checks that were paid for


def early_stop(
    values: ArrayLike, patience: int, min_delta: float = 0.0, maximize: bool = False
) -> Outcome:
    """Stop after `patience` checks in a row that fail to beat the best by more than `min_delta`.

    >>> early_stop([0.9, 0.5, 0.6, 0.5, 0.4], patience=2)
    Outcome(kept=2, stopped=4, best=5, trained=4)
    >>> early_stop([0.9, 0.5, 0.6, 0.5, 0.4], patience=3)
    Outcome(kept=5, stopped=None, best=5, trained=5)
    """
    return History(values, min_delta, maximize).stop(patience)


class History:
    """When a curve improved. That does not depend on patience, so any patience is a look-up."""

    def __init__(self, values: ArrayLike, min_delta: float = 0.0, maximize: bool = False) -> None:
        if not 0 <= min_delta < math.inf:
            raise InputError(f"min_delta must be 0 or more, not {min_delta}.")
        losses = np.asarray(values, dtype=float) * (-1 if maximize else 1)
        improved, to_beat = [0], math.inf  # check 0 stands for the start
        for check, loss in enumerate(losses.tolist(), start=1):
            if loss < to_beat:  # false for a tie and for NaN
                improved.append(check)
                to_beat = loss - min_delta

        self.checks, self.maximize = len(losses), maximize
        self.best = int(np.nanargmin(losses)) + 1 if len(improved) > 1 else None
        self.improved = np.array(improved)
        waits = np.diff(self.improved) - 1  # bad checks between one improvement and the next
        self._longest_wait = np.maximum.accumulate(waits)

    def ends(self, patience: int | np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The kept and the last check: training ends in the first wait that lasts `patience`."""
        kept = self.improved[self._longest_wait.searchsorted(patience)]
        return kept, np.minimum(kept + patience, self.checks)

    def stop(self, patience: int) -> Outcome:
        if patience < 1:
            raise InputError(f"Patience must be 1 or more, not {patience}.")
        kept, trained = map(int, self.ends(min(patience, self.checks + 1)))
        stopped = trained if trained - kept == patience else None
        return Outcome(kept or None, stopped, self.best, trained)

    def best_so_far(self) -> np.ndarray:
        """For each check, the latest improvement. The patience counter is the distance to it."""
        checks = np.arange(1, self.checks + 1)
        latest: np.ndarray = self.improved[self.improved.searchsorted(checks, side="right") - 1]
        return latest

    def patience_needed(self) -> int:
        """The smallest patience that reaches the last improvement."""
        return int(self._longest_wait.max(initial=0)) + 1


def value_at(values: np.ndarray, check: int | None) -> float:
    return float(values[check - 1]) if check else math.nan
