"""The exercises ask first: while one is open, all that would answer it waits."""

import streamlit as st

from core.network.run import Run

from ...shell.address import Changes, assume, go
from ...shell.controls import choose
from ...shell.layout import show_finding
from .settings import ANSWER, EXERCISE, EXERCISE_NAMES, NOISE, PATIENCE, WHAT_IFS


def _set_up(name: str | None) -> Changes:
    if name is None:
        return {EXERCISE: None}
    exercise = EXERCISE_NAMES[name]
    usual = {setting: setting.default for setting in WHAT_IFS}
    return usual | {EXERCISE: name, NOISE: exercise.noise, PATIENCE: exercise.patience}


def settle_exercise() -> None:
    """A link that names only an exercise opens it. One with other settings shows those instead."""
    wanted = _set_up(EXERCISE.value)
    if not any(setting.is_set for setting in wanted if setting is not EXERCISE):
        assume(wanted)
    elif any(setting.value != value for setting, value in wanted.items()):
        assume({EXERCISE: None})


def is_asking() -> bool:
    return EXERCISE.is_set and not ANSWER.is_set


def exercises(run: Run) -> None:
    with st.container(
        horizontal=True, vertical_alignment="center", gap="xsmall", key="things_to_do"
    ):
        st.page_link("pages/play.py", label="You be the rule", icon=":material/sports_esports:")
        choose(
            st.segmented_control,
            EXERCISE,
            name_of=lambda name: name if name.endswith("1") else name[-1],
            changes=_set_up,
            label_visibility="collapsed",
        )
    with st.container():
        if EXERCISE.is_set:
            with st.container(border=True):
                _ask(run)


def _ask(run: Run) -> None:
    exercise = EXERCISE_NAMES[EXERCISE.value]
    quiz = exercise.quiz(run)
    if answer := dict(enumerate(quiz.options, start=1)).get(ANSWER.value):
        icon = ":material/check_circle:" if answer == quiz.right else ":material/cancel:"
        show_finding(quiz.reply_to(answer), icon)
        return
    st.container(key="question").markdown(exercise.question)
    for place, option in enumerate(quiz.options, start=1):
        st.button(option, width="stretch", on_click=go, args=({ANSWER: place},))
