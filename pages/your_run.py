"""Your run: the stopping rule on the visitor's own training log."""

import streamlit as st

from core.logs.choosing import usable
from pages.sections.log_advice import (
    FIRST_PATIENCE,
    advice,
    cautions_and_marks,
    chart,
    every_patience,
    lines_to_paste,
    rule_controls,
)
from pages.sections.log_source import choose_curve, read_source, why_no_curve
from pages.shell.address import keep_apart
from pages.shell.layout import control_row, heading, stage
from pages.shell.router import serve


def render() -> None:
    keep_apart("your_run", patience=FIRST_PATIENCE, min_delta=0.0)
    heading(
        "What patience should your training use?",
        "Drop in the log that your framework wrote. It stays in this visit's memory. "
        "Until then, the example is a run of the lab's own network.",
    )
    log = read_source()
    row = control_row("controls")
    with row:
        series = choose_curve(log)
    if series is None:
        st.info(why_no_curve(log))
        return
    usable(series)
    with row:
        trial = rule_controls(log, series)
    places = stage()
    with places.picture:
        chart(trial)
    with places.answer:
        advice(trial, log)
    with places.more:
        cautions_and_marks(trial)
    every_patience(trial)
    lines_to_paste(trial)


if __name__ == "__main__":
    serve(render)
