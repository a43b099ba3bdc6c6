"""Each cure's test accuracy and cost, trained to the end and stopped early."""

from functools import cache

import altair as alt
import pandas as pd

from core.network.cures import Cures
from core.network.wording.cures import NAMES

from ..colours import INK, KEPT, NO_STOPPING
from ..frame import FITTED, LEFT, ROW_COLOUR, Spec, chart_of, extent, haloed, show, to_spec

_GROUP, _LINE = 70, 20  # pixels for a cure, and for one of its two lines
_COSTS = 62


@cache
def _spec(groups: int) -> Spec:
    y = alt.expr(f"datum.group * {_GROUP} + (datum.line + 1) * {_LINE} + 10")
    accuracy = alt.Axis(title="Mean test accuracy", format=".3~%", tickCount=4)
    rows = chart_of("cures")
    scores = rows.encode(alt.X("accuracy:Q", scale=FITTED, axis=accuracy))
    right_edge = alt.expr(f"width + {_COSTS}")
    layers = [
        scores.transform_filter("datum.group == 0 && datum.line == 1").mark_rule(
            color=KEPT, strokeDash=[4, 4], opacity=0.6
        ),
        rows.mark_rect(x=36, x2=alt.expr("width"), y=y, height=1, color=INK, opacity=0.15),
        *haloed(
            rows.transform_filter("datum.line == 0").encode(text="cure:N"),
            x=-LEFT,
            y=alt.expr(f"datum.group * {_GROUP} + 10"),
            align="left",
            fontWeight=700,
        ),
        rows.mark_text(x=-LEFT, y=y, align="left", fontSize=14).encode(ROW_COLOUR, text="way:N"),
        scores.mark_circle(y=y, size=130, opacity=1).encode(ROW_COLOUR),
        *haloed(scores.encode(text=alt.Text("accuracy:Q", format=".1%")), y=y, dx=9, align="left"),
        rows.mark_text(x=right_edge, y=y, align="right").encode(
            alt.Text("epochs:Q", format=",.0f")
        ),
        chart_of("facts").mark_text(
            text="Epochs", x=right_edge, y=10, align="right", fontWeight=700
        ),
    ]
    return to_spec(layers, groups * _GROUP, right=_COSTS, top=0)


def show_cures(cures: Cures) -> None:
    ways = [("to the end", NO_STOPPING, cures.to_the_end), ("with stopping", KEPT, cures.stopped)]
    rows = pd.DataFrame(
        {
            "group": group,
            "line": line,
            "cure": NAMES[cure],
            "way": way,
            "colour": colour,
            "accuracy": treatments[cure].accuracy,
            "epochs": treatments[cure].epochs,
        }
        for group, cure in enumerate(cures.stopped)
        for line, (way, colour, treatments) in enumerate(ways)
    )
    axis = extent(rows.accuracy)
    axis["low"] -= 0.25 * (axis["high"] - axis["low"])  # room for the names
    alt_text = "Test accuracy and epochs of each cure, trained to the end and with early stopping."
    show(_spec(len(cures.stopped)), axis, {"cures": rows}, alt_text)
