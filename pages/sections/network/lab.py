"""The verdict beside the chart, and the explanations."""

import streamlit as st

from core.network import wording as say
from core.network.export import run_csv, run_file_name
from core.network.findings import STORY_SEED
from core.network.run import Run

from ...shell.controls import choose
from ...shell.layout import download, show_finding, show_verdict
from .settings import GUESS, View


def results(run: Run, view: View) -> None:
    show_verdict(say.verdict(run, view.rule, view.watch))
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        for name, value, note in say.figures(run, run.result(view.rule, view.watch)):
            st.metric(name, value, note, "off", delta_arrow="off", width="content")


def explanations(run: Run, view: View) -> None:
    with st.expander("The idea, and why it works"):
        st.markdown(say.THE_IDEA)
        st.caption(say.method(run))
    with st.expander("True or false: longer is always better"):
        choose(st.radio, GUESS, horizontal=True)
        if GUESS.is_set:
            show_finding(say.true_or_false(GUESS.value, run))
    download(
        "This run (CSV)",
        lambda: run_csv(run, view.rule, view.watch),
        run_file_name(run.settings, view.rule, view.watch),
    )
    if run.seed == STORY_SEED:
        st.caption(f"{say.ABOUT_THE_STORY_SEED} [Is it a fluke?](#fluke)")
