"""The frame that every page shares."""

from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st
from streamlit.delta_generator import DeltaGenerator


@dataclass(frozen=True)
class Stage:
    """On a laptop the picture is on the left. On a phone they stack in this order (style.css)."""

    answer: DeltaGenerator
    picture: DeltaGenerator
    more: DeltaGenerator


def stage(kind: str = "lesson") -> Stage:
    grid = st.container(key=f"stage_{kind}")
    return Stage(grid.container(key="answer"), grid.container(key="picture"), grid.container())


def heading(title: str, introduction: str) -> DeltaGenerator:
    """Returns a floating place for progress, which moves nothing else when it shows."""
    with st.container(gap=None, key="heading"):
        st.title(title, anchor=False)
        st.markdown(introduction)
        return st.container(key="status").empty()


def control_row(key: str | None = None) -> DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="bottom", gap="medium", key=key)


def show_verdict(sentence: str) -> None:
    st.container(key="verdict").markdown(sentence)


def show_finding(finding: str, figures: str) -> None:
    st.markdown(f"**{finding}** {figures}")


def show_table(cells: list[dict[str, str]] | dict[str, list[str]], alt: str) -> None:
    """By row or by column. Cells are Markdown."""
    st.table(cells, border="horizontal", hide_index=True, alt=alt)


def download(label: str, content: str | Callable[[], str], file_name: str) -> None:
    """Pass a function to have the file made only when it is asked for."""
    st.download_button(label, content, file_name, on_click="ignore", icon=":material/download:")


def unfold_button(label: str, key: str, width: int) -> bool:
    """Whether its panel is open. A popover would cover the verdict that its controls change."""
    is_open: bool = st.session_state.get(key, False)
    st.button(
        label,
        icon=":material/expand_less:" if is_open else ":material/expand_more:",
        icon_position="right",
        key=f"{key}_button",
        width=width,
        on_click=lambda: st.session_state.update({key: not is_open}),
    )
    return is_open
