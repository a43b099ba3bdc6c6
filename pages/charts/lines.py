"""Curves over checks that grow to the playhead, fade after the stop, and carry their own labels."""

from dataclasses import dataclass

import numpy as np

from .vega import Columns, Spec, as_given, expr, field, layer, mark, stacked, words

LABEL_ROOM = 78
CHECKS = {"domain": expr("[1, facts.checks]"), "nice": False, "zero": False}
# Between two checks, the newest point slides along its segment.
_GROWING = {
    "x": "min(datum.check, playhead)",
    "y": "datum.check > playhead ? lerp([datum.previous, datum.value], playhead % 1) : datum.value",
}


@dataclass(frozen=True)
class Line:
    label: str
    colour: str
    values: np.ndarray


def spread_labels(values: np.ndarray, low: float, high: float, gap: float) -> np.ndarray:
    """Heights near `values` (lines, moments), at least the share `gap` of the axis apart."""
    heights = np.nan_to_num(values, nan=high).clip(low, high)
    order = np.argsort(-heights, axis=0)
    spacing = np.arange(len(values))[:, None] * gap * (high - low)
    downward = np.minimum.accumulate(np.take_along_axis(heights, order, 0) + spacing) - spacing
    np.put_along_axis(heights, order, np.maximum(downward, low + spacing[::-1]), 0)
    return np.asarray(heights)


def line_data(lines: list[Line], shown: np.ndarray, low: float, high: float, gap: float) -> Columns:
    values = np.array([line.values[shown] for line in lines])
    heights = spread_labels(values, low, high, gap)
    far = 10 * (high - low)  # the browser cannot draw to 1e30
    return stacked(
        [
            {
                "label": line.label,
                "colour": line.colour,
                "check": shown + 1,
                "value": own,
                "previous": np.append(own[0], own[:-1]),
                "label_height": height,
            }
            for line, own, height in zip(
                lines, values.clip(low - far, high + far), heights, strict=True
            )
        ]
    )


def line_layers(data: str, x: Spec, y: Spec) -> list[Spec]:
    """`x` and `y` hold each axis's scale and title."""

    def drawn(where: str, **style: float) -> Spec:
        return layer(
            data,
            mark("line", clip=True, strokeJoin="round", **style),
            f"datum.check < playhead + 1 && {where}",
            _GROWING,
            x=field("x", **x),
            y=field("y", **y),
            color=as_given("colour"),
            detail=words("label"),
        )

    return [
        drawn("datum.check >= facts.trained", strokeWidth=2, opacity=0.52),
        drawn("datum.check <= facts.trained", strokeWidth=3.5),
        layer(
            data,
            mark("text", align="left", dx=8, fontWeight=600),
            "datum.check == min(ceil(playhead), facts.done)",
            {"x": _GROWING["x"]},
            x=field("x", **x),
            y=field("label_height", **y),
            text=words("label"),
            color=as_given("colour"),
        ),
    ]
