"""Your run: the stopping rule on the visitor's own training log."""

import streamlit as st

from core.logs.choosing import usable
from pages.sections.log_advice import advice, chart, every_patience, lines_to_paste, rule_controls
from pages.sections.log_source import choose_curve, read_source, why_no_curve
from pages.shell.router import serve
from pages.shell.text import heading


def render() -> None:
    heading(
        "What patience should your training use?",
        "Drop in the log that your framework wrote. It stays in this visit's memory. "
        "Until then, the example is a run of the lab's own network.",
    )
    log = read_source()
    row = st.container(horizontal=True, vertical_alignment="bottom", gap="medium", key="controls")
    with row:
        series = choose_curve(log)
    if series is None:
        st.info(why_no_curve(log))
        return
    usable(series)
    with row:
        trial = rule_controls(log, series)
    left, right = st.container(key="stage").columns([3, 2], gap="medium")
    with left:
        chart(trial)
    with right:
        advice(trial, log)
    every_patience(trial)
    lines_to_paste(trial)


if __name__ == "__main__":
    serve(render)
