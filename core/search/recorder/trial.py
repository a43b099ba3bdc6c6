"""One trial, as a worker process or a Dask worker runs it."""

import json
import platform
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from ...errors import InputError, first_line
from ..learners import Learner, learner_class
from ..libraries import Parameters
from ..metrics import METRICS
from ..recording.format import SCHEMA, UNTUNED, UNTUNED_PATIENCE
from ..recording.rounding import TIMES, compact
from ..spaces import draw_trial
from ..table.dataset import Dataset
from .plan import Plan
from .timing import log_rounds
from .timing.round_log import RoundLog

_RETIMED_ROUNDS = 200
_worker = threading.local()

type Row = dict[str, Any]


def run_trial(dataset: Dataset, plan: Plan, number: int, earlier: Sequence[Row] = ()) -> pa.Table:
    """The trial's rows: as drawn, then at each rate of the ladder. A refused one is kept too.

    `earlier` holds its rows in an older recording, which are not trained again.
    """
    trainer, rows = Trainer(dataset, plan), {row["learning_rate"]: row for row in earlier}
    if not earlier:
        rows[None] = trainer.stored(trainer.trial(number, plan.max_rounds))
    lacking = [] if rows[None]["error"] else [rate for rate in plan.ladder if rate not in rows]
    clock = trainer.clock_of([rows[None]]) if earlier and lacking else 1
    for rate in lacking:
        curve = trainer.trial(number, plan.max_rounds, rate, plan.ladder[rate])
        rows[rate] = trainer.stored(curve, clock)
    return pa.Table.from_pylist(list(rows.values()), SCHEMA)


def run_untuned(dataset: Dataset, plan: Plan, earlier: Sequence[Row] = ()) -> pa.Table:
    """The row of the library's defaults. `earlier` holds trials of an older recording."""
    trainer = Trainer(dataset, plan)
    clock = trainer.clock_of(earlier) if earlier else 1
    return pa.Table.from_pylist([trainer.stored(trainer.untuned(), clock)], SCHEMA)


@dataclass(frozen=True)
class Trainer:
    dataset: Dataset
    plan: Plan

    def trial(
        self, number: int, rounds: int, rate: float | None = None, patience: int | None = None
    ) -> Row:
        plan = self.plan
        parameters, tuned_rounds = draw_trial(plan.space, plan.seed, number, plan.max_rounds)
        if rate:
            parameters["learning_rate"] = rate
        names = {"number": number, "learning_rate": rate, "tuned_rounds": tuned_rounds}
        return self._curve(parameters, rounds, patience) | names

    def untuned(self) -> Row:
        """The test set's error is judged on the trials alone, so this row gives none."""
        curve = self._curve(self._learner().defaults(), self.plan.max_rounds, UNTUNED_PATIENCE)
        return curve | {"learning_rate": UNTUNED, "test_errors": None}

    def _curve(self, parameters: Parameters, rounds: int, patience: int | None) -> Row:
        row = {"parameters": json.dumps(parameters), "processor": processor()}
        learner = self._learner()
        log = RoundLog(self.dataset, self.plan.test_metrics, rounds, patience)
        try:
            log_rounds(learner, parameters, log)
        except Exception as failure:
            return row | {"error": first_line(failure)}
        return row | {
            "error": None,
            "validation": log.validation,
            "test": list(np.array(log.test, np.float32).T),
            "test_errors": log.test_errors(),
            "train_microseconds": np.multiply(log.train_seconds, 1e6),
            "monitor_microseconds": np.multiply(log.monitor_seconds, 1e6),
            "adds_tree": log.adds_tree,
        }

    def stored(self, row: Row, clock: float = 1) -> Row:
        """The row as the file holds it, with its times multiplied by `clock`."""
        if row["error"] is not None:
            return row
        times = {name: np.rint(row[name] * clock) for name in TIMES}
        return compact(row | times, METRICS[self.plan.metric].maximize)

    def clock_of(self, earlier: Sequence[Row]) -> float:
        """An older recording's seconds for one of ours, from training these trials' start again.

        New curves are stored on that clock, or a faster machine would flatter them.
        """
        rounds, repeated = min(_RETIMED_ROUNDS, self.plan.max_rounds), []
        for row in earlier:
            repeated.append(again := self.trial(row["number"], rounds))
            if again["error"] or not np.allclose(
                again["validation"], row["validation"][:rounds], equal_nan=True
            ):
                raise InputError(f"Trial {row['number'] + 1} trains differently here.", "reuse")

        def time(rows: Sequence[Row]) -> float:
            return max(float(np.sum([row[name][:rounds] for row in rows for name in TIMES])), 1)

        return time(earlier) / time(repeated)

    def _learner(self) -> Learner:
        """Each worker thread bins the table once and keeps only the latest."""
        plan = self.plan
        key = (plan.fingerprint, plan.library, plan.fixed, plan.seed)
        if getattr(_worker, "key", None) != key:
            _worker.learner = learner_class(plan.library)(self.dataset, plan.fixed, plan.seed)
            _worker.key = key
        learner: Learner = _worker.learner
        return learner


def processor() -> str:
    listing = Path("/proc/cpuinfo")  # on Linux, `platform.processor()` gives no model
    for line in listing.read_text().splitlines() if listing.exists() else []:
        if line.startswith("model name"):
            return line.partition(":")[2].strip()
    return platform.processor() or platform.machine()
