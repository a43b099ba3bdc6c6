"""A strategy's difference from tuning, with its interval."""

from functools import cache

import numpy as np

from core.search.compare import Estimate

from .strategies import COLOURS, SHORT_NAMES
from .vega import (
    FITTED,
    INK,
    LEFT,
    Spec,
    as_given,
    chart,
    expr,
    extent,
    field,
    layer,
    mark,
    panel,
    show,
    stacked,
    title,
    words,
)


@cache
def _interval_spec(number_format: str) -> Spec:
    x = {"scale": FITTED, "axis": {"title": None, "format": number_format, "tickCount": 4}}
    row = "14 + datum.row * 32"
    style = {"y": expr(row)}
    layers = [
        layer(
            "facts", mark("rule", color=INK, strokeDash=[3, 3], opacity=0.6), x=field("even", **x)
        ),
        layer(
            "rows",
            mark("rule", strokeWidth=5, strokeCap="round", **style),
            x=field("low", **x),
            x2={"field": "high"},
            color=as_given("colour"),
        ),
        layer(
            "rows",
            mark("circle", size=170, opacity=1, **style),
            x=field("value", **x),
            color=as_given("colour"),
        ),
        layer(
            "rows",
            mark("text", x=-LEFT, align="left", fontWeight=600, **style),
            text=words("name"),
            color=as_given("colour"),
        ),
        title("facts.title"),
    ]
    return chart(panel(layers, 64, right=24, bottom=26))


def show_intervals(
    name: str, number_format: str, even: float, estimates: dict[str, Estimate]
) -> None:
    rows = stacked(
        [
            {"row": row, "colour": COLOURS[key], "name": SHORT_NAMES[key], **vars(estimate)}
            for row, (key, estimate) in enumerate(estimates.items())
        ]
    )
    axis = extent(np.hstack([rows["low"], rows["high"], rows["value"], even]))
    alt = f"{name}: intervals for early stopping and pruning. The text below gives the figures."
    show(_interval_spec(number_format), axis | {"even": even, "title": name}, {"rows": rows}, alt)
