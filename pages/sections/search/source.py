"""The recording on show: a shipped one, which all visitors share, or a visitor's own upload."""

from collections import OrderedDict
from collections.abc import Callable
from functools import cache
from threading import Lock
from typing import Any

import streamlit as st

from core.cli.invocation import Invocation, how_to_run
from core.search.recording import (
    About,
    Recording,
    parse_recording,
    read_recording,
    shipped_recordings,
)
from core.search.recording.reading import read_about
from core.search.replay import Replay
from core.search.wording.recording import recording_title

from ...shell.memory import turn_to_read, when_short_of_memory
from ...shell.uploads import MOST_MEGABYTES, File, Upload
from .settings import UPLOADED_RECORDING

UPLOAD_ROUNDS = 1_500_000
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


# About 20 MB each. One that has dropped out is read again in a tenth of a second.
@st.cache_resource(max_entries=3, show_spinner="Reading the recording…")
def shipped(name: str) -> Source:
    with turn_to_read():
        return Source(name, read_recording(shipped_recordings()[name]))


when_short_of_memory.append(shipped.clear)


@cache
def shipped_abouts() -> dict[str, About]:
    return {name: read_about(path) for name, path in shipped_recordings().items()}


def shipped_title(name: str) -> str:
    return recording_title(shipped_abouts()[name])


def invocation() -> Invocation:
    """How this visitor runs the lab's commands."""
    return how_to_run((st.context.url or "").startswith(("http://localhost", "http://127.0.0.1")))


def record_command() -> str:
    return f"{invocation().command} record table.csv --label target --out mine.parquet"


def _read_upload(files: list[File]) -> tuple[Source, int]:
    ((name, content),) = files
    recording = parse_recording(content, MOST_MEGABYTES, UPLOAD_ROUNDS)
    return Source(f"{name} {hash(content)}", recording), recording.bytes_held


UPLOAD = Upload("recording", _read_upload, UPLOADED_RECORDING, panel="Your own")
