"""The few recordings that are unpacked at any time. Each is six times the size of its file."""

from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from threading import Lock
from typing import Any
from weakref import WeakKeyDictionary

import streamlit as st

from core.search.recording import Recording
from core.search.replay import Replay

from ...shell.memory import turn_to_read, when_short_of_memory

ROUNDS_KEPT = 1_300_000  # beside the newest recording: two of a usual size, or the largest
_REMEMBERED = 48


class Source:
    """A recording with its latest results. They go where it goes, so an upload's stay private."""

    def __init__(self, name: str, recording: Recording) -> None:
        self.name, self.recording = name, recording
        self.replay = Replay(recording)
        self._results: OrderedDict[tuple[Any, ...], Any] = OrderedDict()
        self._lock = Lock()  # visitors who ask at the same moment share one computation

    def cached[Result](self, compute: Callable[..., Result], *arguments: Any) -> Result:
        """`compute(replay, *arguments)`, remembered."""
        key = compute, *arguments
        with self._lock:
            if key not in self._results:
                self._results[key] = compute(self.replay, *arguments)
                if len(self._results) > _REMEMBERED:
                    self._results.popitem(last=False)
            self._results.move_to_end(key)
            result: Result = self._results[key]
            return result


@dataclass(frozen=True, eq=False)
class Packed:
    """A recording's file. If it has dropped out, it is read again in a quarter of a second."""

    name: str
    read: Callable[[], Recording]


# Only the holder of a file can look it up here, and its entry goes when the file does.
_unpacked = WeakKeyDictionary[Packed, Source]()
_lock = Lock()


def unpack(packed: Packed) -> Source:
    if source := _unpacked.get(packed):
        return _keep_as_latest(packed, source)
    with st.spinner("Reading the recording…"), turn_to_read():
        if not (source := _unpacked.get(packed)):  # or another visitor has just read it
            _keep_latest(ROUNDS_KEPT)
            source = Source(packed.name, packed.read())
        return _keep_as_latest(packed, source)


def _keep_as_latest(packed: Packed, source: Source) -> Source:
    with _lock:
        _unpacked.pop(packed, None)
        _unpacked[packed] = source
    return source


def _keep_latest(rounds: int) -> None:
    with _lock:
        for packed, source in reversed(list(_unpacked.items())):
            rounds -= source.recording.total_rounds
            if rounds < 0:
                del _unpacked[packed]


when_short_of_memory.append(lambda: _keep_latest(0))
