"""The frame that every page shares."""

from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.phrases import Finding


@dataclass(frozen=True)
class Layout:
    """On a laptop the picture is on the left. On a phone they stack in this order (style.css)."""

    answer: DeltaGenerator
    picture: DeltaGenerator
    more: DeltaGenerator


def picture_and_answer() -> Layout:
    grid = st.container(key="layout")
    return Layout(grid.container(key="answer"), grid.container(key="picture"), grid.container())


def heading(title: str, introduction: str) -> DeltaGenerator:
    """Returns a floating place for progress, which moves nothing else when it shows."""
    with st.container(gap=None, key="heading"):
        st.title(title, anchor=False)
        st.markdown(introduction)
        return st.container(key="status").empty()


def show_verdict(sentence: str) -> None:
    st.container(key="verdict").markdown(sentence)


def show_finding(finding: Finding, icon: str = "") -> None:
    st.markdown(f"{icon} **{finding.headline}** {finding.detail}".strip())


def show_table(cells: list[dict[str, str]] | dict[str, list[str]], alt: str) -> None:
    """By row or by column. Cells are Markdown."""
    st.table(cells, border="horizontal", hide_index=True, alt=alt)


def download(label: str, content: str | Callable[[], str], file_name: str) -> None:
    """Pass a function to have the file made only when it is asked for."""
    icon = ":material/download:"
    st.download_button(label, content, file_name, key=label, on_click="ignore", icon=icon)


def scroll_to(key: str, occasion: str, block: str = "start") -> None:
    """Brings a keyed container into view, once for each new `occasion`. Streamlit cannot.

    With the `block` "nearest", one that is in view already does not move.
    """
    if st.session_state.get("scrolled for") != occasion:
        st.session_state["scrolled for"] = occasion
        scroll = f"document.querySelector('.st-key-{key}')?.scrollIntoView({{block: '{block}'}})"
        script = f"<script>setTimeout(() => {scroll}, 200) // {occasion}</script>"
        st.html(script, unsafe_allow_javascript=True)
