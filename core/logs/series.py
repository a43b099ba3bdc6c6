"""What every log is reduced to."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from ..errors import InputError
from ..files.tables import MOST_COLUMNS
from ..stopping import Rule
from .names import Meaning, position_unit
from .stated import Stated

MOST_CELLS = 5_000_000
MOST_LINES = 1_200_000
PRINTED = "printed lines"


def check_width(series: int, rows: int = 1) -> None:
    if series > MOST_COLUMNS or series * rows > MOST_CELLS:
        raise InputError(
            f"The log is too wide: the limit is {MOST_COLUMNS:,} series and {MOST_CELLS:,} cells."
        )


def check_counts(text: str, limits: dict[str, int]) -> None:
    """Memory goes by the number of cells and lines, not by bytes, so count before reading."""
    for mark, most in limits.items():
        if text.count(mark) > most:
            what = {"\n": "lines", "{": "records", "[": "lists"}.get(mark, "values")
            raise InputError(f"The log has more than {most:,} {what}, which is the limit.")


class SavedRule(NamedTuple):
    """How a run that was downloaded from the lesson was stopped."""

    watched: str  # a series' label
    rule: Rule


@dataclass(frozen=True, eq=False)
class Series:
    label: str  # as the log spells it
    values: np.ndarray  # one per check; NaN where the run had diverged
    positions: dict[str, np.ndarray] = field(default_factory=dict)  # the log's epochs and steps
    rows: np.ndarray | None = None  # where each check stands in its file, to line up two series
    run: str = ""  # empty if the log holds one run
    notes: tuple[str, ...] = ()  # what the reader had to decide
    problem: str | None = None  # why the values cannot be used; it matters only if they are chosen
    form: str = "a table"  # what it was read from
    # What only some files state:
    library: str | None = None
    maximize: bool | None = None
    stopped_on: bool = False  # this is the curve that the library's own early stopping watches
    stated: Stated = field(default_factory=Stated)
    saved_rule: SavedRule | None = None
    meaning: Meaning = field(default_factory=Meaning)  # filled in by `frameworks.interpret`

    @property
    def name(self) -> str:
        if re.fullmatch(r"run \d+", self.run):
            return f"{self.label} ({self.run})"
        return f"{self.run} - {self.label}" if self.run else self.label

    def where(self, check: int) -> str:
        """The log's own numbers for a check, such as "epoch 8, step 120"."""
        here = {name: numbers[check - 1] for name, numbers in self.positions.items()}
        return ", ".join(f"{name} {at:.10g}" for name, at in here.items() if np.isfinite(at))

    def position(self, *units: str) -> np.ndarray | None:
        """Where each check stands, in the first of these units that the log counts in."""
        for unit in units:
            for name, at in self.positions.items():
                if position_unit(name) == unit and np.isfinite(at).all():
                    return at
        return None

    def taking(self, checks: np.ndarray, *notes: str) -> Series:
        return replace(
            self,
            values=self.values[checks],
            positions={name: at[checks] for name, at in self.positions.items()},
            rows=None if self.rows is None else self.rows[checks],
            notes=(*self.notes, *notes),
        )

    def meant(self, **changes: Any) -> Series:
        return replace(self, meaning=replace(self.meaning, **changes))

    def noting(self, note: str) -> Series:
        return replace(self, notes=(*self.notes, note))

    def within(self, run: str) -> Series:
        return replace(self, run=f"{run} {self.run}".strip())


def by_run(log: Sequence[Series]) -> dict[str, list[Series]]:
    runs = defaultdict(list)
    for series in log:
        runs[series.run].append(series)
    return runs


def unreadable(label: str, problem: str, run: str = "") -> Series:
    return Series(label, np.zeros(2), run=run, problem=problem)


def bytes_held(log: list[Series]) -> int:
    """Series of one table share their positions, which count once."""
    arrays = [
        array
        for series in log
        for array in (series.values, series.rows, *series.positions.values())
    ]
    sizes = {id(array): array.nbytes + 120 for array in arrays if array is not None}
    return sum(sizes.values()) + sum(1000 + len(series.label) + len(series.run) for series in log)
