"""Where to start, for a visitor who has no log yet."""

import numpy as np
import streamlit as st

from core.logs.starting import KINDS, starts

from ...charts.colours import KEPT, VALIDATION
from ...charts.sweep import show_sweep
from ...shell.controls import choose
from ...shell.layout import picture_and_answer, show_verdict
from .advice import lines_to_paste
from .settings import LIBRARY, START


def starting_patience() -> None:
    choose(st.pills, START, name_of=lambda kind: KINDS[kind].name, required=True)
    start, places = starts()[START.value], picture_and_answer()
    with places.answer:
        show_verdict(start.finding.headline)
        st.markdown(start.finding.detail)
    places.more.caption(start.source)
    panels = [
        ("Training saved", ".0%", KEPT, start.saved),
        ("Loss above the run's lowest", ".1%", VALIDATION, start.given_up),
    ]
    for column, (name, spelling, colour, values) in zip(
        places.picture.columns(2, gap="medium"), panels, strict=True
    ):
        with column:
            patiences = np.array(start.patiences)
            show_sweep(name, spelling, colour, patiences, start.patience, np.array(values))
    lines = start.lines(LIBRARY.value)
    lines_to_paste(lines, lines.note)
