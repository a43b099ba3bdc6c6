"""Where to start, for a visitor who has no log yet."""

import numpy as np
import streamlit as st

from core.logs.recommendation import TradeOff
from core.logs.starting import KINDS, starts

from ...shell.controls import choose
from ...shell.layout import picture_and_answer, show_verdict
from .advice import lines_to_paste, saved_beside_given_up
from .settings import LIBRARY, START


def starting_patience() -> None:
    choose(st.pills, START, name_of=lambda kind: KINDS[kind].name, required=True)
    start, places = starts()[START.value], picture_and_answer()
    with places.answer:
        show_verdict(start.finding.headline)
        st.markdown(start.finding.detail)
    places.more.caption(start.source)
    trade = TradeOff(np.array(start.patiences), np.array(start.saved), np.array(start.given_up))
    with places.picture:
        saved_beside_given_up(trade, start.patience, "Loss above the run's lowest", ".1%")
    lines = start.lines(LIBRARY.value)
    lines_to_paste(lines, lines.note)
