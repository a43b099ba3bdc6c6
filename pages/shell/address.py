"""Every state is a link: a control's key is its name in the address."""

from typing import Any

import streamlit as st


def linked(key: str) -> dict[str, Any]:
    """Arguments that tie a widget to the address. A value that does not fit is ignored."""
    return {"key": key, "bind": "query-params"}


def keep_apart(page: str, **defaults: float) -> None:
    """Give a page its own values for names that other pages use too.

    Streamlit carries the address from page to page, but ten epochs are not ten boosting rounds.
    """
    state = st.session_state
    left_behind = state.setdefault("left_behind", {})
    previous, names = state.get("current_page", (page, ()))
    if previous != page:
        left_behind[previous] = {name: state[name] for name in names if name in state}
        state.update(defaults | left_behind.get(page, {}))
    state.current_page = page, tuple(defaults)
