"""Trials on a Dask cluster, which is checked first: left alone, Dask waits for ever."""

import hashlib
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ...errors import InputError, first_line
from ...interpreter import not_installed
from ..learners import learner_class
from ..table.dataset import Dataset
from .plan import Plan
from .workers import KILLED_WORKER, Workers

SECONDS_WITHOUT_WORKERS = 20  # long enough for a killed worker to be started again
_LOST = "The Dask scheduler stopped answering. Finished trials are kept."


@contextmanager
def cluster_workers(address: str, dataset: Dataset, plan: Plan) -> Iterator[Workers]:
    try:
        from dask import config
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise not_installed("Dask", "distributed") from error
    config.set({"distributed.comm.timeouts.connect": "10s"})  # for every later call too
    try:
        client = Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler at {address!r}: {first_line(error)}") from error
    try:
        _check_machines(client, plan.library)
        yield ClusterWorkers(client, dataset, plan)
    except KilledWorker as error:
        raise InputError(KILLED_WORKER) from error
    except (CancelledError, ConnectionError, TimeoutError) as error:
        raise InputError(_LOST, "scheduler") from error
    finally:
        with suppress(TimeoutError):
            client.close(timeout=2)


class ClusterWorkers:
    def __init__(self, client: Any, dataset: Dataset, plan: Plan) -> None:
        self._client = client
        self.count = sum(client.nthreads().values())
        # As a task, not scattered: the scheduler can then hand it out again if a worker dies.
        self._inputs = client.submit(_held, _Inputs(dataset, plan), pure=False)

    def run(self, task: Callable[..., Any], calls: Iterable[tuple[Any, ...]]) -> Iterator[Any]:
        from distributed import wait

        running = {
            self._client.submit(_call, task, self._inputs, call, pure=False) for call in calls
        }
        last_seen = time.monotonic()
        while running:
            with self._client.as_current(), suppress(TimeoutError):
                wait(running, timeout=1, return_when="FIRST_COMPLETED")
            for future in [started for started in running if started.done()]:
                try:
                    result = future.result(timeout=SECONDS_WITHOUT_WORKERS)
                except TimeoutError:  # its worker left with the result, so it must run again
                    break
                running.remove(future)
                yield result
            if self._client.status != "running":
                raise InputError(_LOST, "scheduler")
            if self._client.nthreads():
                last_seen = time.monotonic()
            elif time.monotonic() - last_seen > SECONDS_WITHOUT_WORKERS:
                raise InputError("Every Dask worker has gone. Finished trials are kept.")


class _Inputs:
    """Hides the dataclasses from Dask, which would take them apart in search of tasks."""

    def __init__(self, dataset: Dataset, plan: Plan) -> None:
        self.dataset, self.plan = dataset, plan


def _held(inputs: _Inputs) -> _Inputs:
    return inputs


def _call(task: Callable[..., Any], inputs: _Inputs, call: tuple[Any, ...]) -> Any:
    return task(inputs.dataset, inputs.plan, *call)


def installed_versions(library: str | None) -> dict[str, str]:
    sources = sorted(Path(__file__).parents[1].rglob("*.py"))
    code = "".join(path.read_text(encoding="utf-8") for path in sources)
    versions = {"Early Stopping Lab": hashlib.sha256(code.encode()).hexdigest()[:8]}
    return versions | ({library: learner_class(library).version} if library else {})


def _check_machines(client: Any, library: str) -> None:
    # Nested, so that it travels as code and runs even where this package is missing.
    def probe(module: str, library: str | None) -> dict[str, str] | str:
        import importlib

        try:
            return dict(importlib.import_module(module).installed_versions(library))
        except Exception as error:
            return str(error)

    found = {"The Dask scheduler": client.run_on_scheduler(probe, __name__, None)}
    workers = client.run(probe, __name__, library)
    if not workers:
        raise InputError("The Dask cluster has no workers. Start one first.", "scheduler")
    ours = installed_versions(library)
    for machine, theirs in (found | {f"Dask worker {k}": v for k, v in workers.items()}).items():
        if isinstance(theirs, str):
            raise InputError(f"{machine} lacks a package: {theirs}. Install the same there.")
        for name, version in theirs.items():
            if version != ours[name]:
                raise InputError(f"{machine} has {name} {version}, and this one {ours[name]}.")
