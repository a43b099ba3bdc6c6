"""A user's text passes through `plain` before it meets Markdown."""

import re

import streamlit as st

_JOINER = "\u2060"  # invisible


def plain(text: str) -> str:
    """Markdown that shows `text` as it is."""
    # Links, emoji and arrows are found after escapes are undone, so they are broken up as well.
    broken = re.sub(r"(?i)(:(?=\S)|www(?=\.)|@|[-<>~](?=[->=]))", rf"\1{_JOINER}", text)
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(broken.split()))


def show_error(error: Exception) -> None:
    st.error(plain(str(error)), icon=":material/error:")
