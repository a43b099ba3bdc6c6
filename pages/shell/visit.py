"""What the server remembers of one visitor between two runs of a page."""

import math
from dataclasses import dataclass, field

import streamlit as st


@dataclass(frozen=True)
class Control:
    """A widget that the browser has been sent."""

    key: str
    offers: tuple[object, ...]  # its options or its limits


@dataclass(frozen=True)
class Notice:
    """About the visitor's last step. Their next one clears it."""

    text: str
    is_error: bool


@dataclass
class Visit:
    page: str = ""
    addresses: dict[str, dict[str, str]] = field(default_factory=dict)  # the latest of each page
    has_acted: bool = False  # a control was used since the page was drawn
    acted_at: float = -math.inf
    controls: dict[str, Control] = field(default_factory=dict)  # this page's, by label
    open_panels: set[str] = field(default_factory=set)
    unusable: dict[str, str] = field(default_factory=dict)  # taken out of the address, by name
    notice: Notice | None = None

    @property
    def address(self) -> dict[str, str]:
        return self.addresses.setdefault(self.page, {})


def this_visit() -> Visit:
    visit: Visit = st.session_state.setdefault("visit", Visit())
    return visit
