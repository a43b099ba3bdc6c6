"""Every state is a link. The address is the one place where a page's settings live.

A widget takes its value from the address, and writes it back in a single step when it changes. So
one action makes one history entry, and Back undoes it. Streamlit's own `bind` makes several.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import streamlit as st

Value = TypeVar("Value")


def arrive(page: str) -> None:
    st.session_state.page = page
    st.session_state.setdefault("addresses", {})[page] = st.query_params.to_dict()


def last_address(page: str) -> dict[str, str]:
    """The settings that this visitor last had on that page."""
    return dict(st.session_state.get("addresses", {}).get(page, {}))


@dataclass(frozen=True)
class Setting(Generic[Value]):
    name: str  # in the address, and the key of its widget
    default: Value
    parse: Callable[[str], Value]  # raises ValueError for a value that does not fit

    @property
    def value(self) -> Value:
        try:
            return self.parse(last_address(st.session_state.page)[self.name])
        except (KeyError, ValueError):
            return self.default

    def widget(
        self, showing: Any = None, also: Mapping["Setting[Any]", Any] | None = None
    ) -> dict[str, Any]:
        """Arguments that tie a widget to this setting. A change also sets those in `also`."""
        shown = self.value if showing is None else showing
        if self.name not in st.session_state or st.session_state[self.name] != shown:
            st.session_state[self.name] = shown
        return {
            "key": self.name,
            "on_change": lambda: go({self: st.session_state[self.name], **(also or {})}),
        }


def go(changes: Mapping[Setting[Any], Any]) -> None:
    """Defaults stay out of the address, and so does None."""
    # From what the server last saw: the browser's address lags behind quick changes.
    page = st.session_state.page
    address = last_address(page)
    for setting, value in changes.items():
        address.pop(setting.name, None)
        if value is not None and value != setting.default:
            address[setting.name] = _spelled(value)
    st.session_state.addresses[page] = address
    if address != st.query_params.to_dict():
        st.query_params.from_dict(address)


def _spelled(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:.10g}" if isinstance(value, float) else str(value)


def number(name: str, default: Any, low: float, high: float) -> Setting[Any]:
    """A whole number if `low` is an int."""

    def parse(text: str) -> float:
        value = float(text)
        if not (math.isfinite(value) and low <= value <= high):
            raise ValueError(text)
        return round(value) if isinstance(low, int) else value

    return Setting(name, default, parse)


def choice(name: str, default: Any, options: Sequence[Any]) -> Setting[Any]:
    spellings = [_spelled(option).casefold() for option in options]
    return Setting(name, default, lambda text: options[spellings.index(text.casefold())])


def switch(name: str) -> Setting[bool]:
    return choice(name, False, [False, True])


def text(name: str) -> Setting[str]:
    return Setting(name, "", lambda given: given[:100])
