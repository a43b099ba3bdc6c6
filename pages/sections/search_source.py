"""The recording on show: a shipped one, which all visitors share, or a visitor's own upload."""

from functools import lru_cache, partial
from threading import Lock

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core.search.compare import Comparison, Means, by_patience, compare
from core.search.recording import Recording, parse_recording, read_recording, shipped_recordings
from core.search.replay import Replay

from ..shell.work import turn

UPLOAD_MEGABYTES = 60
UPLOAD_ROUNDS = 4_000_000


class Source:
    """A recording with its latest results. They go where it goes, so an upload's stay private."""

    def __init__(self, name: str, recording: Recording) -> None:
        self.name, self.recording = name, recording
        self.replay = Replay(recording)
        self._compare = lru_cache(maxsize=64)(partial(compare, self.replay))
        self._by_patience = lru_cache(maxsize=16)(partial(by_patience, self.replay))
        self._lock = Lock()  # visitors who ask at the same moment share one computation

    def compare(self, patience: int, budget: int) -> Comparison:
        with self._lock:
            return self._compare(patience, budget)

    def by_patience(self, budget: int) -> dict[int, Means]:
        with self._lock:
            return self._by_patience(budget)


@st.cache_resource(max_entries=8, show_spinner="Reading the recording…")
def shipped(name: str) -> Source:
    return Source(name, read_recording(shipped_recordings()[name]))


def uploaded(file: UploadedFile | None) -> Source | None:
    held = st.session_state.get("own_recording")
    if file is None or not held or held.name != file.file_id:
        st.session_state.own_recording = held = None
    if file and not held:
        with turn(st.empty()):
            recording = parse_recording(file.getvalue(), UPLOAD_MEGABYTES, UPLOAD_ROUNDS)
        st.session_state.own_recording = held = Source(file.file_id, recording)
    return held
