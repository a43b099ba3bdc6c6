"""A search's cost against its quality, over all patiences."""

from functools import cache

import numpy as np

from core.search.compare import Means

from .strategies import COLOURS, SHORT_NAMES, score_facts
from .vega import (
    FITTED,
    KEPT,
    Columns,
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
def _trade_off_spec() -> Spec:
    x = {
        "scale": {"type": "log", "nice": False, "padding": 24},
        "axis": {
            "title": "CPU seconds for the search (log scale)",
            "format": ",~r",
            "tickCount": 4,
        },
    }
    y = {
        "scale": FITTED | {"clamp": True},
        "axis": {"title": None, "labelExpr": "format(datum.value, facts.format)"},
    }
    place = {"x": field("seconds", **x), "y": field("value", **y)}
    tooltip = [field("patience"), field("seconds", format=".1f"), field("value", format=".4f")]
    dots = layer(
        "patiences", mark("circle", color=KEPT, size=45, opacity=1), **place, tooltip=tooltip
    )
    layers = [
        layer(
            "patiences", mark("line", color=KEPT, strokeWidth=2), **place, order=field("patience")
        ),
        dots,
        layer(
            "patiences",
            mark("text", text=expr("datum.patience"), dy=16, fontSize=14, color=KEPT),
            "indexof([1, 3, 10, 30, 100, 300, 1000], datum.patience) >= 0",
            **place,
        ),
        layer("marked", mark("circle", size=220, opacity=1), **place, color=as_given("colour")),
        layer(
            "marked",
            mark("text", dy=-17, fontWeight=700),
            **place,
            text=words("name"),
            color=as_given("colour"),
        ),
        title("facts.title"),
    ]
    return chart(panel(layers, 260, top=40))


def show_trade_off(by_patience: dict[int, Means], marked: dict[str, Means], recall: bool) -> None:
    def place(means: Means) -> Columns:
        return {
            "seconds": means.seconds,
            "value": means.test_recall if recall else means.test_log_loss,
        }

    patiences = stacked([place(means) | {"patience": p} for p, means in by_patience.items()])
    marks = stacked(
        [place(m) | {"name": SHORT_NAMES[key], "colour": COLOURS[key]} for key, m in marked.items()]
    )
    facts = extent(np.append(patiences["value"], marks["value"]), margin=0.2) | score_facts(
        recall, "for each patience"
    )
    show(
        _trade_off_spec(),
        facts,
        {"patiences": patiences, "marked": marks},
        "A search's cost against its quality, for each patience.",
    )
