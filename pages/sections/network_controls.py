"""The network page's controls. Each one's key is its name in the address."""

from typing import Any

import streamlit as st

from core.network.lesson import NOISY, STORY_SEED
from core.network.settings import LIMITS, MOST_PATIENCE, RECIPES, WATCHED, Rule, Settings
from core.sentences import counted

from ..shell.address import linked
from ..shell.layout import control_row

_USUAL = Settings()
WHAT_IF_DEFAULTS: dict[str, Any] = {
    "noisy_validation": False,
    "train_size": RECIPES["lesson"].train_size,
    "hidden": _USUAL.hidden,
    "learning_rate": _USUAL.learning_rate,
    "batch_size": _USUAL.batch_size,
    "epochs": _USUAL.epochs,
    "min_delta": 0.0,
    "watch": WATCHED["validation_loss"],
    "keep": "best",
}


def set_controls(**values: Any) -> None:
    """For a button's callback: these values, and the defaults for everything under What if."""
    st.session_state.update(WHAT_IF_DEFAULTS | values)


def controls() -> tuple[Settings, Rule]:
    with control_row("controls"):
        labels = st.container(width="content")
        patience = st.slider(
            "Patience (epochs to wait)", 1, MOST_PATIENCE, Rule.patience, **linked("patience")
        )
        seed = st.number_input(
            "Seed",
            *LIMITS["seed"],
            STORY_SEED,
            help=f"Picks the images, the wrong labels and the starting weights. Seed {STORY_SEED} "
            "was chosen because it shows the lesson clearly. Try others.",
            width=140,
            **linked("seed"),
        )
        with st.popover("What if"):
            settings, rule = _what_if(seed, patience)
        if changed := sum(st.session_state[k] != v for k, v in WHAT_IF_DEFAULTS.items()):
            st.button(f"Undo {counted(changed, 'change')}", on_click=set_controls)

    # The noise slider owns the address; this switch is a shortcut to two of its values.
    st.session_state.labels = "Noisy" if settings.noise else "Clean"
    labels.segmented_control(
        "Training labels",
        ["Clean", "Noisy"],
        required=True,
        key="labels",
        on_change=lambda: st.session_state.update(
            noise=NOISY * (st.session_state.labels == "Noisy")
        ),
    )
    return settings, rule


def _what_if(seed: int, patience: int) -> tuple[Settings, Rule]:
    def slider(label: str, key: str) -> int:
        low, high = LIMITS[key]
        return st.slider(label, low, high, int(WHAT_IF_DEFAULTS.get(key, 0)), **linked(key))

    def number(label: str, key: str, low: float, high: float, step: float) -> float:
        default = float(WHAT_IF_DEFAULTS[key])
        return st.number_input(label, low, high, default, step, "%g", **linked(key))

    data, network, stopping = st.container(width=720).columns(3, gap="medium")
    with data:
        noise = slider("Labels redrawn (%)", "noise")
        noisy_validation = st.toggle("In validation too", **linked("noisy_validation"))
        train_size = slider("Training images", "train_size")
        epochs = slider("Epochs", "epochs")
    with network:
        hidden = slider("Hidden units", "hidden")
        rate = number("Learning rate", "learning_rate", *LIMITS["learning_rate"], 0.01)
        batch_size = st.number_input(
            "Batch size",
            *LIMITS["batch_size"],
            _USUAL.batch_size,
            4,
            **linked("batch_size"),
        )
    with stopping:
        watched = st.radio("Watch", list(WATCHED.values()), **linked("watch"))
        min_delta = number("Smallest gain that counts (min_delta)", "min_delta", 0.0, 1.0, 0.005)
        keep = st.radio("Weights to keep", ["best", "last"], horizontal=True, **linked("keep"))

    watch = next(key for key, name in WATCHED.items() if name == watched)
    settings = Settings(
        seed, noise, "lesson", noisy_validation, train_size, hidden, rate, batch_size, epochs
    )
    return settings, Rule(patience, min_delta, watch, keep == "best")
