"""One quantity against patience, with the chosen patience marked."""

from functools import cache

import numpy as np

from .vega import (
    FITTED,
    INK,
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
def _spec(number_format: str, log: bool) -> Spec:
    scale = {
        "type": "log" if log else "linear",
        "nice": False,
        "domain": expr("[1, facts.largest || 2]"),
    }
    axis = {"title": "Patience", "format": ",d", "tickMinStep": 1}
    x = field(
        "patience", scale=scale, axis=axis | ({"values": [10**n for n in range(7)]} if log else {})
    )
    y = field("value", scale=FITTED, axis={"title": None, "format": number_format, "tickCount": 4})
    chosen = "datum.main && datum.patience == facts.patience"
    tooltip = [words("series"), field("patience"), field("value", format=number_format)]
    points = layer("sweep", mark("circle", size=120, opacity=0), x=x, y=y, tooltip=tooltip)
    layers = [
        layer(
            "sweep",
            mark("line", strokeWidth=1.5, strokeDash=[4, 3], clip=True),
            "!datum.main",
            x=x,
            y=y,
            color=as_given("colour"),
        ),
        layer(
            "sweep",
            mark("line", strokeWidth=3, clip=True),
            "datum.main",
            x=x,
            y=y,
            color=as_given("colour"),
        ),
        layer("sweep", mark("circle", size=110, opacity=1, color=INK), chosen, x=x, y=y),
        title(f"facts.title + ': ' + format(datum.value, '{number_format}')", "sweep", chosen),
        points,
    ]
    return chart(panel(layers, 150))


def show_sweep(
    name: str,
    number_format: str,
    colour: str,
    patiences: np.ndarray,
    patience: int,
    series: dict[str, np.ndarray],
) -> None:
    """The first series is drawn solid and read out in the title; a second is dashed."""
    data = stacked(
        [
            {
                "series": whose,
                "main": index == 0,
                "colour": colour,
                "patience": patiences,
                "value": own,
            }
            for index, (whose, own) in enumerate(series.items())
        ]
    )
    facts = extent(data["value"]) | {
        "title": name,
        "patience": patience,
        "largest": max(patiences[-1], 2),
    }
    spec = _spec(number_format, log=bool(patiences[-1] > 60))
    show(spec, facts, {"sweep": data}, f"{name}, for each patience.")
