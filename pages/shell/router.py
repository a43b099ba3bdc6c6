"""Page configuration and navigation."""

import gc
from collections.abc import Callable
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import streamlit as st

from core.errors import InputError
from core.network.speed import use_one_thread

from .address import at_page
from .memory import keep_the_heap_small
from .text import show_error
from .visit import this_visit

_FOLDER = Path(__file__).parents[1]
_PAGES = {"network": "Learn", "play": "Play", "search": "Boosting search", "your_run": "Your run"}
_NAME = "Early Stopping Lab"
_FOLLOWED_BY = {
    "network": ("play", "Next: the game"),
    "play": ("search", "Next: early stopping in gradient boosting"),
    "search": ("your_run", "Next: find the patience for your own training"),
    "your_run": ("network", "Next: try a patience on a network that trains live"),
}
_FIRST_VISIT = {"search": {"tab": "Primer"}}  # whoever comes from another page may be new to it
_navigating = ContextVar("navigating", default=False)


def page_of(stem: str) -> st.Page:
    return st.Page(_FOLDER / f"{stem}.py", title=_PAGES[stem], default=stem == "network")


def navigate() -> None:
    pages = {stem: page_of(stem) for stem in _PAGES}
    page = st.navigation(list(pages.values()), position="hidden")
    st.set_page_config(f"{page.title} · {_NAME}", "🛑", layout="wide")
    st.set_option("client.showErrorDetails", "none")  # Community Cloud overrides config.toml
    style, script = _prepare_process()
    st.html(style)
    with at_page(page.url_path or "network"):
        with st.container(horizontal=True, gap=None, key="navigation"):
            st.container(key="name", width="content").markdown(f"**{_NAME}**")
            for stem, linked in pages.items():
                _link(stem, linked)
            st.html(script, width="content", unsafe_allow_javascript=True)
        token = _navigating.set(True)
        try:
            page.run()
        finally:
            _navigating.reset(token)


def _link(stem: str, page: st.Page, **looks: Any) -> None:
    """It carries the page's settings, which Streamlit's own navigation would drop."""
    st.page_link(page, query_params=(_FIRST_VISIT | this_visit().addresses).get(stem), **looks)


def next_page() -> None:
    stem, label = _FOLLOWED_BY[this_visit().page]
    with st.container(key="next_page", width="content"):
        _link(
            stem, page_of(stem), label=label, icon=":material/arrow_forward:", icon_position="right"
        )


def show_page(render: Callable[[], None]) -> None:
    """A cold server runs a linked page's file without app.py, so navigate first."""
    if not _navigating.get():
        navigate()
        return
    try:
        render()
    except InputError as error:
        show_error(error)


@st.cache_resource(show_spinner=False)
def _prepare_process() -> tuple[str, str]:
    """Once per server. Returns the style sheet and the script that every page has."""
    use_one_thread()
    keep_the_heap_small()
    gc.freeze()  # the imported libraries are never garbage, so spare every collection the walk
    gc.set_threshold(10_000)  # a rerun makes thousands of objects, and frees them by itself
    style, script = (
        Path(__file__).with_name(name).read_text(encoding="utf-8")
        for name in ("style.css", "downloads.js")
    )
    return f"<style>{style}</style>", f"<script>{script}</script>"
