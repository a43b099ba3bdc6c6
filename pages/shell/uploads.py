"""A visitor's own file: read once, kept while they browse, and freed when they leave.

An uploader empties when its page is left, so what was read is kept, and never the widget or the
bytes. The address notes that there is an upload, so that a page can say when it is gone.
"""

import secrets
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core.errors import InputError
from core.logs.reading import MOST_FILES

from .address import Setting, go, switch
from .memory import collect_garbage, turn_to_read
from .shelf import FULL, Shelf
from .text import plain
from .upload_gate import NO_ROOM, TOO_MUCH, UploadGate

MOST_MEGABYTES = 20
Read = TypeVar("Read")
File = tuple[str, bytes]
_OWN = switch("own")


@dataclass(frozen=True)
class Held(Generic[Read]):
    name: str
    value: Read


@dataclass(frozen=True)
class Upload(Generic[Read]):
    kind: str  # "log" or "recording"
    read: Callable[[list[File]], tuple[Read, int]]  # gives its size in bytes too
    resets: Sequence[Setting[Any]]  # settings that were meant for the previous one
    large_from: int = 0  # bytes; a compressed file of any size can unpack to the limit

    @property
    def held(self) -> Held[Read] | None:
        held: Held[Read] | None = _shelf().get(_visitor(), self.kind)
        return held

    def uploader(self, label: str, **options: Any) -> None:
        _gate()
        key = f"{self.kind} upload {st.session_state.get(f'{self.kind} uploads', 0)}"
        st.file_uploader(
            label,
            key=key,
            max_upload_size=MOST_MEGABYTES,
            on_change=self._take,
            args=(key,),
            **options,
        )

    def _take(self, key: str) -> None:
        given = st.session_state[key]
        files = [own for own in (given if isinstance(given, list) else [given]) if own]
        try:
            if files:
                self.keep(_name(files), lambda: _contents(files))
        finally:
            # A new key is a new, empty uploader, and the old one's bytes can go.
            st.session_state[f"{self.kind} uploads"] = int(key.rpartition(" ")[2]) + 1
            for file in files:
                if isinstance(file, UploadedFile):
                    file.close()
                if gate := _gate():
                    gate.release(_session_id(), file.file_id)

    def keep(self, name: str, files: Callable[[], list[File]]) -> bool:
        """If it cannot be read, the previous one stays, and `show_status` says why."""
        st.session_state.pop(f"{self.kind} error", None)
        try:
            given = files()
            is_large = sum(len(content) for _, content in given) > self.large_from
            with st.spinner(f"Reading the {self.kind}…"), turn_to_read(is_large):
                value, size = self.read(given)
            _shelf().put(_visitor(), self.kind, Held(name, value), size)
        except InputError as error:
            st.session_state[f"{self.kind} error"] = f"{name}: {error}"
            return False
        go({_OWN: True} | dict.fromkeys(self.resets))
        return True

    def remove(self) -> None:
        _shelf().remove(_visitor(), self.kind)
        st.session_state.pop(f"{self.kind} error", None)
        go({_OWN: False} | dict.fromkeys(self.resets))

    @property
    def error(self) -> str | None:
        error: str | None = st.session_state.get(f"{self.kind} error")
        return error

    def show_status(self, instead: str) -> None:
        """Any error, or that the upload is gone. `instead` names what is on show then."""
        if self.error:
            showing = plain(self.held.name) if self.held else instead
            st.error(f"{plain(self.error)}\n\nStill showing {showing}.", icon=":material/error:")
        elif _OWN.value and not self.held:
            st.warning(
                f"Your {self.kind} is no longer here: it is kept only during a visit. "
                f"This is {instead}. Give your {self.kind} again to go on.",
                icon=":material/history:",
            )


def _name(files: list[UploadedFile]) -> str:
    return files[0].name[-200:] if len(files) == 1 else f"{len(files)} files"


def _contents(files: list[UploadedFile]) -> list[File]:
    kinds = {getattr(file, "type", NO_ROOM) for file in files}
    if TOO_MUCH in kinds:
        raise InputError(
            f"The limit is {MOST_FILES} files, and {MOST_MEGABYTES} MB for all together."
        )
    if NO_ROOM in kinds:
        raise InputError(FULL)
    return [(file.name, file.getvalue()) for file in files]


def _visitor() -> str:
    """The session's id says whether it is connected. The token is what only this visit knows."""
    return f"{_session_id()}/{st.session_state.setdefault('visit', secrets.token_hex(8))}"


def _session_id() -> str:
    context = get_script_run_ctx()
    assert context
    return context.session_id


def _is_here(visitor: str) -> bool:
    session_id = visitor.rpartition("/")[0]
    return not runtime.exists() or runtime.get_instance().is_active_session(session_id)


@st.cache_resource(show_spinner=False)
def _gate() -> UploadGate | None:
    context = get_script_run_ctx()
    return UploadGate(context.uploaded_file_mgr) if context and runtime.exists() else None


@st.cache_resource(show_spinner=False)
def _shelf() -> Shelf:
    shelf, gate = Shelf(_is_here), _gate()

    def keep_tidy() -> None:  # Streamlit itself frees a session only when a later visitor arrives
        while True:
            time.sleep(10)
            shelf.tidy()
            if gate:
                gate.tidy()
            collect_garbage()

    threading.Thread(target=keep_tidy, name="tidy uploads", daemon=True).start()
    return shelf
