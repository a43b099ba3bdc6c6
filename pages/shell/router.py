"""Page configuration and navigation."""

import gc
from collections.abc import Callable
from contextvars import ContextVar
from pathlib import Path

import streamlit as st

from core.errors import InputError
from core.network.speed import use_one_thread

from .address import at_page
from .memory import keep_the_heap_small
from .text import show_error
from .visit import this_visit

_FOLDER = Path(__file__).parents[1]
_PAGES = {"network": "Learn", "play": "Play", "search": "Boosting search", "your_run": "Your run"}
_FIRST_VISIT = {"search": {"tab": "Primer"}}  # whoever comes from another page may be new to it
_navigating = ContextVar("navigating", default=False)


def page_of(stem: str) -> st.Page:
    return st.Page(_FOLDER / f"{stem}.py", title=_PAGES[stem], default=stem == "network")


def navigate() -> None:
    pages = {stem: page_of(stem) for stem in _PAGES}
    page = st.navigation(list(pages.values()), position="hidden")
    st.set_page_config(f"{page.title} · Early Stopping Lab", "🛑", layout="wide")
    st.html(_prepare_process())
    with at_page(page.url_path or "network"):
        # Links of our own, which carry each page's settings. Streamlit's would drop them.
        addresses = _FIRST_VISIT | this_visit().addresses
        with st.container(horizontal=True, gap=None, key="navigation"):
            for stem, linked in pages.items():
                st.page_link(linked, query_params=addresses.get(stem))
        token = _navigating.set(True)
        try:
            page.run()
        finally:
            _navigating.reset(token)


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
def _prepare_process() -> str:
    """Once per server. Returns the style sheet."""
    use_one_thread()
    keep_the_heap_small()
    gc.freeze()  # the imported libraries are never garbage, so spare every collection the walk
    gc.set_threshold(10_000)  # a rerun makes thousands of objects, and frees them by itself
    return f"<style>{Path(__file__).with_name('style.css').read_text(encoding='utf-8')}</style>"
