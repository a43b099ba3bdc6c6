"""The log on show, and the curve chosen from it. A visitor's log lives only in their session."""

from dataclasses import dataclass
from functools import lru_cache

import streamlit as st

from core.logs.choosing import likeliest, offered
from core.logs.reading import MOST_MEGABYTES, parse_log, parse_logs
from core.logs.series import Series
from core.network.export import run_csv
from core.network.lesson import NOISY, STORY_SEED
from core.network.settings import Rule, Settings

from ..shell.work import growing_run, turn


@dataclass(frozen=True)
class Log:
    identity: str  # part of each widget's key, so that a new log starts from its own defaults
    series: list[Series]
    is_example: bool = False


@lru_cache(maxsize=1)
def _example(text: str) -> Log:
    return Log("example", parse_log(text.encode()), is_example=True)


def read_source() -> Log:
    upload, paste = st.columns([3, 2], gap="medium")
    files = upload.file_uploader(
        "Upload a log (CSV, TSV or JSON), or one for each run",
        accept_multiple_files=True,
        max_upload_size=MOST_MEGABYTES,
    )
    pasted = paste.text_area(
        "Or paste it",
        height=68,
        placeholder="A column of numbers will do",
        key="pasted",
        disabled=bool(files),
    )
    status = st.empty()
    if not files and not pasted.strip():
        st.session_state.pop("own_log", None)
        *_, run = growing_run(Settings(STORY_SEED, NOISY), status)
        return _example(run_csv(run, Rule()))

    identity = " ".join(file.file_id for file in files) or str(hash(pasted))
    held: Log | None = st.session_state.get("own_log")
    if held is None or held.identity != identity:
        st.session_state.pop("own_log", None)
        contents = [(file.name, file.getvalue()) for file in files] or [("", pasted.encode())]
        with turn(status):
            st.session_state.own_log = held = Log(identity, parse_logs(contents))
    return held


def choose_curve(log: Log) -> Series | None:
    by_name = {series.name: series for series in offered(log.series)}
    candidates = likeliest(log.series)
    # The same curve of several runs is no dilemma: show the first, and advise across them all.
    settled = len(candidates) == len({series.run for series in candidates}) > 0
    by_name |= {series.name: series for series in candidates}
    default = list(by_name).index(candidates[0].name) if settled else None
    name = st.selectbox(
        "Curve to watch",
        list(by_name),
        default,
        placeholder="Choose a curve",
        width=300,
        key=f"curve {log.identity}",
    )
    return None if name is None else by_name[name]


def why_no_curve(log: Log) -> str:
    if count := len(likeliest(log.series)):
        return f"{count} curves are equally likely to be the one you stop on. Choose one above."
    return (
        "This log has no validation curve, and a training curve cannot show when to stop. "
        "You can still choose one above."
    )
