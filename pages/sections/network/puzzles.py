"""Two questions that the curves raise, answered from the run. A picture is made once it is open."""

import streamlit as st

from core.network.puzzles import higher_training_loss, two_bests
from core.network.run import Run
from core.network.wording import puzzles as say

from ...charts.network.puzzles import show_higher_training_loss, show_two_bests
from ...shell.layout import show_finding


def why_higher(run: Run) -> None:
    with st.expander(say.WHY_HIGHER, key="why_higher", on_change="rerun") as question:
        show_finding(say.why_higher(run, found := higher_training_loss(run)))
        if found and question.open:
            show_higher_training_loss(run, found)


def why_two_bests(run: Run) -> None:
    with st.expander(say.WHY_TWO_BESTS, key="why_two_bests", on_change="rerun") as question:
        show_finding(say.why_two_bests(found := two_bests(run)))
        if found and question.open:
            show_two_bests(run, found)
