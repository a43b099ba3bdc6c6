"""Widgets that show the value in force, and write a change to the address.

A browser keeps a widget's value, and sends it back with every later click. So a widget is kept only
while it agrees with the value in force, and is otherwise replaced by a new one.

`in_force` is for a value that the page has worked out; by default it is the setting's own.
"""

import secrets
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from .address import Changes, Choice, Number, Setting, go, spelled
from .text import plain
from .visit import Control, this_visit


def _tied(
    setting: Setting,
    label: str,
    shown: Any,
    offers: Sequence[object],
    changes: Callable[[Any], Changes] | None = None,
) -> dict[str, Any]:
    """The arguments that tie a widget to its setting."""
    controls = this_visit().controls
    control = controls.get(label)
    if not (
        control
        and control.offers == tuple(offers)
        and control.key in st.session_state
        and spelled(st.session_state[control.key]) == spelled(shown)
    ):
        control = controls[label] = Control(f"{secrets.token_hex(4)}-{setting.name}", tuple(offers))

    def on_change() -> None:
        if controls.get(label) is control:  # a slow browser may still report one that was replaced
            value = st.session_state[control.key]
            go(changes(value) if changes else {setting: value})

    return {"key": control.key, "on_change": on_change}


def _shown(setting: Setting, in_force: Any) -> Any:
    return setting.value if in_force is None else in_force


def slider(setting: Number) -> None:
    tied = _tied(setting, setting.label, setting.value, setting.limits)
    st.slider(setting.label, *setting.limits, value=setting.value, **tied)


def number_input(setting: Number, in_force: Any = None, most: Any = None, **looks: Any) -> None:
    shown, (low, high) = _shown(setting, in_force), setting.limits
    high = high if most is None else most
    tied = _tied(setting, setting.label, shown, (low, high))
    st.number_input(setting.label, low, high, shown, **tied, **looks)


def toggle(setting: Setting) -> None:
    st.toggle(setting.label, setting.value, **_tied(setting, setting.label, setting.value, ()))


def choose(
    widget: Callable[..., Any],
    setting: Setting,
    in_force: Any = None,
    *,
    options: Sequence[Any] | None = None,
    name_of: Callable[[Any], str] = str,
    label: str | None = None,
    changes: Callable[[Any], Changes] | None = None,
    **looks: Any,
) -> None:
    """One of several options, by any of Streamlit's widgets for that.

    `changes` is for an option that sets more than this one setting.
    """
    if options is None:
        assert isinstance(setting, Choice)
        options = setting.options
    shown, label = _shown(setting, in_force), label or setting.label
    if shown not in options:  # another widget offers it
        shown = None
    if widget in (st.selectbox, st.radio):
        looks["index"] = None if shown is None else options.index(shown)
    else:
        looks["value" if widget == st.select_slider else "default"] = shown
    # Streamlit keeps `format_func` for the whole visit, and `name_of` may hold on to a recording.
    names = {option: name_of(option) for option in options}
    tied = _tied(setting, label, shown, list(names.values()), changes)
    widget(label, options, format_func=names.get, **tied, **looks)


def reset(changes: Changes) -> None:
    """Like `go`, but with new widgets: a box keeps a number that it refused, and never tells."""
    this_visit().controls.clear()
    go(changes)


def control_row(key: str | None = None) -> DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="bottom", gap="medium", key=key)


def panel_button(
    name: str, folded: Mapping[Setting, Any], width: int, needs: Changes | None = None
) -> bool:
    """Whether its panel is open. A popover would cover the verdict that its controls change.

    `needs` is for settings that are not in force yet: the panel stays closed until they are.
    """
    open_panels = this_visit().open_panels

    def on_click() -> None:
        open_panels.symmetric_difference_update({name})
        go(needs or {})

    if needs:
        open_panels.discard(name)
    is_open = name in open_panels
    st.button(
        with_count(name, folded),
        icon=":material/expand_less:" if is_open else ":material/expand_more:",
        icon_position="right",
        key=f"{name} button",
        width=width,
        on_click=on_click,
    )
    return is_open


def with_count(name: str, folded: Mapping[Setting, Any]) -> str:
    return f"{name} ({len(folded)})" if folded else name


def show_folded(name: str, folded: Mapping[Setting, Any]) -> None:
    """Settings that change the result stay in view when their controls are folded away."""
    if folded:
        values = [f"{setting.label}: {readable(value)}" for setting, value in folded.items()]
        st.container(key="folded").caption(f"Set under **{name}** · {plain(' · '.join(values))}")


def readable(value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return f"{value:,.10g}" if isinstance(value, int | float) else str(value)
