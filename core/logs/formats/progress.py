"""The epochs, steps and folds that a log prints, to a place in training for each of its lines."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class PrintedCounter:
    unit: str
    line_names: tuple[str, ...]  # the names of all the counters that its lines hold
    rows: np.ndarray
    values: np.ndarray


class Count:
    """An epoch or a step holds from the line that prints it until the next."""

    def __init__(self, parts: list[PrintedCounter]) -> None:
        rows = np.concatenate([part.rows for part in parts])
        order = rows.argsort()
        self.rows = rows[order]
        self._values = np.append(np.nan, np.concatenate([part.values for part in parts])[order])
        self.moves = bool((self._values[2:] != self._values[1]).any())

    def at(self, rows: np.ndarray) -> np.ndarray:
        return np.asarray(self._values[self.rows.searchsorted(rows, side="right")])


class Progress:
    """How far training has come at any line, and in which run."""

    def __init__(self, printed: list[PrintedCounter]) -> None:
        self.counters = _advancing(printed)
        self._folds, batches = self.counters.pop("run", None), self.counters.pop("batch", None)
        self.has_batches = bool(batches) and "epoch" in self.counters
        if batches and not self.counters:  # "[3/10] loss…" with no other counter
            self.counters["step"] = batches
        self.moves = any(counter.moves for counter in self.counters.values())
        self.starts = np.zeros(0, int)  # the lines where a later run begins

    def find_runs(self, metrics: Iterable[np.ndarray]) -> None:
        """From one line of metrics to the next, the count starts over or the fold changes."""
        rows = np.sort(np.concatenate([np.zeros(0, int), *metrics]))
        restarts = np.zeros(max(len(rows) - 1, 0), bool)
        for unit in {"epoch", "round"} & set(self.counters) or {"step"} & set(self.counters):
            at = self.counters[unit].at(rows)
            # Back to a later epoch than the first, it is resumed from a checkpoint.
            beginning = max(np.fmin.reduce(at, initial=np.inf), at[np.isfinite(at)][:1].sum(), 1)
            restarts |= (at[1:] < at[:-1]) & (at[1:] <= beginning)
        if self._folds and not self.counters:
            restarts = np.diff(self._folds.at(rows)) > 0
        self.starts = rows[1:][restarts]

    def runs(self, rows: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.starts, rows, side="right")

    def positions(self, rows: np.ndarray) -> dict[str, np.ndarray]:
        return {unit: counter.at(rows) for unit, counter in self.counters.items()}

    def has_begun(self, rows: np.ndarray) -> np.ndarray:
        return rows >= min((counter.rows[0] for counter in self.counters.values()), default=0)

    def places(self, rows: np.ndarray) -> np.ndarray:
        """Counts up from 0 wherever training has moved on since the row before."""
        moved = np.diff(self.runs(rows), prepend=-1) != 0
        for at in self.positions(rows).values():
            moved[1:] |= np.diff(np.nan_to_num(at, nan=-1, posinf=-1, neginf=-1)) != 0
        return np.asarray(moved.cumsum() - 1)


def _advancing(printed: list[PrintedCounter]) -> dict[str, Count]:
    """A count that stands still is a setting, as in "--epoch 12", unless it is at the start."""
    seen: dict[tuple[tuple[str, ...], str], set[float]] = defaultdict(set)
    for part in (printed := [part for part in printed if len(part.rows)]):
        seen[part.line_names, part.unit] |= {part.values.min(), part.values.max()}
    counting = {kind for (kind, _), ends in seen.items() if len(ends) > 1 or max(ends) <= 1}
    units = defaultdict(list)
    for part in printed:
        if part.line_names in counting or part.unit == "batch":
            units[part.unit].append(part)
    return {unit: Count(parts) for unit, parts in units.items()}
