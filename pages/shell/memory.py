"""Reading a file takes several times its size for a moment, so files are read in turn."""

import ctypes
import gc
import mmap
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from core.files.text import MEGABYTE

_MALLOC_OPTIONS = {
    -8: 1,  # M_ARENA_MAX: no new heaps for new threads
    -3: 2 * MEGABYTE,  # M_MMAP_THRESHOLD: anything larger is given back as soon as it is freed
    -1: 3 * MEGABYTE,  # M_TRIM_THRESHOLD: so much of a heap may stay free, to be used again
}
_GIVE_BACK_ABOVE = 400 * MEGABYTE
when_short_of_memory: list[Callable[[], None]] = []
_reading = threading.RLock()  # training does not wait for it


@contextmanager
def turn_to_read(is_large: bool = False) -> Iterator[None]:
    """For a large file, whatever can be read again makes room first."""
    with _reading:
        if is_large:
            for forget in when_short_of_memory:
                forget()
            collect_garbage()
        try:
            yield
        finally:
            _give_back_memory()


def collect_garbage() -> None:
    gc.collect()
    _give_back_memory()


def _give_back_memory() -> None:
    with suppress(OSError, AttributeError):
        ctypes.CDLL("libc.so.6").malloc_trim(0)


def _keep_giving_back() -> None:
    """Only when memory is getting short, since taking it again costs time."""
    with suppress(OSError):
        while True:
            time.sleep(0.25)
            resident_pages = int(Path("/proc/self/statm").read_text().split()[1])
            if resident_pages * mmap.PAGESIZE > _GIVE_BACK_ABOVE:
                _give_back_memory()


def keep_the_heap_small() -> None:
    """glibc would keep freed memory for each thread, and every visitor is a thread."""
    threading.Thread(target=_keep_giving_back, daemon=True).start()
    with suppress(OSError, AttributeError):
        for option, value in _MALLOC_OPTIONS.items():
            ctypes.CDLL("libc.so.6").mallopt(option, value)
