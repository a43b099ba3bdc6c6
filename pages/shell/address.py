"""Every state is a link: a setting's one home is its page's address.

A setting belongs to its page, unless another setting owns it, as the log on show owns its patience.
When an owner changes, all that it owned is dropped. One action makes one entry in the browser's
history, so Back undoes it. Streamlit's own `bind` would make several.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from .visit import Visit, this_visit


@dataclass(frozen=True, eq=False)
class Setting:
    """Text, unless a subclass parses it."""

    name: str  # in the address
    label: str = ""  # on its control
    default: Any = field(default=None, kw_only=True)  # None: the page works it out
    owns: Sequence["Setting"] = field(default=(), kw_only=True)

    def parse(self, text: str) -> Any:
        """Raises ValueError for a value that does not fit."""
        return text[:100]

    @property
    def value(self) -> Any:
        try:
            return self.parse(this_visit().address[self.name])
        except (KeyError, ValueError):
            return self.default

    @property
    def is_set(self) -> bool:
        return bool(self.value != self.default)


@dataclass(frozen=True, eq=False)
class Number(Setting):
    limits: tuple[Any, Any] = (0, math.inf)  # a whole number if the lower one is an int

    def parse(self, text: str) -> float:
        value, (low, high) = float(text), self.limits
        if not (math.isfinite(value) and low <= value <= high):
            raise ValueError(text)
        return round(value) if isinstance(low, int) else value


@dataclass(frozen=True, eq=False)
class Choice(Setting):
    options: Sequence[Any] = ()

    def parse(self, text: str) -> Any:
        spellings = [spelled(option).casefold() for option in self.options]
        return self.options[spellings.index(text.casefold())]


@dataclass(frozen=True, eq=False)
class Switch(Choice):
    default: bool = field(default=False, kw_only=True)
    options: Sequence[bool] = (False, True)


Changes = Mapping[Setting, Any]  # None stands for the default


def spelled(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:.10g}" if isinstance(value, float) else str(value)


def go(changes: Changes) -> None:
    """What a control does when it is used, even one that changes no setting."""
    visit = this_visit()
    assume(changes)
    visit.has_acted, visit.notice = True, None


def assume(changes: Changes) -> None:
    """Put these in force. The browser's address follows with the visitor's next action."""
    address = this_visit().address
    for setting in [setting for setting, value in changes.items() if value != setting.value]:
        _drop(setting, address)
    for setting, value in changes.items():
        if value not in (None, setting.default):
            address[setting.name] = spelled(value)


def _drop(setting: Setting, address: dict[str, str]) -> None:
    address.pop(setting.name, None)
    for owned in setting.owns:
        _drop(owned, address)


def arrive(page: str) -> None:
    """Bring the visit and the browser's address into line, before a page is drawn."""
    visit, in_browser = this_visit(), st.query_params.to_dict()
    if visit.has_acted and page == visit.page:
        # The browser's address lags behind quick changes, so here it is told and not asked.
        if in_browser != visit.address:
            st.query_params.from_dict(visit.address)
    elif (page, in_browser) != (visit.page, visit.address):  # by a link, Back or Forward
        _move(visit, page, in_browser)
    visit.has_acted = False


def _move(visit: Visit, page: str, address: dict[str, str]) -> None:
    if page != visit.page:
        visit.controls.clear()
    visit.page, visit.addresses[page], visit.notice = page, address, None
