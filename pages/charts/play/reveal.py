"""The whole run, with where the players stopped, and a lane for each rule beneath it."""

from collections import Counter

import altair as alt
import numpy as np
import pandas as pd
import streamlit as st

from core.game.standings import PLAYER, Result
from core.game.wording import contestant_name

from ..colours import KEPT, NO_STOPPING, STOP, VALIDATION
from ..frame import DIAMOND, ROW_COLOUR, Spec, chart_of, extent, haloed, heading, show, to_spec
from ..lines import Line, line_frame, line_layers
from ..stopping import channels

_LANES = 7
_LANE = 22  # pixels


@st.cache_resource(show_spinner=False)  # a whole room asks at once, and this builds it only once
def _spec(unit: str) -> Spec:
    x, y = channels(unit.capitalize(), "Validation loss")
    stops = chart_of("stops").encode(alt.X("epoch:Q", **x))
    stacked = alt.expr("height - 7 - datum.place * min(12, (height - 20) / facts.tallest)")
    best = chart_of("facts").encode(alt.X("best:Q", **x), alt.Y("best_value:Q", **y))
    middle = f"height + 62 + datum.lane * {_LANE}"
    lanes = chart_of("lanes").encode(alt.X("epochs:Q", **x))
    # A long bar holds its name, at the end that its dot leaves free.
    is_long, is_late = "datum.epochs > 0.6 * facts.checks", "datum.kept > 0.5 * facts.checks"
    names = chart_of("lanes").transform_calculate(at=f"{is_long} && {is_late} ? 1 : datum.epochs")
    layers = [
        *line_layers("curves", x, y),
        stops.transform_filter("datum.is_mine").mark_rule(
            color=STOP, strokeWidth=2.5, strokeDash=[6, 4]
        ),
        stops.transform_filter("facts.players > 1").mark_circle(
            color=STOP, size=110, opacity=0.85, y=stacked
        ),
        best.mark_point(**DIAMOND),
        *haloed(
            best,
            text=alt.expr("'lowest at ' + facts.best"),
            fontWeight=600,
            align=alt.expr("facts.best > 0.6 * facts.checks ? 'right' : 'left'"),
            dy=20,
        ),
        lanes.mark_rect(
            x2=0, y=alt.expr(f"{middle} - 9"), y2=alt.expr(f"{middle} + 9"), opacity=0.45
        ).encode(ROW_COLOUR),
        lanes.mark_circle(color=KEPT, size=110, opacity=1, y=alt.expr(middle)).encode(
            alt.X("kept:Q", **x)
        ),
        names.mark_text(
            y=alt.expr(middle),
            fontWeight=600,
            align=alt.expr(f"{is_long} && !({is_late}) ? 'right' : 'left'"),
            dx=alt.expr(f"{is_long} && !({is_late}) ? -12 : 10"),
        ).encode(alt.X("at:Q", **x), text="name:N"),
        heading("facts.title"),
        chart_of("facts").mark_text(
            text=f"Bars: {unit}s trained. Dots: the {unit} kept.",
            x=0,
            align="left",
            fontSize=14,
            y=alt.expr(f"height + {62 + _LANES * _LANE}"),
        ),
    ]
    finished = [alt.param(name="clock", value=1e9)]
    return to_spec(layers, 220, finished, bottom=72 + _LANES * _LANE)


def show_reveal(result: Result, my_stop: int | None, who: str) -> None:
    """`my_stop` is this visitor's, and `who` names the players' lane."""
    curve, stops, counts = result.dealt.curve, result.stops, Counter(result.stops)
    checks, lowest = len(curve), curve.min()
    # Points are lost near the lowest loss, so the steep start and a far rise are cut off.
    highest = np.clip(curve[checks // 10 :].max(), 1.15 * lowest, 2 * lowest)
    axis = extent([lowest, highest], margin=0.18)
    facts = axis | {
        "title": "Each dot is a player's stop" if len(stops) > 1 else "The whole run",
        "checks": checks,
        "done": checks,
        "trained": my_stop or checks,
        "best": curve.argmin() + 1,
        "best_value": lowest,
        "players": len(stops),
        "tallest": max(counts.values(), default=1),
    }
    dots = [
        (epoch, place, epoch == my_stop and not place)
        for epoch in counts
        for place in range(counts[epoch])
    ]
    lanes = [
        (
            lane,
            contestant_name(key, who),
            standing.stop,
            standing.kept,
            STOP if key == PLAYER else NO_STOPPING,
        )
        for lane, (key, standing) in enumerate(result.standings.items())
    ]
    frames = {
        "curves": line_frame(
            [Line("", VALIDATION, curve)], np.arange(checks), axis["low"], axis["high"], gap=0
        ),
        "stops": pd.DataFrame(np.reshape(dots, (-1, 3)), columns=["epoch", "place", "is_mine"]),
        "lanes": pd.DataFrame(lanes, columns=["lane", "name", "epochs", "kept", "colour"]),
    }
    show(
        _spec(result.dealt.unit),
        facts,
        frames,
        "The whole run, with where each player and each rule stopped and what it kept.",
    )
