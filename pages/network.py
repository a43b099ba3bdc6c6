"""Learn: a small network trains on noisy digits, and the visitor decides when it stops."""

import streamlit as st

from pages.charts.network import show_run
from pages.sections.network_controls import controls
from pages.sections.network_lesson import exercises, explanations, results
from pages.sections.network_study import fluke, which_patience
from pages.shell.router import serve
from pages.shell.text import heading
from pages.shell.work import growing_run


def render() -> None:
    heading(
        "When should training stop?",
        "A small network learns handwritten digits. **Early stopping** ends the training once it "
        "stops improving on images it has not trained on.",
    )
    settings, rule = controls()
    left, right = st.container(key="stage").columns([2, 1], gap="medium")
    player, side = left.empty(), right.container()
    status = left.empty()
    for run in growing_run(settings, status):
        show_run(run, rule, player)
        if run.epochs_done < settings.epochs:
            status.progress(run.epochs_done / settings.epochs, f"Training: epoch {run.epochs_done}")
    status.empty()
    with side:
        results(run, rule)
        exercises(run, rule)
        explanations(run, rule)
    which_patience(run, fluke(settings, rule), rule)


if __name__ == "__main__":
    serve(render)
