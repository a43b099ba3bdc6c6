"""Curves over checks that grow with the clock, thin after the stop, and carry their own labels."""

from dataclasses import dataclass
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from .frame import ROW_COLOUR, Layer, chart_of

LABEL_ROOM = 78
CHECKS = alt.Scale(domain=alt.expr("[1, facts.checks]"), nice=False, zero=False)


@dataclass(frozen=True)
class Line:
    label: str
    colour: str
    values: np.ndarray


def spread_labels(
    values: np.ndarray, low: float, high: float | np.ndarray, gap: float | np.ndarray
) -> np.ndarray:
    """Heights near `values` (lines, moments), at least the share `gap` of the axis apart."""
    heights = np.nan_to_num(values, nan=high).clip(low, high)
    order = np.argsort(-heights, axis=0)
    spacing = np.arange(len(values))[:, None] * gap * (high - low)
    downward = np.minimum.accumulate(np.take_along_axis(heights, order, 0) + spacing) - spacing
    np.put_along_axis(heights, order, np.maximum(downward, low + spacing[::-1]), 0)
    return np.asarray(heights)


def line_frame(
    lines: list[Line],
    shown: np.ndarray,
    low: float,
    high: float | np.ndarray,
    gap: float | np.ndarray,
) -> pd.DataFrame:
    """Values go at most ten axes beyond the axis: the browser cannot draw to 1e30."""
    values = np.array([line.values[shown] for line in lines])
    far = 10 * (high - low)
    drawn = values.clip(low - far, high + far)
    return pd.DataFrame(
        {
            "label": np.repeat([line.label for line in lines], len(shown)),
            "colour": np.repeat([line.colour for line in lines], len(shown)),
            "check": np.tile(shown + 1, len(lines)),
            "value": drawn.ravel(),
            "previous": np.column_stack([drawn[:, 0], drawn[:, :-1]]).ravel(),
            "high": np.broadcast_to(high, values.shape).ravel(),
            "label_height": spread_labels(values, low, high, gap).ravel(),
        }
    )


def line_layers(
    dataset: str, x: dict[str, Any], y: dict[str, Any], clip: bool = True
) -> list[Layer]:
    """`x` and `y` hold each channel's scale and axis."""
    # Between two checks, the newest point slides along its segment.
    growing = (
        chart_of(dataset)
        .transform_filter("datum.check < clock + 1")
        .transform_calculate(
            x="min(datum.check, clock)",
            y="datum.check > clock ? lerp([datum.previous, datum.value], clock % 1) : datum.value",
        )
        .encode(alt.X("x:Q", **x), alt.Y("y:Q", **y), ROW_COLOUR)
    )
    curves = growing.encode(detail="label:N")
    return [
        curves.transform_filter("datum.check >= facts.trained").mark_line(
            clip=clip, strokeJoin="round", strokeWidth=2
        ),
        curves.transform_filter("datum.check <= facts.trained").mark_line(
            clip=clip, strokeJoin="round", strokeWidth=4
        ),
        growing.transform_filter("datum.check == min(ceil(clock), facts.done)")
        .mark_text(align="left", dx=8, fontWeight=600)
        .encode(alt.Y("label_height:Q", **y), text="label:N"),
    ]
