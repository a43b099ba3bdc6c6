"""The Learn page's row of controls, and its What if panel."""

import streamlit as st

from core.network.findings import NOISY
from core.network.wording.cures import WHAT_DROPOUT_IS, WHAT_WEIGHT_DECAY_IS
from core.network.wording.run import WHAT_A_SEED_IS

from ...shell.controls import (
    choose,
    control_row,
    number_input,
    panel_button,
    reset,
    show_folded,
    slider,
    toggle,
)
from . import settings
from .settings import LAB, NOISE, WHAT_IFS

_NOISE_BEFORE = "noise before What if"  # Clean or Noisy, which Undo all returns to


def controls(is_on_the_path: bool) -> None:
    changed = {setting: setting.value for setting in WHAT_IFS if setting.is_set}
    if NOISE.value not in (0, NOISY):  # more than "Clean" or "Noisy" can say
        changed = {NOISE: NOISE.value} | changed
    with control_row("controls"):
        choose(
            st.segmented_control,
            NOISE,
            label="Training labels",
            options=[0, NOISE.value or NOISY],
            name_of=lambda noise: "Noisy" if noise else "Clean",
            required=True,
        )
        slider(settings.PATIENCE)
        number_input(settings.SEED, help=WHAT_A_SEED_IS, width=140)
        is_open = panel_button("What if", changed, 130, {LAB: True} if is_on_the_path else None)
    # Above the results and in the flow, so that it covers nothing and nothing moves it.
    with st.container():
        if is_open:
            _what_if()
        else:
            st.session_state[_NOISE_BEFORE] = NOISY if NOISE.value else 0
            show_folded("What if", changed)


def _what_if() -> None:
    sizes = settings.TRAIN_SIZE, settings.VALIDATION_SIZE, settings.HIDDEN, settings.EPOCHS
    with st.container(key="what_if_panel", border=True):
        for setting in NOISE, *sizes:
            slider(setting)
        number_input(settings.LEARNING_RATE, step=0.01, format="%g")
        number_input(settings.BATCH_SIZE, step=4)
        number_input(settings.WEIGHT_DECAY, step=0.005, format="%g", help=WHAT_WEIGHT_DECAY_IS)
        number_input(settings.DROPOUT, step=0.1, format="%g", help=WHAT_DROPOUT_IS)
        toggle(settings.NOISY_VALIDATION)
        number_input(settings.MIN_DELTA, step=0.005, format="%g")
        choose(st.selectbox, settings.WATCH)
        choose(st.segmented_control, settings.KEEP, required=True)
        # Never disabled, since a box may hold a number that it refused and did not send.
        undone = dict.fromkeys(WHAT_IFS) | {NOISE: st.session_state.get(_NOISE_BEFORE)}
        st.button("Undo all", on_click=reset, args=(undone,))
