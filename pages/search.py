"""Boosting search: recorded searches replayed three ways. Nothing is trained here."""

import streamlit as st

from pages.sections.search_details import details
from pages.sections.search_race import controls, race, results
from pages.shell.router import serve
from pages.shell.text import heading


def render() -> None:
    heading(
        "Tune the number of trees, or stop early?",
        "Gradient boosting adds small decision trees one round at a time, each correcting the ones "
        "before. Too many overfit, so a search for settings must either **tune** their number or "
        "**stop** each trial early, and it can also **prune** trials that trail the others.",
    )
    view = controls()
    left, right = st.container(key="stage").columns([3, 2], gap="medium")
    with left:
        race(view)
    with right:
        results(view)
    details(view)


if __name__ == "__main__":
    serve(render)
