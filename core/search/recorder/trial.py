"""One trial, as a worker process or a Dask worker runs it."""

import json
import platform
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from ...errors import InputError, first_line
from ..learners import Learner, learner_class
from ..metrics import METRICS
from ..recording.format import SCHEMA
from ..recording.rounding import compact
from ..spaces import draw_trial
from ..table.dataset import Dataset
from .plan import Plan
from .timing import log_rounds
from .timing.round_log import RoundLog

_RETIMED_ROUNDS = 200
_worker = threading.local()

Row = dict[str, Any]


def run_trial(dataset: Dataset, plan: Plan, number: int, earlier: Row | None = None) -> pa.Table:
    """The trial's rows: as drawn, then at each rate of the ladder. A refused one is kept too.

    `earlier` is the first row from an older recording, which is then not trained again.
    """
    trial = Trial(dataset, plan, number)
    drawn = earlier or trial.curve(plan.max_rounds)
    clock = trial.clock_of(earlier) if earlier and not earlier["error"] else 1.0
    rungs = [] if drawn["error"] else plan.ladder.items()
    rows = [trial.curve(plan.max_rounds, rate, patience, clock) for rate, patience in rungs]
    maximize = METRICS[plan.metric].maximize
    return pa.Table.from_pylist([compact(row, maximize) for row in (drawn, *rows)], SCHEMA)


@dataclass(frozen=True)
class Trial:
    dataset: Dataset
    plan: Plan
    number: int

    def curve(
        self, rounds: int, rate: float | None = None, patience: int | None = None, clock: float = 1
    ) -> Row:
        plan = self.plan
        parameters, tuned_rounds = draw_trial(plan.space, plan.seed, self.number, plan.max_rounds)
        if rate:
            parameters["learning_rate"] = rate
        row = {
            "number": self.number,
            "learning_rate": rate,
            "parameters": json.dumps(parameters),
            "tuned_rounds": tuned_rounds,
            "processor": processor(),
        }
        learner = self._learner()
        log = RoundLog(self.dataset, plan.test_metrics, rounds, patience)
        try:
            log_rounds(learner, parameters, log)
        except Exception as failure:
            return row | {"error": first_line(failure)}
        return row | {
            "error": None,
            "validation": log.validation,
            "test": list(np.array(log.test, np.float32).T),
            "test_errors": log.test_errors(),
            "train_microseconds": _microseconds(log.train_seconds, clock),
            "monitor_microseconds": _microseconds(log.monitor_seconds, clock),
            "adds_tree": log.adds_tree,
        }

    def clock_of(self, earlier: Row) -> float:
        """The older recording's seconds for one of ours, from training its first rounds again.

        New curves are stored on that clock, or a faster machine would flatter them.
        """
        rounds = min(_RETIMED_ROUNDS, self.plan.max_rounds)
        again = self.curve(rounds)
        if again["error"] or not np.allclose(
            again["validation"], earlier["validation"][:rounds], equal_nan=True
        ):
            raise InputError(f"Trial {self.number + 1} trains differently here.", "reuse")

        def time(row: Row) -> float:
            parts = row["train_microseconds"][:rounds], row["monitor_microseconds"][:rounds]
            return max(float(np.sum(parts)), 1)

        return time(earlier) / time(again)

    def _learner(self) -> Learner:
        """Each worker thread bins the table once and keeps only the latest."""
        plan = self.plan
        key = (plan.fingerprint, plan.library, plan.fixed, plan.seed)
        if getattr(_worker, "key", None) != key:
            _worker.learner = learner_class(plan.library)(self.dataset, plan.fixed, plan.seed)
            _worker.key = key
        learner: Learner = _worker.learner
        return learner


def _microseconds(seconds: list[float], clock: float) -> np.ndarray:
    return np.rint(np.multiply(seconds, 1e6 * clock)).astype(np.uint32)


def processor() -> str:
    listing = Path("/proc/cpuinfo")  # on Linux, `platform.processor()` gives no model
    for line in listing.read_text().splitlines() if listing.exists() else []:
        if line.startswith("model name"):
            return line.partition(":")[2].strip()
    return platform.processor() or platform.machine()
