"""Every state is a link: a setting's one home is its page's address.

A setting belongs to its page, unless another setting owns it, as the log on show owns its patience.
When an owner changes, all that it owned is dropped. One action makes one entry in the browser's
history, so Back undoes it. Streamlit's own `bind` would make several.
"""

import math
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from core.errors import listed

from .text import plain
from .visit import this_visit

# Pressing on a link sends a number that was being typed, and letting go follows the link.
_SECONDS_OF_A_CLICK = 0.5


@dataclass(frozen=True, eq=False)
class Setting:
    """Text, unless a subclass parses it."""

    name: str  # in the address
    label: str = ""  # on its control
    default: Any = field(default=None, kw_only=True)  # None: the page works it out
    owns: Sequence[Setting] = field(default=(), kw_only=True)
    switches_on: Switch | None = field(default=None, kw_only=True)  # when its control is used

    def parse(self, text: str) -> Any:
        """Raises ValueError for a value that does not fit."""
        return text[:100]

    @property
    def value(self) -> Any:
        visit = this_visit()
        if self.name in visit.address:
            try:
                return self.parse(visit.address[self.name])
            except ValueError:
                visit.unusable[self.name] = visit.address.pop(self.name)
        return self.default

    @property
    def is_set(self) -> bool:
        return bool(self.value != self.default)

    @property
    def is_named(self) -> bool:
        """A link may name a setting and give it its default."""
        return self.is_set or self.name in this_visit().address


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


@dataclass(frozen=True, eq=False)
class Snapshot(Setting):
    """The values that other settings once had, as text such as `seed:3,noise:20`."""

    of: Sequence[Setting] = ()

    def parse(self, text: str) -> str:
        self._read(text)
        return text

    def take(self) -> str:
        """The first setting is always named, so that a snapshot of defaults is not empty."""
        named = [setting for setting in self.of if setting.is_set or setting is self.of[0]]
        return ",".join(f"{setting.name}:{spelled(setting.value)}" for setting in named)

    @property
    def values(self) -> dict[Setting, Any]:
        return {setting: setting.default for setting in self.of} | self._read(self.value)

    def _read(self, text: str) -> dict[Setting, Any]:
        given = dict(part.split(":") for part in text.split(","))
        found = {
            setting: setting.parse(given[setting.name])
            for setting in self.of
            if setting.name in given
        }
        if len(found) < len(given):
            raise ValueError(text)
        return found


type Changes = Mapping[Setting, Any]  # None stands for the default


def spelled(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:.10g}" if isinstance(value, float) else str(value)


def go(changes: Changes) -> None:
    """What a control does when it is used, even one that changes no setting."""
    visit = this_visit()
    assume({setting.switches_on: True for setting in changes if setting.switches_on} | {**changes})
    visit.has_acted, visit.acted_at, visit.notice = True, time.monotonic(), None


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


@contextmanager
def at_page(page: str) -> Iterator[None]:
    """Keeps the visit and the browser's address in line, around the drawing of a page."""
    visit, in_browser = this_visit(), st.query_params.to_dict()
    is_new_page = page != visit.page
    left_in_mid_change = is_new_page and time.monotonic() - visit.acted_at < _SECONDS_OF_A_CLICK
    if is_new_page:
        visit.controls.clear()
    if visit.has_acted and not is_new_page:
        # The browser's address lags behind quick changes, so here it is told and not asked.
        if in_browser != visit.address:
            st.query_params.from_dict(visit.address)
    elif is_new_page or in_browser != visit.address:  # by a link, Back or Forward
        visit.page, visit.addresses[page], visit.notice = page, in_browser, None
    visit.has_acted = False
    yield
    if left_in_mid_change:
        # The browser may have put the last page's settings after this one's path.
        st.query_params.from_dict(visit.address)
    if visit.unusable:
        given = listed([f"{name}={text}" for name, text in visit.unusable.items()])
        st.toast(plain(f"The address has {given}, which this page cannot use."), duration="long")
        visit.unusable.clear()
