"""How much cheaper early stopping is on each recording, at two caps on tuning's trees."""

from functools import cache
from typing import Any

import altair as alt
import pandas as pd

from core.search.overview import OTHER_CAP, Claims

from ..colours import INK, KEPT, NO_STOPPING, PAPER
from ..frame import LEFT, Channel, Layer, Spec, chart_of, show, to_spec

_ROW, _NAMES = 29, 215  # pixels
# A narrow chart has no room for the names beside their rows, so each stands above its own.
_WIDE = alt.param(name="wide", expr="width > 440")


@cache
def _spec(recordings: int) -> Spec:
    left = f"(wide ? {_NAMES} : 14) - {LEFT}"
    scale = alt.Scale(
        type="log",
        nice=False,
        domain=alt.expr("[facts.low || 1, facts.high || 2]"),
        range=[alt.expr(left), alt.expr("width")],
    )
    axis = alt.Axis(
        title="How many times cheaper early stopping is",
        values=[0.25, 0.5, 1, 2, 4, 8],
        labelExpr="datum.value + '×'",
    )
    x: Channel = {"scale": scale, "axis": axis}
    middle = f"(datum.row + 0.5) * {_ROW}"
    y = alt.expr(f"{middle} + (wide ? 0 : 7)")
    rows, marks = chart_of("rows"), chart_of("marks").encode(alt.X("ratio:Q", **x))
    keys = chart_of("keys")
    key_y = alt.expr("-64 + 19 * datum.row")

    def dot(chart: Layer, **place: Any) -> Layer:
        points = chart.mark_point(**place, size=alt.expr("wide ? 130 : 70"), opacity=1)
        return points.encode(alt.Fill("fill:N", scale=None), alt.Stroke("stroke:N", scale=None))

    layers = [
        marks.mark_rule(color=INK, strokeDash=[4, 4], opacity=0.5),
        marks.mark_text(y=-9, fontSize=14, fontWeight=600, align="left", dx=-16).encode(
            text="name:N"
        ),
        rows.mark_rule(color=NO_STOPPING, y=y).encode(alt.X("from:Q", **x), x2="to:Q"),
        dot(chart_of("dots"), y=y).encode(alt.X("ratio:Q", **x)),
        rows.mark_text(
            x=-LEFT,
            y=alt.expr(f"{middle} - (wide ? 0 : 5)"),
            align="left",
            fontSize=alt.expr("wide ? 14 : 12"),
        ).encode(text="name:N"),
        dot(keys, x=-LEFT + 8, y=key_y),
        keys.mark_text(x=-LEFT + 22, y=key_y, align="left", fontSize=14).encode(text="name:N"),
    ]
    return to_spec(layers, _ROW * recordings, [_WIDE], top=76)


def show_claims(by_title: dict[str, Claims]) -> None:
    in_order = sorted(by_title.items(), key=lambda pair: -pair[1].as_recorded.times_cheaper.value)
    rows, dots = [], []
    for row, (title, claims) in enumerate(in_order):
        both = claims.at_other_cap, claims.as_recorded
        rows.append((row, title, *(claim.times_cheaper.value for claim in both)))
        for claim in both:
            colour = KEPT if claim.bears_out_the_article else NO_STOPPING
            fill = colour if claim is claims.as_recorded else PAPER
            dots.append((row, claim.times_cheaper.value, fill, colour))
    keys = [
        (0, "Tuning up to 4,000 trees; green if the claim holds", KEPT, KEPT),
        (1, f"Tuning up to {OTHER_CAP:,} trees", PAPER, NO_STOPPING),
    ]
    frames = {
        "rows": pd.DataFrame(rows, columns=["row", "name", "from", "to"]),
        "dots": pd.DataFrame(dots, columns=["row", "ratio", "fill", "stroke"]),
        "keys": pd.DataFrame(keys, columns=["row", "name", "fill", "stroke"]),
        "marks": pd.DataFrame({"ratio": [1, 2], "name": ["same", "half the time"]}),
    }
    ratios = [*frames["dots"]["ratio"], 1, 2]
    facts = {"low": min(ratios) / 1.15, "high": max(ratios) * 1.15}
    alt_text = "Each recording's ratio of CPU time. As a table, below, gives the same figures."
    show(_spec(len(rows)), facts, frames, alt_text)
