"""The log on show: the visitor's own, or until then a run of the lab's network."""

from dataclasses import dataclass, replace
from functools import lru_cache

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.files.text import MEGABYTE
from core.logs.reading import MOST_MEGABYTES, parse_log, parse_logs
from core.logs.series import Series, bytes_held
from core.network.export import run_csv
from core.network.findings import NOISY, STORY_SEED
from core.network.run import Run
from core.network.settings import Settings
from core.stopping import Rule

from ...shell.uploads import File, Upload
from ...shell.work import finished_run
from .settings import UPLOADED_LOG

MOST_PASTED = 2_000_000  # letters


@dataclass(frozen=True)
class Log:
    series: list[Series]
    is_example: bool = False


def _read(files: list[File]) -> tuple[Log, int]:
    series = parse_logs(files)
    return Log(series), bytes_held(series)


_UPLOAD = Upload("log", _read, UPLOADED_LOG, large_from=2 * MEGABYTE)


@lru_cache(maxsize=1)
def _example(run: Run) -> Log:
    saved = parse_log(run_csv(run, Rule()).encode())
    return Log([replace(series, saved_rule=None) for series in saved], is_example=True)


def _take_pasted() -> None:
    """Text that cannot be read stays in its box, to be mended."""
    pasted = st.session_state.pasted
    if pasted.strip() and _UPLOAD.keep(
        "the pasted text", lambda: [("", pasted.encode(errors="replace"))]
    ):
        st.session_state.pasted = ""


def read_source(status: DeltaGenerator) -> Log:
    upload, paste = st.columns([3, 2], gap="medium")
    with upload:
        _UPLOAD.uploader(
            "Upload a table, console output, notebook or TensorBoard file, or one for each run "
            f"({MOST_MEGABYTES} MB in all)",
            accept_multiple_files=True,
        )
    paste.text_area(
        "Or paste it",
        height=68,
        placeholder="A column of numbers will do",
        key="pasted",
        max_chars=MOST_PASTED,
        on_change=_take_pasted,
    )
    with st.container():
        _UPLOAD.show_status(instead="the example")
    held = _UPLOAD.on_show()
    return held.value if held else _example(finished_run(Settings(STORY_SEED, NOISY), status))


def close_button() -> None:
    if held := _UPLOAD.on_show():
        _UPLOAD.close_button(held)
