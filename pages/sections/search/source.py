"""The recording on show: a shipped one, which all visitors share, or a visitor's own upload."""

from functools import cache, partial

import streamlit as st

from core.cli.invocation import Invocation, how_to_run
from core.search.recording import (
    About,
    parse_recording,
    read_recording,
    shipped_recordings,
)
from core.search.recording.reading import read_about
from core.search.wording.recording import recording_title

from ...shell.uploads import MOST_MEGABYTES, File, Upload
from .settings import UPLOADED_RECORDING
from .unpacked import Packed, Source, unpack

UPLOAD_ROUNDS = 1_500_000
_SHIPPED = {
    name: Packed(name, partial(read_recording, path)) for name, path in shipped_recordings().items()
}


def shipped(name: str) -> Source:
    return unpack(_SHIPPED[name])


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


def _read_upload(files: list[File]) -> tuple[Packed, int]:
    ((name, content),) = files
    read = partial(parse_recording, content, MOST_MEGABYTES, UPLOAD_ROUNDS)
    packed = Packed(f"{name} {hash(content)}", read)
    unpack(packed)  # so that a damaged file is refused now
    return packed, len(content)


UPLOAD = Upload("recording", _read_upload, UPLOADED_RECORDING, panel="Your own")
