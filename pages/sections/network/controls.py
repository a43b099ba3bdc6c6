"""The Learn page's settings, and the controls that set them."""

from dataclasses import dataclass
from typing import Any

import streamlit as st

from core.network.findings import NOISY, STORY_SEED
from core.network.settings import LIMITS, MOST_PATIENCE, Settings, Watch
from core.network.wording import WATCHED
from core.stopping import Rule

from ...shell.address import Setting, choice, go, number, switch
from ...shell.layout import control_row, unfold_button


def _training(name: str, default: float) -> Setting[Any]:
    return number(name, default, *LIMITS[name])


_USUAL = Settings()
NOISE, SEED = _training("noise", 0), _training("seed", STORY_SEED)
PATIENCE = number("patience", Rule.patience, 1, MOST_PATIENCE)
NOISY_VALIDATION = switch("noisy_validation")
TRAIN_SIZE = _training("train_size", _USUAL.training_images)
HIDDEN = _training("hidden", _USUAL.hidden)
LEARNING_RATE = _training("learning_rate", _USUAL.learning_rate)
BATCH_SIZE = _training("batch_size", _USUAL.batch_size)
EPOCHS = _training("epochs", _USUAL.epochs)
MIN_DELTA = number("min_delta", 0.0, 0.0, 1.0)
WATCH = choice("watch", WATCHED["validation_loss"], list(WATCHED.values()))
KEEP = choice("keep", "best", ["best", "last"])
WHAT_IFS: list[Setting[Any]] = [
    NOISY_VALIDATION,
    TRAIN_SIZE,
    HIDDEN,
    LEARNING_RATE,
    BATCH_SIZE,
    EPOCHS,
]
WHAT_IFS += [MIN_DELTA, WATCH, KEEP]


@dataclass(frozen=True)
class View:
    settings: Settings
    rule: Rule
    watch: Watch = "validation_loss"


def controls() -> View:
    changed = sum(own.value != own.default for own in WHAT_IFS)
    with control_row("controls"):
        # The noise slider under What if owns the address; this is a shortcut to two of its values.
        st.session_state.labels = "Noisy" if NOISE.value else "Clean"
        st.segmented_control(
            "Training labels",
            ["Clean", "Noisy"],
            required=True,
            key="labels",
            on_change=lambda: go({NOISE: NOISY if st.session_state.labels == "Noisy" else 0}),
        )
        st.slider("Patience (epochs to wait)", 1, MOST_PATIENCE, **PATIENCE.widget())
        st.number_input(
            "Seed",
            *LIMITS["seed"],
            help=f"Picks the images, the wrong labels and the starting weights. Seed {STORY_SEED} "
            "was chosen because it shows the lesson clearly. Try others.",
            width=140,
            **SEED.widget(),
        )
        is_open = unfold_button(f"What if ({changed})" if changed else "What if", "what_if", 130)
    # Above the results and in the flow, so that it covers nothing and nothing moves it.
    with st.container():
        if is_open:
            _what_if(changed)

    settings = Settings(
        SEED.value,
        NOISE.value,
        noisy_validation=NOISY_VALIDATION.value,
        train_size=None if TRAIN_SIZE.value == TRAIN_SIZE.default else TRAIN_SIZE.value,
        hidden=HIDDEN.value,
        learning_rate=LEARNING_RATE.value,
        batch_size=BATCH_SIZE.value,
        epochs=EPOCHS.value,
    )
    watch = next(key for key, name in WATCHED.items() if name == WATCH.value)
    return View(
        settings, Rule(PATIENCE.value, MIN_DELTA.value, keep_best=KEEP.value == "best"), watch
    )


def _what_if(changed: int) -> None:
    with st.container(key="what_if_panel", border=True):
        sliders = {
            "Labels redrawn (%)": NOISE,
            "Training images": TRAIN_SIZE,
            "Hidden units": HIDDEN,
            "Epochs": EPOCHS,
        }
        for label, setting in sliders.items():
            st.slider(label, *LIMITS[setting.name], **setting.widget())
        st.toggle("Noisy validation labels", **NOISY_VALIDATION.widget())
        st.number_input(
            "Learning rate",
            *LIMITS["learning_rate"],
            step=0.01,
            format="%g",
            **LEARNING_RATE.widget(),
        )
        st.number_input("Batch size", *LIMITS["batch_size"], step=4, **BATCH_SIZE.widget())
        st.number_input(
            "Least gain (min_delta)", 0.0, 1.0, step=0.005, format="%g", **MIN_DELTA.widget()
        )
        st.selectbox("Watch", list(WATCHED.values()), **WATCH.widget())
        st.segmented_control("Weights to keep", ["best", "last"], required=True, **KEEP.widget())
        st.button("Undo all", disabled=not changed, on_click=go, args=(dict.fromkeys(WHAT_IFS),))
