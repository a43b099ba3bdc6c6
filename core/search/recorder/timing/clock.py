"""This thread's CPU time, finely, even where the system counts it in ticks of 15.6 ms."""

import threading
import time
from functools import cache
from itertools import pairwise

_last = threading.local()


def cpu_seconds() -> float:
    """The system's count, with the wall clock filling in since its last tick.

    The wall clock never takes it past the next tick, so time spent waiting for a core is not
    counted. Where ticks are fine, this is the system's count.
    """
    tick = _tick()
    counted, wall = time.thread_time(), time.perf_counter()
    reading, wall_then = getattr(_last, "readings", (counted, wall))
    reading = min(max(reading + wall - wall_then, counted), counted + tick)
    _last.readings = reading, wall
    return float(reading)


@cache
def _tick() -> float:
    """Measured, because Windows claims a resolution of 100 ns."""
    readings = [time.thread_time()]
    while len(readings) < 4:
        if (reading := time.thread_time()) != readings[-1]:
            readings.append(reading)
    return min(later - earlier for earlier, later in pairwise(readings))
