"""Colours, and shorthand for writing Vega-Lite specs as plain dictionaries."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import streamlit as st
from numpy.typing import ArrayLike
from streamlit.delta_generator import DeltaGenerator

Spec = dict[str, Any]
Columns = dict[str, Any]  # each an array, or in `stacked` a single value

# Okabe and Ito's hues, shaded to show on both themes. Each means the same on every page.
TRAINING = "#bd7d00"  # the training set, and so its wrong labels
VALIDATION = "#2b83cf"
TEST = "#c2609b"
KEPT = "#009670"  # what early stopping gives you
STOP = "#dd5a12"
NO_STOPPING = "#7f8890"  # training to the end, or to a drawn tree count
PRUNED = "#8f6fe6"
INK = "currentColor"
LEFT = 62  # pixels for the y axis

_CONFIG = {
    "axis": {
        "labelFontSize": 14,
        "titleFontSize": 14,
        "labelColor": INK,
        "titleColor": INK,
        "titlePadding": 6,
        "labelPadding": 5,
        "tickCount": 5,
    },
    "axisX": {"grid": False},
    "text": {"fontSize": 15, "color": INK},
    "mark": {"aria": False, "tooltip": None},  # the chart has a text alternative instead
    "view": {"stroke": None},
}


def expr(expression: str) -> Spec:
    return {"expr": expression}


def field(name: str, **options: Any) -> Spec:
    return {"field": name, "type": "quantitative", **options}


def as_given(name: str) -> Spec:
    """A field that already holds pixels or colours."""
    return {"field": name, "type": "nominal", "scale": None}


def words(name: str) -> Spec:
    return {"field": name, "type": "nominal"}


def layer(
    data: str,
    mark: Spec,
    where: str = "",
    derive: dict[str, str] | None = None,
    /,
    **encoding: Any,
) -> Spec:
    transform: list[Spec] = [{"filter": where}] if where else []
    transform += [{"calculate": value, "as": name} for name, value in (derive or {}).items()]
    return {"data": {"name": data}, "transform": transform, "mark": mark, "encoding": encoding}


def mark(kind: str, **properties: Any) -> Spec:
    return {"type": kind, **properties}


def label(
    text: str, x: float | Spec, y: float | Spec, where: str = "", /, **properties: Any
) -> Spec:
    """One computed line of text, placed in pixels."""
    style = {"align": "left", "text": expr(text), "x": x, "y": y} | properties
    return layer("facts", mark("text", **style), where)


def panel(
    layers: list[Spec], height: int, right: int = 14, top: int = 32, bottom: int | str = 46
) -> Spec:
    """A plot inside an invisible frame. Margins fitted to moving labels would make it jump."""
    edges = {
        "x": -LEFT,
        "x2": expr(f"width + {right}"),
        "y": -top,
        "y2": expr(f"{height} + {bottom}"),
    }
    return {"layer": [layer("facts", mark("rect", opacity=0, **edges)), *layers], "height": height}


def title(text: str, data: str = "facts", where: str = "") -> Spec:
    style = {"x": -LEFT, "y": -20, "align": "left", "fontSize": 16, "fontWeight": 700}
    return layer(data, mark("text", text=expr(text), **style), where)


def chart(*panels: Spec, params: Sequence[Spec] = ()) -> Spec:
    """Expressions read the one row of the dataset "facts" as `facts.name`."""
    facts = {"name": "facts", "expr": "length(data('facts')) ? data('facts')[0] : {}"}
    return {
        **(panels[0] if len(panels) == 1 else {"vconcat": list(panels), "spacing": 6}),
        "params": [facts, *params],
        "autosize": {"type": "fit-x", "contains": "padding"},
        "padding": {"left": 0, "right": 0, "top": 0, "bottom": 0},
        "config": _CONFIG,
        "usermeta": {"embedOptions": {"renderer": "svg"}},
    }


def show(
    spec: Spec,
    facts: dict[str, Any],
    datasets: dict[str, Columns],
    alt: str,
    slot: DeltaGenerator | None = None,
) -> DeltaGenerator:
    """Returns the chart's place, where a later call can replace its data."""
    tables = datasets | {"facts": {name: [value] for name, value in facts.items()}}
    spec = spec | {"datasets": {name: _arrow(columns) for name, columns in tables.items()}}
    return (slot or st).vega_lite_chart(spec=spec, width="stretch", alt=alt)


def _arrow(columns: Columns) -> pa.Table:
    """Numbers as floats, since 64-bit integers reach the browser as BigInt; null if not finite."""

    def column(cells: ArrayLike) -> pa.Array:
        values = np.asarray(cells)
        if values.dtype.kind == "U":
            return pa.array(values.tolist(), pa.string())
        values = values.astype(float)
        return pa.array(values, mask=~np.isfinite(values))

    return pa.table({name: column(cells) for name, cells in columns.items()})


def stacked(parts: list[Columns]) -> Columns:
    """Several series as one long dataset. A single value is repeated down its series."""
    full = [np.broadcast_arrays(*map(np.atleast_1d, part.values())) for part in parts]
    return dict(zip(parts[0], map(np.concatenate, zip(*full, strict=True)), strict=True))


def extent(values: ArrayLike, margin: float = 0.08) -> dict[str, float]:
    """Facts for an axis that holds these values."""
    finite = np.asarray(values, float)[np.isfinite(values)]
    low, high = (finite.min(), finite.max()) if finite.size else (0.0, 1.0)
    room = (high - low) * margin or abs(high) * 0.01 or 0.01
    return {"low": low - room, "high": high + room}


BEST_MARK = mark("point", shape="diamond", size=200, color=INK, strokeWidth=2, opacity=1)
FITTED = {"domain": expr("[facts.low, facts.high]"), "nice": False, "zero": False}
