"""Patiences to start from, for someone who has no log yet.

Their figures were measured on real curves; see tests/benchmarks/starting.py.
"""

import json
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ..phrases import Finding
from ..stopping import Rule
from .lines import Lines, lines_for
from .names import meaning_of
from .next_run import Limit, NextRun
from .series import Series

MEASURED = Path(__file__).parents[2] / "data" / "starting-patiences.json"


@dataclass(frozen=True)
class Kind:
    name: str
    curves: str  # that it was measured on
    unit: str
    limit: int
    library: str


KINDS = {
    "fine-tune": Kind(
        "A short fine-tune",
        "fine-tuning runs of 3 to 10 checks, from public Hugging Face model cards",
        "checks",
        5,
        "Transformers",
    ),
    "network": Kind(
        "A network from scratch",
        "runs of 50 to 160 epochs, from the DeepOBS baselines (Schneider, Balles and Hennig, 2019)",
        "epochs",
        100,
        "Keras",
    ),
    "booster": Kind(
        "Boosted trees",
        "trials of up to 4,000 rounds, from the lab's recorded searches on real tables",
        "rounds",
        4000,
        "LightGBM",
    ),
}


@dataclass(frozen=True)
class Start:
    kind: Kind
    patience: int
    runs: int
    patiences: list[int]
    saved: list[float]  # for each of `patiences`: the share of all checks
    given_up: list[float]  # and the mean of the kept loss over the run's lowest, minus 1
    given_up_by_last_weights: float

    @property
    def finding(self) -> Finding:
        at = self.patiences.index(self.patience)
        patience = f"{self.patience} {self.kind.unit}"
        return Finding(
            f"Start with a patience of {patience}, and keep the best weights.",
            f"On {self.runs:,} real runs, that saved {self.saved[at]:.0%} of the training, and the "
            f"validation loss was on average {self.given_up[at]:.1%} above the run's lowest. "
            f"Training to the end and keeping the last weights left it "
            f"{self.given_up_by_last_weights:.1%} above.",
        )

    @property
    def source(self) -> str:
        return (
            f"These are {self.kind.curves}. No run counts as more than 50% above. Yours may "
            "differ, so come back with your first log."
        )

    def lines(self, library: str | None = None) -> Lines:
        label = "value" if self.kind.unit == "rounds" else "val_loss"
        curve = Series(label, np.zeros(0), meaning=meaning_of(label))
        run = NextRun(curve, Rule(self.patience), Limit(self.kind.limit, "a guess"))
        return lines_for(run, library or self.kind.library)

    def as_json(self, library: str | None = None) -> dict[str, Any]:
        at = self.patiences.index(self.patience)
        return {
            "patience": self.patience,
            "runs": self.runs,
            "share_saved": self.saved[at],
            "share_given_up": self.given_up[at],
            "lines": asdict(self.lines(library)),
        }


@cache
def starts() -> dict[str, Start]:
    figures = json.loads(MEASURED.read_text())
    return {name: Start(kind, **figures[name]) for name, kind in KINDS.items()}
