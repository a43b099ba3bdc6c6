"""A visitor's own file: read once, kept while they browse, and freed when they leave.

An uploader empties when its page is left, so what was read is kept, and never the widget or the
bytes. The address names the upload on show by a random label, which owns its settings.
"""

import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core.errors import InputError
from core.logs.reading import MOST_FILES

from .address import Setting, assume, go
from .memory import collect_garbage, turn_to_read
from .text import plain
from .upload_cache import FULL, UploadCache
from .upload_gate import NO_ROOM, TOO_MUCH, UploadGate
from .visit import Notice, this_visit

MOST_MEGABYTES = 20
type File = tuple[str, bytes]


@dataclass(frozen=True)
class Held[Read]:
    name: str
    label: str  # in the address; it tells this upload from the visitor's others, and opens nothing
    value: Read


@dataclass(frozen=True)
class Upload[Read]:
    kind: str  # "log" or "recording"
    read: Callable[[list[File]], tuple[Read, int]]  # gives its size in bytes too
    setting: Setting  # the label of the one on show
    large_from: int = 0  # bytes; a compressed file of any size can unpack to the limit
    panel: str = ""  # that holds its uploader, and closes once a file is read

    @property
    def _latest(self) -> Held[Read] | None:
        held: Held[Read] | None = _cache().get(_visitor(), self.kind)
        return held

    def on_show(self) -> Held[Read] | None:
        """The upload that the address names. If that is gone, its settings go with it."""
        latest, label = self._latest, self.setting.value
        if latest and latest.label == label:
            return latest
        if label:
            assume({self.setting: None})
            gone = (
                f"That {self.kind} is no longer here. One is kept only until you close it, give "
                "another or reload the page."
            )
            this_visit().notice = Notice(gone, is_error=False)
        return None

    def uploader(self, label: str, **options: Any) -> None:
        _gate()
        key = st.session_state.setdefault(f"{self.kind} uploader", secrets.token_hex(4))
        st.file_uploader(
            label,
            key=key,
            max_upload_size=MOST_MEGABYTES,
            on_change=self._take,
            args=(key,),
            **options,
        )

    def _empty_the_uploader(self) -> None:
        """A new key is a new widget, without the old one's bytes or its complaints."""
        st.session_state.pop(f"{self.kind} uploader", None)

    def _take(self, key: str) -> None:
        """Only the browser knows of a file that was too large. So an uploader of several files is
        not emptied, which would take its complaint away with the files that did arrive."""
        given, taken = st.session_state[key], st.session_state.setdefault("files taken", set())
        takes_several = isinstance(given, list)
        files = [file for file in (given if takes_several else [given]) if file]
        files = [file for file in files if file.file_id not in taken]
        taken.update(file.file_id for file in files)
        try:
            if files:
                self.keep(_name(files), lambda: _contents(files))
        finally:
            self._empty_the_uploader()
            if takes_several:
                st.session_state[f"{self.kind} uploader"] = key
            for file in files:
                if isinstance(file, UploadedFile):
                    file.truncate(0)
                if gate := _gate():
                    gate.release(_session_id(), file.file_id)

    def keep(self, name: str, files: Callable[[], list[File]]) -> bool:
        """If it cannot be read, what was on show stays, and `show_status` says why."""
        self._empty_the_uploader()
        try:
            given = files()
            is_large = sum(len(content) for _, content in given) > self.large_from
            with st.spinner(f"Reading the {self.kind}…"), turn_to_read(is_large):
                value, size = self.read(given)
            self.hold(name, value, size)
        except InputError as error:
            go({})
            this_visit().notice = Notice(f"{name}: {error}", is_error=True)
            return False
        return True

    def hold(self, name: str, value: Read, size: int) -> None:
        held = Held(name, secrets.token_hex(3), value)
        _cache().put(_visitor(), self.kind, held, size)
        this_visit().open_panels.discard(self.panel)
        go({self.setting: held.label})

    def close_button(self, held: Held[Read]) -> None:
        def close() -> None:
            _cache().remove(_visitor(), self.kind)
            self._empty_the_uploader()
            go({self.setting: None})

        st.button(f"Close {_short(held.name)}", icon=":material/close:", on_click=close)

    def show_status(self, instead: str) -> None:
        """What went wrong, if anything. `instead` names what is on show without an upload."""
        held, latest, notice = self.on_show(), self._latest, this_visit().notice
        if notice and notice.is_error:
            showing = plain(held.name if held else instead)
            st.error(f"{plain(notice.text)}\n\nStill showing {showing}.", icon=":material/error:")
        elif notice:
            st.warning(f"{notice.text} This is {plain(instead)}.", icon=":material/history:")
        if latest and not held:  # as after Back
            label = f"Return to {_short(latest.name)}"
            st.button(label, on_click=go, args=({self.setting: latest.label},))


def _short(name: str) -> str:
    return plain(name if len(name) <= 24 else f"…{name[-22:]}")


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
    return f"{_session_id()}/{st.session_state.setdefault('upload token', secrets.token_hex(8))}"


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
def _cache() -> UploadCache:
    cache, gate = UploadCache(_is_here), _gate()

    def keep_tidy() -> None:  # Streamlit itself frees a session only when a later visitor arrives
        while True:
            time.sleep(10)
            cache.tidy()
            if gate:
                gate.tidy()
            collect_garbage()

    threading.Thread(target=keep_tidy, name="tidy uploads", daemon=True).start()
    return cache
