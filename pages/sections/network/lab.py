"""The free lab: any run with its verdict, then many seeds, every patience and the other cures."""

import re

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.network.export import run_csv, run_file_name
from core.network.findings import STORY_SEED
from core.network.run import Run
from core.network.wording import run as say
from core.phrases import joined

from ...charts.network.player import Panels, Pinned, show_run
from ...shell.address import go
from ...shell.controls import readable
from ...shell.layout import download, picture_and_answer, scroll_to, show_finding, show_verdict
from ...shell.router import next_page
from ...shell.work import finished_run, growing_run
from .cures import other_cures
from .puzzles import why_higher, why_two_bests
from .settings import PIN, View, view_of
from .steps import way_back
from .study import fluke, which_patience


def show_lab(view: View, status: DeltaGenerator) -> None:
    places, pinned = picture_and_answer(), _pinned(status)
    run = _play(view, pinned, places.picture, status)
    with places.answer:
        with st.container(horizontal=True, gap="xsmall"):
            way_back()
            _pin_button()
        _results(run, view, pinned)
    with places.more:
        _explanations(run, view)
    which_patience(run, fluke(view), view)
    other_cures(view)
    next_page()
    scroll_to("controls", occasion="lab", block="nearest")  # a phone may be far down a step


def _pinned(status: DeltaGenerator) -> Pinned | None:
    if not PIN.is_set:
        return None
    view = view_of(PIN.values)
    run = finished_run(view.settings, status)
    return Pinned(run, run.result(view.rule, view.watch))


def _play(view: View, pinned: Pinned | None, slot: DeltaGenerator, status: DeltaGenerator) -> Run:
    """A slow run is drawn as it trains. An `st.empty()` for a slot would wipe it each time."""
    for run in growing_run(view.settings, status):
        slot = show_run(run, view.rule, view.watch, Panels(), slot, pinned)
        if run.epochs_done < view.settings.epochs:
            done = run.epochs_done
            status.progress(done / view.settings.epochs, f"Training: epoch {done}")
    status.empty()
    return run


def _pin_button() -> None:
    label, snapshot = ("Unpin", None) if PIN.is_set else ("Pin this run", PIN.take())
    st.button(label, icon=":material/keep:", key="pin", on_click=go, args=({PIN: snapshot},))


def _results(run: Run, view: View, pinned: Pinned | None) -> None:
    result = run.result(view.rule, view.watch)
    show_verdict(say.verdict(run, view.rule, view.watch))
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        for name, value, note in say.figures(run, result):
            st.metric(name, value, note, "off", delta_arrow="off", width="content")
    if pinned:
        show_finding(say.against_the_pinned(result, pinned.result, _what_differed()))


def _what_differed() -> str:
    differences = [
        f"{re.sub(r' \(\w.*', '', setting.label).lower()} = {readable(value)}"
        for setting, value in PIN.values.items()
        if value != setting.value
    ]
    return joined(differences) if differences else ""


def _explanations(run: Run, view: View) -> None:
    with st.expander("The idea, and why it works"):
        st.markdown(say.THE_IDEA)
        st.caption(say.method(run))
    why_higher(run)
    why_two_bests(run)
    download(
        "This run (CSV)",
        lambda: run_csv(run, view.rule, view.watch),
        run_file_name(run.settings, view.rule, view.watch),
    )
    if run.seed == STORY_SEED:
        st.caption(f"{say.ABOUT_THE_STORY_SEED} [Is it a fluke?](#fluke)")
