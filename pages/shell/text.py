"""Text on a page. A user's text passes through `plain` before it meets Markdown."""

import re
from collections.abc import Callable

import streamlit as st

_JOINER = "\u2060"  # invisible


def plain(text: str) -> str:
    """Markdown that shows `text` as it is."""
    # Links, emoji and arrows are found after escapes are undone, so they are broken up as well.
    broken = re.sub(r"(?i)(:(?=\S)|www(?=\.)|@|[-<>~](?=[->=]))", rf"\1{_JOINER}", text)
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(broken.split()))


def show_error(error: Exception) -> None:
    st.error(plain(str(error)), icon=":material/error:")


def heading(title: str, introduction: str) -> None:
    with st.container(gap=None, key="heading"):
        st.title(title, anchor=False)
        st.markdown(introduction)


def show_verdict(sentence: str) -> None:
    st.container(key="verdict").markdown(sentence)


def download(label: str, content: str | Callable[[], str], file_name: str) -> None:
    """Pass a function to have the file made only when it is asked for."""
    st.download_button(label, content, file_name, on_click="ignore", icon=":material/download:")
