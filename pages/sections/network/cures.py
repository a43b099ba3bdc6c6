"""Early stopping beside weight decay, dropout and more data."""

import streamlit as st

from core.network.cures import compare_cures, seeds_to_compare, without_cures
from core.network.wording import cures as say

from ...charts.network.cures import show_cures
from ...shell.controls import toggle
from ...shell.layout import Layout, show_finding, show_table
from ...shell.work import trained_cures
from .settings import CURES, View


def other_cures(view: View) -> None:
    st.header("Is stopping the only cure?", anchor="cures")
    toggle(CURES)
    with st.container():
        if CURES.value:
            picture, words = st.columns([3, 2], gap="large")
            compare_with_stopping(view, Layout(words, picture, words))


def compare_with_stopping(view: View, places: Layout) -> None:
    plain, patience = without_cures(view.settings), view.rule.patience
    if not seeds_to_compare(plain):
        places.picture.info(say.TOO_SLOW)
        return
    with places.picture:
        cures = compare_cures(plain, trained_cures(plain), patience)
        show_cures(cures)
    with places.answer:
        show_finding(say.against_stopping(cures))
    with places.more.expander("How they were compared"):
        st.markdown(say.how_they_were_compared(cures, plain, patience))
        show_table(say.chosen_strengths(cures), "The strength that validation chose for each cure.")
