"""One trial, as a worker process or a Dask worker runs it."""

import json
import platform
import threading
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from ..errors import InputError, first_line
from .dataset import Dataset
from .learners import Curves, Learner, learner_class
from .recording import MOST_ROUNDS, MOST_TRIALS, SCHEMA
from .spaces import draw_trial

_worker = threading.local()


@dataclass(frozen=True)
class Search:
    library: str = "lightgbm"
    trials: int = 100
    max_rounds: int = 4000
    seed: int = 0

    def __post_init__(self) -> None:
        if self.trials > MOST_TRIALS or self.trials * self.max_rounds > MOST_ROUNDS:
            raise InputError(
                f"The limit is {MOST_TRIALS:,} trials, and {MOST_ROUNDS:,} rounds over all trials."
            )


def run_trial(
    dataset: Dataset, fingerprint: str, search: Search, number: int, rounds: int
) -> pa.Table:
    """The trial's row of the recording. A trial that the library refuses is kept, as failed."""
    learner = _learner(dataset, fingerprint, search)
    parameters, tuned_rounds = draw_trial(search.library, search.seed, number, search.max_rounds)
    try:
        curves, error = learner.train(parameters, rounds), None
    except Exception as failure:
        curves, error = Curves.blank(0), first_line(failure)
    row = {
        "number": number,
        "parameters": json.dumps(parameters),
        "tuned_rounds": tuned_rounds,
        "processor": processor(),
        "error": error,
        "validation_loss": curves.validation_loss,
        "test_loss": curves.test_loss.astype(np.float32),
        "test_recall": curves.test_recall.astype(np.float32),
        "train_microseconds": np.rint(curves.train_seconds * 1e6).astype(np.uint32),
        "monitor_microseconds": np.rint(curves.monitor_seconds * 1e6).astype(np.uint32),
        "adds_tree": curves.adds_tree,
    }
    return pa.Table.from_pylist([row], SCHEMA)


def _learner(dataset: Dataset, fingerprint: str, search: Search) -> Learner:
    """Each worker thread bins the table once and keeps only the latest."""
    key = (fingerprint, search.library, search.seed)
    if getattr(_worker, "key", None) != key:
        _worker.learner = learner_class(search.library)(dataset, search.seed)
        _worker.key = key
    learner: Learner = _worker.learner
    return learner


def processor() -> str:
    listing = Path("/proc/cpuinfo")  # on Linux, `platform.processor()` gives no model
    for line in listing.read_text().splitlines() if listing.exists() else []:
        if line.startswith("model name"):
            return line.partition(":")[2].strip()
    return platform.processor() or platform.machine()
