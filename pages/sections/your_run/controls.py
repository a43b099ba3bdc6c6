"""The curve and the rule. Each opens on what the log itself suggests."""

from typing import Any

import streamlit as st

from core.logs import wording as say
from core.logs.advice import Advice, advise
from core.logs.choosing import likeliest, offered
from core.logs.series import Series
from core.stopping import Rule

from ...shell.address import Setting, assume, go
from ...shell.controls import choose, control_row, number_input, show_folded, toggle, with_count
from .settings import BETTER, CURVE, KEEP, LIBRARY, MIN_DELTA, ONE_RUN, PATIENCE, WARM_UP
from .source import Log, close_button


def advice_for(log: Log) -> Advice | None:
    """None until the visitor has chosen among curves that are equally likely."""
    saved = log.series[0].saved_rule
    watched = [series for series in log.series if saved and series.label == saved.watched]
    candidates = watched[:1] or likeliest(log.series)
    row = control_row("controls")
    with row:
        series = _choose_curve(offered(log.series), candidates)
    with row.container(width="content", key="closing"):
        close_button()
    if series is None:
        st.info(say.equally_likely(len(candidates)) if candidates else say.NO_VALIDATION)
        return None

    usual = saved.rule if saved else Rule()
    advice = advise(
        log.series,
        PATIENCE.value or (usual.patience if saved else None),
        series.name,
        MIN_DELTA.value if MIN_DELTA.is_set else usual.min_delta,
        LIBRARY.value,
        direction={"lower": "min", "higher": "max"}.get(BETTER.value),
        warm_up=min(WARM_UP.value, _longest_warm_up(series)),
        keep_best=KEEP.value == "best" if KEEP.is_set else usual.keep_best,
        across_runs=not ONE_RUN.value,
    )
    has_runs = any(other.run != series.run for other in log.series)
    folded = _set_under_more(advice.rule, has_runs)
    with row:
        _rule_controls(advice, has_runs, with_count("More", folded))
    with st.container():
        show_folded("More", folded)
    return advice


def _longest_warm_up(series: Series) -> int:
    return max(len(series.values) - 2, 0)


def _choose_curve(curves: list[Series], candidates: list[Series]) -> Series | None:
    if CURVE.is_set and CURVE.value >= len(curves):
        assume({CURVE: None})
    place = CURVE.value
    if place is None and len(candidates) == 1:
        place = curves.index(candidates[0])
    names = say.curve_names(curves)
    choose(
        st.selectbox,
        CURVE,
        place,
        options=range(len(curves)),
        name_of=lambda place: names[place],
        placeholder="Choose a curve",
        width=280,
    )
    return None if place is None else curves[place]


def _set_under_more(rule: Rule, has_runs: bool) -> dict[Setting, Any]:
    in_force = {
        MIN_DELTA: rule.min_delta,
        WARM_UP: rule.warm_up,
        KEEP: not rule.keep_best and "last",
        ONE_RUN: has_runs and ONE_RUN.value,
    }
    return {setting: value for setting, value in in_force.items() if value}


def _rule_controls(advice: Advice, has_runs: bool, more: str) -> None:
    rule, recommended = advice.rule, advice.recommended_patience
    choose(st.segmented_control, BETTER, "higher" if rule.maximize else "lower", required=True)
    number_input(PATIENCE, rule.patience, width=150)
    with st.popover(more, width=115):
        number_input(MIN_DELTA, rule.min_delta, step=0.001, format="%g")
        number_input(WARM_UP, rule.warm_up, most=_longest_warm_up(advice.series))
        choose(st.segmented_control, KEEP, "best" if rule.keep_best else "last", required=True)
        if has_runs:
            toggle(ONE_RUN)
    if rule.patience != recommended:
        st.button(f"Use {recommended:,}", on_click=go, args=({PATIENCE: recommended},))
