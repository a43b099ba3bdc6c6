"""The exercises ask first: while one is open, all that would answer it waits."""

from typing import Any

import streamlit as st

from core.network.exercises import EXERCISES, Exercise
from core.network.run import Run
from core.network.settings import Settings
from core.stopping import Rule

from ...shell.address import Setting, choice, go
from .controls import NOISE, PATIENCE, WHAT_IFS, View

_BY_NAME = {f"Exercise {number}": own for number, own in enumerate(EXERCISES, start=1)}
_EXERCISE = choice("exercise", None, list(_BY_NAME))


def _answers() -> dict[tuple[str, int], str]:
    answers: dict[tuple[str, int], str] = st.session_state.setdefault("answers", {})
    return answers


def open_question(view: View) -> bool:
    return bool(_EXERCISE.value) and (_EXERCISE.value, view.settings.seed) not in _answers()


def _set_up(name: str | None) -> None:
    changes: dict[Setting[Any], Any] = {_EXERCISE: name}
    if name:
        changes |= {NOISE: _BY_NAME[name].noise, PATIENCE: _BY_NAME[name].patience}
        changes |= dict.fromkeys(WHAT_IFS)
    go(changes)


def exercises(run: Run, view: View) -> None:
    tied = _EXERCISE.widget()
    tied["on_change"] = lambda: _set_up(st.session_state.exercise)
    with st.container(
        horizontal=True, vertical_alignment="center", gap="xsmall", key="things_to_do"
    ):
        st.page_link("pages/play.py", label="You be the rule", icon=":material/sports_esports:")
        st.segmented_control(
            "Exercise",
            list(_BY_NAME),
            format_func=lambda name: name if name.endswith("1") else name[-1],
            label_visibility="collapsed",
            **tied,
        )
    with st.container():
        if name := _EXERCISE.value:
            with st.container(border=True):
                _ask(name, _BY_NAME[name], run, view)


def _ask(name: str, exercise: Exercise, run: Run, view: View) -> None:
    key = name, view.settings.seed
    if view != View(Settings(view.settings.seed, exercise.noise), Rule(exercise.patience)):
        st.markdown(f"{name} needs its own settings.")
        st.button("Set it up", type="primary", on_click=_set_up, args=(name,))
        return
    quiz = exercise.quiz(run)
    if (given := _answers().get(key)) is None:
        st.container(key="question").markdown(exercise.question)
        for option in quiz.options:
            st.button(option, width="stretch", on_click=_answers().update, args=({key: option},))
    elif given == quiz.right:
        st.markdown(f":material/check_circle: **Right: {quiz.right.lower()}.** {quiz.explanation}")
    else:
        st.markdown(
            f":material/cancel: **Not quite: {quiz.right.lower()}.** You said: {given.lower()}. "
            f"{quiz.explanation}"
        )
