"""The recording on show: a shipped one, which all visitors share, or a visitor's own upload."""

from functools import lru_cache, partial

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core.search.compare import by_patience, compare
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
        self.compare = lru_cache(maxsize=64)(partial(compare, self.replay))
        self.by_patience = lru_cache(maxsize=16)(partial(by_patience, self.replay))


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
