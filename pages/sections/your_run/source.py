"""The log on show: the visitor's own, or until then a run of the lab's network."""

from dataclasses import dataclass
from functools import lru_cache

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.errors import InputError
from core.files.text import MEGABYTE
from core.logs import wording as say
from core.logs.adding import with_earlier_runs
from core.logs.examples import EXAMPLES, Example, printed_log
from core.logs.reading import MOST_MEGABYTES, parse_log, parse_logs
from core.logs.series import Series, bytes_held
from core.network.run import Run

from ...shell.controls import choose
from ...shell.text import plain
from ...shell.uploads import File, Upload
from ...shell.work import finished_run
from .settings import EXAMPLE, NO_LOG, UPLOADED_LOG

MOST_PASTED = 2_000_000  # characters


@dataclass(frozen=True)
class Log:
    series: list[Series]
    name: str = ""  # of its first file; a paste has none
    example: Example | None = None
    alone: Log | None = None  # the latest upload, if it was added to earlier ones


def _read(files: list[File]) -> tuple[Log, int]:
    log, held = Log(parse_logs(files), files[0][0]), _UPLOAD.on_show()
    if held and held.value.name and log.name:
        earlier = held.value
        if runs := with_earlier_runs(log.series, log.name, earlier.series, earlier.name):
            log = Log(runs, log.name, alone=log)
    return log, bytes_held(log.series)


_UPLOAD: Upload[Log] = Upload("log", _read, UPLOADED_LOG, large_from=2 * MEGABYTE)


@lru_cache(maxsize=len(EXAMPLES))
def _example(example: Example, run: Run) -> Log:
    return Log(parse_log(printed_log(example, run).encode()), example=example)


def _take_pasted() -> None:
    """Text that cannot be read stays in its box, to be mended, unless it is too long to."""
    pasted = st.session_state.pasted
    is_too_long = len(pasted) > MOST_PASTED

    def files() -> list[File]:
        if is_too_long:
            raise InputError(
                f"It has {len(pasted):,} characters, and the limit is {MOST_PASTED:,}. "
                "Upload it as a file instead."
            )
        return [("", pasted.encode(errors="replace"))]

    if pasted.strip() and (_UPLOAD.keep("the pasted text", files) or is_too_long):
        st.session_state.pasted = ""


def read_source(status: DeltaGenerator) -> Log | None:
    """None if the visitor has no log yet, and asks where to start."""
    upload, paste = st.columns([3, 2], gap="medium")
    with upload:
        _UPLOAD.uploader(
            "Upload a table, console output, notebook or TensorBoard file, or one for each run "
            f"({MOST_MEGABYTES} MB in all)",
            accept_multiple_files=True,
        )
    with paste.container(horizontal=True, vertical_alignment="bottom"):
        st.text_area(
            "Or paste it",
            height=68,
            placeholder=f"A column of numbers will do. Up to {MOST_PASTED:,} characters.",
            key="pasted",
            on_change=_take_pasted,
        )
        st.button("Read", on_click=_take_pasted)
    held = _UPLOAD.on_show()
    with st.container():
        _UPLOAD.show_status(instead="the example")
        if held:
            _offer_the_latest_alone(held.value, held.name)
        else:
            with st.container(key="examples"):
                choose(st.pills, EXAMPLE, name_of=_pill, required=True, wrap=False)
    if held:
        return held.value
    if EXAMPLE.value == NO_LOG:
        return None
    example = EXAMPLES[EXAMPLE.value]
    return _example(example, finished_run(example.settings, status))


def _pill(option: str) -> str:
    return option if option == NO_LOG else f"Example: {option.lower()}"


def _offer_the_latest_alone(log: Log, name: str) -> None:
    if log.alone is None:
        return

    def forget_the_others() -> None:
        held = _UPLOAD.on_show()
        if held and (alone := held.value.alone):
            _UPLOAD.hold(held.name, alone, bytes_held(alone.series))

    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(plain(say.added_to_earlier_runs(name)), width="content")
        st.button("Forget the earlier runs", on_click=forget_the_others)


def close_button() -> None:
    if held := _UPLOAD.on_show():
        _UPLOAD.close_button(held)
