"""Two threads train for everybody. More would only get in each other's way.

One takes jobs in the order asked, so that all work finishes. The other is kept free of slow
networks, and takes single runs before the stages of a study, so that short work never waits long.
"""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any

from core.network.run import run_together
from core.network.settings import Settings

LARGEST_STACK = 24
QUICK_EFFORT = 2  # in default runs


@dataclass(eq=False)
class Job:
    """Either a quick run, which may share a stack with others, or one stage of longer work."""

    work: Settings | Callable[[], Any]
    effort: float = 1  # of one of its networks
    result: Future[Any] = field(default_factory=Future)
    waiting: int = 0  # visitors; a job that all have left is not done


type Picker = Callable[[list[Job]], Job | None]


def _oldest(queue: list[Job]) -> Job | None:
    return next(iter(queue), None)


def _quickest(queue: list[Job]) -> Job | None:
    runs = [job for job in queue if isinstance(job.work, Settings)]
    return _oldest(runs or [job for job in queue if job.effort <= QUICK_EFFORT])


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
                self._changed.notify_all()
            if not self._has_threads:
                self._has_threads = True
                for pick in _oldest, _quickest:
                    threading.Thread(target=self._work, args=(pick,), daemon=True).start()

    def leave(self, job: Job) -> None:
        with self._changed:
            job.waiting -= 1
            if not job.waiting and job in self._queue:
                self._queue.remove(job)

    def _work(self, pick: Picker) -> None:
        while True:
            self._do(self._next_jobs(pick))

    def _next_jobs(self, pick: Picker) -> list[Job]:
        """The picked job, with any waiting runs that can be trained in one stack with it."""
        with self._changed:
            while not (first := pick(self._queue)):
                self._changed.wait()
            jobs = [first]
            if isinstance(first.work, Settings):
                shape = first.work.shape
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
