"""Each search's difference from tuning, with its luck and the test set's error."""

from functools import cache

import altair as alt
import numpy as np
import pandas as pd

from core.search.compare import Estimate
from core.search.wording.names import SEARCH_NAMES

from ..colours import INK, NO_STOPPING
from ..frame import (
    FITTED,
    LEFT,
    ROW_COLOUR,
    Channel,
    Spec,
    chart_of,
    extent,
    heading,
    show,
    to_spec,
)
from .looks import COLOURS


@cache
def _spec(searches: int) -> Spec:
    labels = "format(datum.value, facts.is_share ? '+.4~%' : '+,.4~r')"
    x: Channel = {"scale": FITTED, "axis": alt.Axis(title=None, labelExpr=labels, tickCount=4)}
    row = alt.expr("14 + datum.row * 32")
    rows = chart_of("rows").encode(ROW_COLOUR)
    error = chart_of("facts").transform_calculate(less="-datum.error", none="0")
    layers = [
        error.mark_rect(color=NO_STOPPING, opacity=0.25, y=0, y2=alt.expr("height")).encode(
            alt.X("less:Q", **x), x2="error:Q"
        ),
        error.mark_rule(color=INK, strokeDash=[3, 3], opacity=0.6).encode(alt.X("none:Q", **x)),
        rows.mark_rule(strokeWidth=5, strokeCap="round", y=row).encode(
            alt.X("low:Q", **x), x2="high:Q"
        ),
        rows.mark_circle(size=170, opacity=1, y=row).encode(alt.X("value:Q", **x)),
        rows.mark_text(x=-LEFT, align="left", fontWeight=600, y=row).encode(text="name:N"),
        heading("facts.title"),
    ]
    return to_spec(layers, 32 * searches, right=24, bottom=26)


def show_intervals(name: str, is_share: bool, error: float, estimates: dict[str, Estimate]) -> None:
    rows = pd.DataFrame(
        [
            (row, COLOURS[key], SEARCH_NAMES[key], gap.value, gap.low, gap.high)
            for row, (key, gap) in enumerate(estimates.items())
        ],
        columns=["row", "colour", "name", "value", "low", "high"],
    )
    axis = extent(np.append(rows[["low", "high", "value"]], [-error, error]))
    facts = axis | {"error": error, "title": name, "is_share": is_share}
    show(
        _spec(len(rows)),
        facts,
        {"rows": rows},
        f"{name}, with intervals. The text below gives the figures.",
    )
