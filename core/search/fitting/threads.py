"""Trials side by side. The libraries train outside Python's lock, so threads use every core, and
share one binned table where processes would each need a copy."""

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Executor

import joblib

_ROWS_FOR_A_THREAD = 50_000  # on fewer, one model gains little from another thread


def share_cores(jobs: int, training_rows: int) -> tuple[int, int]:
    """How many models train at once, and the threads of each.

    >>> share_cores(8, 1000), share_cores(8, 600_000), share_cores(1, 600_000)
    ((8, 1), (2, 4), (1, 1))
    """
    cores = jobs if jobs > 0 else joblib.cpu_count()
    threads = max(1, min(training_rows // _ROWS_FOR_A_THREAD, cores // 2))
    return cores // threads, threads


def lazy_map[Item, Result](
    pool: Executor, workers: int, work: Callable[[Item], Result], items: Iterable[Item]
) -> list[Result]:
    """An item is taken only when a worker is free, so `items` can end with the time."""
    numbered, lock = enumerate(items), threading.Lock()
    results: dict[int, Result] = {}

    def take() -> tuple[int, Item] | None:
        with lock:
            return next(numbered, None)

    def work_through() -> None:
        while taken := take():
            results[taken[0]] = work(taken[1])

    first, *others = [pool.submit(work_through) for _ in range(workers)]
    first.result()
    for other in others:
        if not other.cancel():  # one that has not begun is waiting behind other work
            other.result()
    return [results[number] for number in sorted(results)]
