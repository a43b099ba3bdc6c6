"""The curve and the rule. Each opens on what the log itself suggests."""

import streamlit as st

from core.logs import wording as say
from core.logs.advice import Advice, advise
from core.logs.choosing import likeliest, offered
from core.logs.review import saved_rule
from core.logs.series import Series
from core.stopping import Rule

from ...shell.address import go
from ...shell.layout import control_row
from . import settings
from .source import Log, close_button


def advice_for(log: Log) -> Advice | None:
    """None until the visitor has chosen among curves that are equally likely."""
    watch, saved = saved_rule(log.series) or (None, None)
    candidates = [own for own in log.series if own.label == watch][:1] or likeliest(log.series)
    row = control_row("controls")
    with row:
        series = _choose_curve(offered(log.series), candidates)
    closing = row.container(width="content", key="closing")
    with closing:
        close_button()
    if series is None:
        st.info(say.equally_likely(len(candidates)) if candidates else say.NO_VALIDATION)
        return None

    usual = saved or Rule()
    advice = advise(
        log.series,
        settings.PATIENCE.value or (saved.patience if saved else None),
        series.name,
        usual.min_delta if settings.MIN_DELTA.value is None else settings.MIN_DELTA.value,
        settings.LIBRARY.value,
        direction={"lower": "min", "higher": "max"}.get(settings.BETTER.value),
        warm_up=min(settings.WARM_UP.value, max(len(series.values) - 2, 0)),
        keep_best=settings.KEEP.value == "best" if settings.KEEP.value else usual.keep_best,
        across_runs=not settings.ONE_RUN.value,
    )
    with row:
        _rule_controls(advice, has_runs=any(own.run != series.run for own in log.series))
    return advice


def _choose_curve(curves: list[Series], candidates: list[Series]) -> Series | None:
    chosen = settings.CURVE.value
    if chosen is None or chosen >= len(curves):
        chosen = curves.index(candidates[0]) if len(candidates) == 1 else None
    st.selectbox(
        "Curve to watch",
        range(len(curves)),
        None,
        format_func=lambda place: say.curve_name(curves[place]),
        placeholder="Choose a curve",
        width=280,
        **settings.CURVE.widget(chosen, also={settings.BETTER: None}),
    )
    return None if chosen is None else curves[chosen]


def _rule_controls(advice: Advice, has_runs: bool) -> None:
    rule = advice.rule
    better = settings.BETTER.widget("higher" if rule.maximize else "lower")
    st.segmented_control("Better is", ["lower", "higher"], required=True, **better)
    st.number_input(
        "Patience (checks)",
        1,
        settings.MOST_PATIENCE,
        width=150,
        **settings.PATIENCE.widget(rule.patience),
    )
    with st.popover("More", width=100):
        st.number_input(
            "Least gain that counts (min_delta)",
            0.0,
            1e12,
            step=0.001,
            format="%g",
            **settings.MIN_DELTA.widget(rule.min_delta),
        )
        st.number_input(
            "Checks to ignore as warm-up",
            0,
            settings.MOST_PATIENCE,
            **settings.WARM_UP.widget(rule.warm_up),
        )
        keep = settings.KEEP.widget("best" if rule.keep_best else "last")
        st.segmented_control("Weights to keep", ["best", "last"], required=True, **keep)
        if has_runs:
            st.toggle("Advise from this run alone", **settings.ONE_RUN.widget())
    if advice.patience != advice.recommended_patience:
        st.button(
            f"Use {advice.recommended_patience:,}",
            on_click=go,
            args=({settings.PATIENCE: advice.recommended_patience},),
        )
