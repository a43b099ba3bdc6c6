"""The second step: the same trials, with a tuned tree count and with early stopping."""

import streamlit as st

from core.search.same_trials import run_same_trials
from core.search.wording import recording as about_recording
from core.search.wording import same_trials as say

from ...charts.search.piles import show_piles
from ...shell.layout import heading, picture_and_answer, show_table, show_verdict
from .controls import controls, show_source, view_in_force
from .details import every_patience
from .steps import details, next_step


def same_trials() -> None:
    view = view_in_force()
    about = "These trials ran on your table." if view.is_own else say.THE_CLAIM
    heading("Tune the number of trees, or stop early?", f"{say.INTRODUCTION} {about}")
    controls(view, for_a_race=False)
    result = view.source.cached(run_same_trials, view.patience, view.most_trees, view.trials)
    places = picture_and_answer()
    with places.picture:
        show_piles(result, view.source.name)
        show_source(view)
    with places.answer:
        show_verdict(say.verdict(result))
        for caution in about_recording.caution(result.trials):
            st.warning(caution)
    with places.more:
        show_table(say.table(result, not view.is_own), "What each search costs and achieves.")
        st.caption(say.how_to_read_it(result, view.recording))
        next_step()
    details({"Enough patience": lambda: every_patience(view, budget=None)})
