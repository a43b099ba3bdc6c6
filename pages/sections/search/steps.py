"""The way through the page: its steps, and the details that open beneath one."""

from collections.abc import Callable, Mapping

import streamlit as st

from ...shell.address import assume, go
from ...shell.controls import choose
from ...shell.layout import scroll_to
from .settings import BUDGET, PRUNE, SCORE, STEPS, TAB, TRIAL

_QUESTIONS = {
    "Primer": "What is boosting?",
    "Same trials": "Tune or stop?",
    "All recordings": "Does it always pay?",
    "Same CPU": "Which search wins?",
}


def _step() -> str:
    tab = TAB.value or "Same trials"
    return next(step for step, details in STEPS.items() if tab in [step, *details])


def _numbered(step: str) -> str:
    return f"{list(STEPS).index(step) + 1}\\. {_QUESTIONS[step]}"


def choose_step() -> str:
    """An address that names no tab opens where its settings act."""
    if not TAB.is_set and TRIAL.is_set:
        assume({TAB: "One trial"})
    elif not TAB.is_set and any(setting.is_set for setting in (BUDGET, PRUNE, SCORE)):
        assume({TAB: "Same CPU"})
    with st.container(key="steps"):
        choose(
            st.pills,
            TAB,
            _step(),
            options=list(STEPS),
            name_of=_numbered,
            label="Step",
            label_visibility="collapsed",
            required=True,
        )
    return _step()


def next_step() -> None:
    following = list(STEPS)[list(STEPS).index(_step()) + 1]
    st.button(f"Next: {_QUESTIONS[following]}", on_click=go, args=({TAB: following},))


def details(sections: Mapping[str, Callable[[], None]]) -> None:
    """Only the open one is computed."""
    step = _step()
    with st.container(key="details"):
        choose(
            st.pills,
            TAB,
            options=STEPS[step],
            label="Look closer",
            changes=lambda detail: {TAB: detail or step},
        )
    if TAB.value in sections:
        sections[TAB.value]()


def show_what_was_opened() -> None:
    """Or a phone would stay at the foot of the last step, and a link's detail be out of sight."""
    scroll_to("steps" if TAB.value in (None, *STEPS) else "details", occasion=str(TAB.value))
