"""What every log is reduced to."""

import re
from dataclasses import dataclass, field

import numpy as np

from ..errors import InputError
from ..tables import MOST_COLUMNS
from .names import Meaning, split_run

MOST_CELLS = 10_000_000


def check_width(series: int, rows: int = 1) -> None:
    if series > MOST_COLUMNS or series * rows > MOST_CELLS:
        raise InputError(
            f"The log is too wide: the limit is {MOST_COLUMNS:,} series and {MOST_CELLS:,} cells."
        )


@dataclass(frozen=True, eq=False)
class Series:
    name: str
    meaning: Meaning
    values: np.ndarray  # one per check; NaN where the run had diverged
    run: str = ""  # empty if the log holds one run
    positions: dict[str, np.ndarray] = field(default_factory=dict)  # the log's epochs and steps
    notes: tuple[str, ...] = ()  # what the reader had to decide
    problem: str | None = None  # why the values cannot be used; it matters only if they are chosen

    @property
    def monitor(self) -> str:
        """The name that a framework's callback would watch."""
        if self.meaning.role == "unlabelled" or self.meaning.metric in ("", "value"):
            return "val_accuracy" if self.meaning.maximize else "val_loss"
        return re.sub(r" \(run \d+\)$", "", split_run(self.name)[1])

    def where(self, check: int) -> str:
        """The log's own numbers for a check, such as "epoch 8, step 120"."""
        own = {name: numbers[check - 1] for name, numbers in self.positions.items()}
        return ", ".join(f"{name} {n:.10g}" for name, n in own.items() if np.isfinite(n))
