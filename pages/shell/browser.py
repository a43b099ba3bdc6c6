"""One browser is one player, in every tab and after a reload.

Streamlit cannot write cookies, so a small component keeps a random token in local storage. A visit
starts with a new token, which the browser either stores or answers with the one that it has.
"""

import secrets
from pathlib import Path

import streamlit as st

_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
_KEY = "browser"


def browser_token() -> str:
    """Call it once on a page."""
    state = st.session_state
    if isinstance(stored := state.get(_KEY, {}).get("stored"), str):
        state["browser token"] = stored[:40]
    token: str = state.setdefault("browser token", secrets.token_urlsafe(16))
    told = st.components.v2.component("browser", js=_SCRIPT)(
        key=_KEY,
        data={"token": token},
        on_stored_change=lambda: None,
        on_blocked_change=lambda: None,
        on_reconnected_change=lambda: None,
    )
    if told.get("blocked"):
        st.warning(
            "This browser blocks local storage, so a reload would lose your game, or a room that "
            "you host."
        )
    return token
