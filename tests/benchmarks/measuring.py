import statistics
import threading
from contextlib import contextmanager, suppress
from time import perf_counter

import psutil


def seconds(work):
    started = perf_counter()
    work()
    return perf_counter() - started


def side_by_side(repeats, **works):
    """Median seconds of each `work(turn)`, taking turns so that all meet the same machine."""
    times = {name: [] for name in works}
    for turn in range(repeats):
        for name, work in works.items():
            times[name].append(seconds(lambda: work(turn)))  # noqa: B023
    return {name: statistics.median(taken) for name, taken in times.items()}


def megabytes(pid):
    """Resident memory of a process and of each of its descendants."""
    found = {}
    with suppress(psutil.NoSuchProcess):
        root = psutil.Process(pid)
        for process in [root, *root.children(recursive=True)]:
            found[process.pid] = process.memory_info().rss / 1e6
    return found


@contextmanager
def memory_peaks(pid):
    """Yields a dictionary that fills with each process's peak, and under "tree" their joint one."""
    peaks, done = {}, threading.Event()

    def watch():
        while not done.wait(0.05):
            now = megabytes(pid)
            for key, size in (now | {"tree": sum(now.values())}).items():
                peaks[key] = max(peaks.get(key, 0), size)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield peaks
    finally:
        done.set()
        watcher.join()
