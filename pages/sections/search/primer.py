"""The first step: trees are added to a small model, until there are too many."""

import streamlit as st

from core.search import primer as boosting
from core.search.wording import primer as say
from core.stopping import Rule

from ...charts.search.primer import show_primer
from ...shell.controls import choose, control_row, slider
from ...shell.layout import heading, picture_and_answer, show_verdict
from .settings import PRIMER_PATIENCE, PRIMER_RATE
from .steps import next_step


def primer() -> None:
    heading("What is gradient boosting?", say.INTRODUCTION)
    with control_row("controls"):
        choose(st.segmented_control, PRIMER_RATE, name_of=lambda rate: f"{rate:g}", required=True)
        with st.container(width=360):
            slider(PRIMER_PATIENCE)
    run, rule = boosting.primer(PRIMER_RATE.value), Rule(PRIMER_PATIENCE.value)
    places = picture_and_answer()
    with places.picture:
        show_primer(run, rule)
        st.caption(say.HOW_TO_READ_IT)
    with places.answer:
        show_verdict(say.verdict(run, rule))
    with places.more:
        st.markdown(say.too_many_trees(run))
        st.markdown(say.why_the_rate_matters())
        next_step()
