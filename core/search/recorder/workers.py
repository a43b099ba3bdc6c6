"""Where trials run: processes on this machine, or a Dask cluster."""

import os
import threading
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from typing import Any, Protocol

import joblib

from ...errors import InputError
from ..table.dataset import Dataset
from .plan import Plan

KILLED_WORKER = "A worker was killed, perhaps for lack of memory. Finished trials are kept."


class Workers(Protocol):
    count: int

    def run(self, task: Callable[..., Any], calls: Iterable[tuple[Any, ...]]) -> Iterator[Any]:
        """Yield each `task(dataset, plan, *call)` as it finishes."""


class LocalWorkers:
    def __init__(self, parallel: joblib.Parallel, dataset: Dataset, plan: Plan) -> None:
        self._parallel, self._dataset, self._plan = parallel, dataset, plan
        self.count = joblib.effective_n_jobs(parallel.n_jobs)

    def run(self, task: Callable[..., Any], calls: Iterable[tuple[Any, ...]]) -> Iterator[Any]:
        delayed = joblib.delayed(task)
        try:
            yield from self._parallel(delayed(self._dataset, self._plan, *call) for call in calls)
        except BrokenExecutor as error:
            raise InputError(
                f"{KILLED_WORKER} Run it again, with fewer at once.", "jobs"
            ) from error


@contextmanager
def local_workers(jobs: int, dataset: Dataset, plan: Plan) -> Iterator[Workers]:
    # joblib renews a worker whose memory has grown, and says so. No trial is lost by that.
    warnings.filterwarnings("ignore", "A worker stopped while some jobs")
    with (
        joblib.parallel_config("loky", initializer=_end_with, initargs=(os.getpid(),)),
        joblib.Parallel(jobs, return_as="generator_unordered", batch_size=1) as parallel,
    ):
        yield LocalWorkers(parallel, dataset, plan)


def _end_with(parent: int) -> None:
    """A command that is killed outright cannot stop its workers, so each watches for that."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    if os.name == "posix":  # elsewhere a process keeps its dead parent's number
        threading.Thread(target=watch, daemon=True).start()
