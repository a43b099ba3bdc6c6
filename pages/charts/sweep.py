"""One quantity against patience, with the chosen patience marked."""

from functools import cache

import altair as alt
import numpy as np
import pandas as pd

from .colours import INK
from .frame import FITTED, Spec, chart_of, extent, heading, show, to_spec


@cache
def _spec(log: bool) -> Spec:
    scale = alt.Scale(
        type="log" if log else "linear", nice=False, domain=alt.expr("[1, facts.largest || 2]")
    )
    ticks = {"values": [10**n for n in range(7)]} if log else {"tickMinStep": 1}
    tick_label = "format(datum.value, facts.is_share ? '.4~%' : ',.5~r')"
    sweep = chart_of("sweep").encode(
        alt.X("patience:Q", scale=scale, axis=alt.Axis(title="Patience", format=",d", **ticks)),
        alt.Y("main:Q", scale=FITTED, axis=alt.Axis(title=None, labelExpr=tick_label, tickCount=4)),
    )
    colour = alt.expr("facts.colour")
    layers = [
        sweep.mark_line(color=colour, strokeWidth=3, clip=True),
        sweep.mark_line(color=colour, strokeWidth=1.5, strokeDash=[4, 3], clip=True).encode(
            y="other:Q"
        ),
        sweep.transform_filter("datum.patience == facts.patience").mark_circle(
            size=110, opacity=1, color=INK
        ),
        heading("facts.title"),
    ]
    return to_spec(layers, 150)


def show_sweep(
    name: str,
    number_format: str,
    colour: str,
    patiences: np.ndarray,
    patience: int,
    main: np.ndarray,
    other: np.ndarray | None = None,
) -> None:
    """`main` is drawn solid and read out in the title; `other` is dashed."""
    other = np.full(len(main), np.nan) if other is None else other
    chosen = main[patiences == patience][0]
    facts = extent([main, other]) | {
        "title": f"{name}: {chosen:{number_format}}" if np.isfinite(chosen) else name,
        "colour": colour,
        "is_share": "%" in number_format,
        "patience": patience,
        "largest": max(patiences[-1], 2),
    }
    frame = pd.DataFrame({"patience": patiences, "main": main, "other": other})
    show(_spec(bool(patiences[-1] > 60)), facts, {"sweep": frame}, f"{name}, for each patience.")
