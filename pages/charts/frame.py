"""What every chart shares: named data, a steady frame, and the way to the browser.

Single values that change, such as an axis's ends or a title, travel as the one row of the dataset
"facts". Expressions read them as `facts.name`.
"""

from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np
import pandas as pd
import pyarrow as pa
import streamlit as st
from numpy.typing import ArrayLike
from streamlit.delta_generator import DeltaGenerator

from .colours import INK, PAPER

type Spec = dict[str, Any]
type Layer = Any  # an Altair chart, or several layered
type Channel = dict[str, Any]  # a scale and an axis, for every layer to share
LEFT = 62  # pixels for the y axis

# Each row holds its own colour.
ROW_COLOUR = alt.Color("colour:N", scale=None)
FITTED = alt.Scale(domain=alt.expr("[facts.low, facts.high]"), nice=False, zero=False)
DIAMOND: dict[str, Any] = {
    "shape": "diamond",
    "size": 200,
    "color": INK,
    "strokeWidth": 2,
    "opacity": 1,
}
_FACTS = alt.param(name="facts", expr="length(data('facts')) ? data('facts')[0] : {}")
_SEPARATE_Y_SCALES = alt.Resolve(scale={"y": "independent"}, axis={"x": "independent"})
_LOOK = alt.Config(
    axis=alt.AxisConfig(
        labelFontSize=14,
        titleFontSize=14,
        labelColor=INK,
        titleColor=INK,
        titlePadding=6,
        labelPadding=5,
        tickCount=5,
    ),
    axisX=alt.AxisConfig(grid=False, labelOverlap="greedy", labelSeparation=6),
    text=alt.MarkConfig(fontSize=15, color=INK),
    mark=alt.MarkConfig(aria=False, tooltip=None),  # the chart has a text alternative instead
    view=alt.ViewConfig(stroke=None),
)


def chart_of(dataset: str) -> Any:
    return alt.Chart(alt.NamedData(dataset))


def heading(text: str, y: Any = -20, dataset: str = "facts") -> Any:
    """A computed line of bold text, from the frame's left edge."""
    return chart_of(dataset).mark_text(
        text=alt.expr(text),
        x=-LEFT,
        y=y,
        align="left",
        fontSize=16,
        fontWeight=700,
        limit=alt.expr(f"width + {LEFT + 12}"),
    )


def haloed(chart: Any, **text: Any) -> list[Layer]:
    """Text that stays readable where a curve runs through it."""
    return [chart.mark_text(**text, stroke=PAPER, strokeWidth=5), chart.mark_text(**text)]


def to_spec(
    layers: Sequence[Layer],
    height: int,
    params: Sequence[Any] = (),
    right: int = 14,
    top: int | str = 32,
    bottom: int | str = 46,
    separate_y_scales: bool = False,
) -> Spec:
    """The plot, inside an invisible frame: margins fitted to moving labels would make it jump."""
    frame = chart_of("facts").mark_rect(
        opacity=0,
        x=-LEFT,
        x2=alt.expr(f"width + {right}"),
        y=alt.expr(f"-({top})"),
        y2=alt.expr(f"height + {bottom}"),
    )
    # In one call, since each chained method would copy every layer.
    chart = alt.LayerChart(
        layer=[frame, *layers],
        params=[param.param for param in (_FACTS, *params)],
        resolve=_SEPARATE_Y_SCALES if separate_y_scales else alt.Undefined,
        height=height,
        autosize=alt.AutoSizeParams(type="fit-x", contains="padding"),
        padding={"left": 0, "right": 0, "top": 0, "bottom": 0},
        usermeta={"embedOptions": {"renderer": "svg"}},
        config=_LOOK,
    )
    # The tests validate every spec, so that a cold start need not.
    spec: Spec = chart.to_dict(validate=False)
    return spec


def show(
    spec: Spec,
    facts: dict[str, Any],
    frames: dict[str, pd.DataFrame],
    alt_text: str,
    slot: DeltaGenerator | None = None,
    **options: Any,
) -> Any:
    """Returns the chart's place, where a later call can replace its data."""
    datasets = {name: _arrow(dict(frame.items())) for name, frame in frames.items()}
    datasets["facts"] = _arrow({name: [value] for name, value in facts.items()})
    return (slot or st).vega_lite_chart(
        spec=spec | {"datasets": datasets}, width="stretch", alt=alt_text, **options
    )


def _arrow(columns: dict[Any, Any]) -> pa.Table:
    """Numbers as floats, since 64-bit integers reach the browser as BigInt; null if not finite."""

    def column(cells: ArrayLike) -> pa.Array:
        values = np.asarray(cells)
        if values.dtype.kind in "UO":
            return pa.array(values.tolist(), pa.string())
        values = values.astype(float)
        return pa.array(values, mask=~np.isfinite(values))

    return pa.table({name: column(cells) for name, cells in columns.items()})


def extent(values: ArrayLike, margin: float = 0.08) -> dict[str, float]:
    """The facts `low` and `high`, for an axis that holds these values."""
    numbers = np.asarray(values, float)
    finite = numbers[np.isfinite(numbers)]
    low, high = (finite.min(), finite.max()) if finite.size else (0.0, 1.0)
    room = (high - low) * margin or abs(high) * 0.01 or 0.01
    return {"low": low - room, "high": high + room}
