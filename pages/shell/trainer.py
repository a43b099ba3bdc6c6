"""Two threads train for everybody, in the order asked. More would only get in each other's way."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any

from core.network.run import run_together
from core.network.settings import Settings

LARGEST_STACK = 24
_THREADS = 2


@dataclass(eq=False)
class Job:
    """Either a run, which may share a stack with others, or any short piece of work."""

    work: Settings | Callable[[], Any]
    result: Future[Any] = field(default_factory=Future)
    waiting: int = 0  # visitors; a job that all have left is not done


class Trainer:
    def __init__(self) -> None:
        self._queue: list[Job] = []
        self._changed = threading.Condition()
        self._has_threads = False

    def join(self, job: Job) -> None:
        with self._changed:
            job.waiting += 1
            if job.waiting == 1 and not job.result.running() and not job.result.done():
                self._queue.append(job)
                self._changed.notify()
            if not self._has_threads:
                self._has_threads = True
                for _ in range(_THREADS):
                    threading.Thread(target=self._work, name="trainer", daemon=True).start()

    def leave(self, job: Job) -> None:
        with self._changed:
            job.waiting -= 1
            if not job.waiting and job in self._queue:
                self._queue.remove(job)

    def _work(self) -> None:
        while True:
            self._do(self._next_jobs())

    def _next_jobs(self) -> list[Job]:
        """The oldest job, with any waiting runs that can be trained in one stack with it."""
        with self._changed:
            self._changed.wait_for(lambda: self._queue)
            jobs = self._queue[:1]
            if isinstance(first := jobs[0].work, Settings):
                shape = first.shape
                alike = (
                    job
                    for job in self._queue
                    if isinstance(job.work, Settings) and job.work.shape == shape
                )
                jobs = [job for job, _ in zip(alike, range(LARGEST_STACK), strict=False)]
            for job in jobs:
                self._queue.remove(job)
                job.result.set_running_or_notify_cancel()
            return jobs

    def _do(self, jobs: list[Job]) -> None:
        work = jobs[0].work
        try:
            stack = [job.work for job in jobs if isinstance(job.work, Settings)]
            results = run_together(stack) if isinstance(work, Settings) else [work()]
        except Exception as error:
            for job in jobs:
                job.result.set_exception(error)
        else:
            for job, result in zip(jobs, results, strict=True):
                job.result.set_result(result)
