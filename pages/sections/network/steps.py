"""Where the visitor is: on a step of the guided path, or in the free lab. And the ways between."""

import streamlit as st

from core.network.path import SEEDS_ON_THE_PATH, STEPS, Step

from ...shell.address import Changes, assume, go
from ...shell.controls import reset
from ...shell.router import next_page
from .settings import ANSWER, CURES, EXERCISE, LAB, NOISE, OF_THE_LAB, PATIENCE, SEED, SEEDS, STEP

_EXERCISES = {step.exercise: number for number, step in enumerate(STEPS, 1) if step.exercise}


def _set_up(step: Step) -> Changes:
    """All but the seed, so that a link can set an exercise on any run."""
    usual = {setting: setting.default for setting in OF_THE_LAB if setting is not SEED}
    return usual | {
        NOISE: step.noise,
        PATIENCE: step.patience,
        SEEDS: SEEDS_ON_THE_PATH if step.topic == "fluke" else None,
        CURES: step.topic == "cures",
    }


def step_in_force() -> Step | None:
    """None in the lab, where a link leads if it has settings that are not its step's own."""
    if EXERCISE.is_set:
        assume({STEP: _EXERCISES[EXERCISE.value], EXERCISE: None, ANSWER: ANSWER.value})
    if LAB.value or (not STEP.is_set and any(setting.is_named for setting in OF_THE_LAB)):
        return None
    step: Step = STEPS[_number() - 1]
    wanted = _set_up(step)
    if any(setting.is_named and setting.value != value for setting, value in wanted.items()):
        return None
    assume({STEP: _number(), **wanted})
    return step


def _number() -> int:
    return int(STEP.value or 1)


def _answers() -> dict[tuple[int, int], int]:
    """This visit's, by step and seed."""
    answers: dict[tuple[int, int], int] = st.session_state.setdefault("answers", {})
    return answers


def _at_step(number: int, seed: int) -> Changes:
    """A step's address is its number. Its settings follow from that."""
    answer = _answers().get((number, seed))
    return dict.fromkeys(OF_THE_LAB) | {LAB: None, STEP: number, SEED: seed, ANSWER: answer}


def answer_with(place: int) -> None:
    _answers()[_number(), SEED.value] = place
    go(_at_step(_number(), SEED.value))


def position(step: Step) -> str:
    return " · ".join(filter(None, [f"Step {_number()} of {len(STEPS)}", step.exercise]))


def back_and_next(is_asking: bool) -> None:
    number = _number()
    with st.container(horizontal=True, vertical_alignment="center", key="back_and_next"):
        if number > 1:
            st.button("Back", on_click=go, args=(_at_step(number - 1, SEED.value),))
        if number < len(STEPS):
            following = _at_step(number + 1, SEED.value)
            st.button(
                "Next", type="secondary" if is_asking else "primary", on_click=go, args=(following,)
            )
        else:
            next_page()
        st.button("Explore on your own", type="tertiary", on_click=go, args=({LAB: True},))


def way_back() -> None:
    label = f"Return to step {STEP.value}" if STEP.is_set else "Take the guided path"
    changes = _at_step(_number(), SEED.default)
    st.button(label, icon=":material/arrow_back:", on_click=reset, args=(changes,))
