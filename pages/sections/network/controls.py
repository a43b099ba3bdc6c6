"""The Learn page's row of controls, and its What if panel."""

import streamlit as st

from core.network import wording as say
from core.network.findings import NOISY

from ...shell.address import Changes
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
from .settings import NOISE, WHAT_IFS


def controls() -> None:
    changed = {setting: setting.value for setting in WHAT_IFS if setting.is_set}
    undone = dict.fromkeys(changed)
    if NOISE.value not in (0, NOISY):  # more than "Clean" or "Noisy" can say
        changed, undone = {NOISE: NOISE.value} | changed, {NOISE: NOISY} | undone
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
        number_input(settings.SEED, help=say.WHAT_A_SEED_IS, width=140)
        is_open = panel_button("What if", changed, width=130)
    # Above the results and in the flow, so that it covers nothing and nothing moves it.
    with st.container():
        if is_open:
            _what_if(undone)
        else:
            show_folded("What if", changed)


def _what_if(undone: Changes) -> None:
    with st.container(key="what_if_panel", border=True):
        for setting in NOISE, settings.TRAIN_SIZE, settings.HIDDEN, settings.EPOCHS:
            slider(setting)
        toggle(settings.NOISY_VALIDATION)
        number_input(settings.LEARNING_RATE, step=0.01, format="%g")
        number_input(settings.BATCH_SIZE, step=4)
        number_input(settings.MIN_DELTA, step=0.005, format="%g")
        choose(st.selectbox, settings.WATCH)
        choose(st.segmented_control, settings.KEEP, required=True)
        st.button("Undo all", disabled=not undone, on_click=reset, args=(undone,))
