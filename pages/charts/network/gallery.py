"""The mislabelled images, each with the answer that the network gives at the playhead."""

import base64
import io
from functools import cache
from typing import Any

import altair as alt
import numpy as np
import pandas as pd
from PIL import Image

from core.network.digits import PIXELS, load_digits
from core.network.run import Run

from ..colours import INK, TRAINING, VALIDATION
from ..frame import LEFT, Layer, chart_of
from ..lines import LABEL_ROOM

MOST_IMAGES = 60
_TILE, _KEY = 56, 14
# The gallery spans the margins too, and wraps to fit. `gallery` is its height.
GALLERY_LAYOUT = [
    alt.param(name="span", expr=f"width + {LEFT + LABEL_ROOM - 2}"),
    alt.param(name="across", expr=f"max(1, floor(span / {_TILE + 1}))"),
    alt.param(name="is_cut_short", expr="facts.images < facts.wrong"),
    alt.param(
        name="gallery",
        expr=f"(facts.images ? {_KEY} + ceil(facts.images / across) * {_TILE} : 0) "
        "+ (is_cut_short ? 20 : 0)",
    ),
]


def gallery_layers(top: str) -> list[Layer]:
    """`top` is an expression for where it begins."""
    left = f"datum.place % across * span / across - {LEFT}"
    upper = f"{top} + {_KEY} + floor(datum.place / across) * {_TILE}"
    epoch = "min(playhead, facts.done)"
    answer = f"slice(datum.answers, {epoch} - 1, {epoch})"

    def at(right: int, down: int) -> dict[str, Any]:
        return {"x": alt.expr(f"{left} + {right}"), "y": alt.expr(f"{upper} + {down}")}

    tiles = chart_of("gallery")
    shade = tiles.mark_rect(
        **at(0, 0),
        x2=alt.expr(f"{left} + 54"),
        y2=alt.expr(f"{upper} + 53"),
        cornerRadius=5,
        color=TRAINING,
        opacity=alt.expr(f"{answer} == datum.given ? 0.45 : 0"),
    )
    image = tiles.mark_image(
        **at(3, 3), width=32, height=32, align="left", baseline="top", smooth=False
    )
    digit = tiles.mark_text(
        **at(45, 20),
        text=alt.expr(answer),
        fontSize=21,
        fontWeight=700,
        color=alt.expr(f"{answer} == datum.truth ? '{VALIDATION}' : '{INK}'"),
    )
    labels = tiles.mark_text(
        **at(3, 45), text=alt.expr("datum.truth + ' → ' + datum.given"), fontSize=13, align="left"
    )
    wording = (
        "span < 700 ? 'True → wrong label. Shaded: the answer repeats it.' : "
        "'Under each image: its true → wrong label. Beside it: what the network answers, shaded "
        "if that is the wrong label.'"
    )
    key = chart_of("facts").mark_text(
        text=alt.expr(wording), x=-LEFT, y=alt.expr(top), align="left", fontSize=14
    )
    the_rest = chart_of("facts").mark_text(
        text=alt.expr("'These are the first ' + facts.images + ' of the ' + facts.wrong + '.'"),
        x=-LEFT,
        y=alt.expr(f"{top} + gallery - 10"),
        align="left",
        fontSize=14,
    )
    return [
        the_rest.transform_filter("is_cut_short"),
        shade,
        digit,
        labels,
        image.encode(url="picture:N"),
        key.transform_filter("facts.images"),
    ]


@cache
def picture_of(row: int) -> str:
    """At most 1,797 of them, of about 200 bytes each."""
    pixels = (load_digits().images[row, :PIXELS].reshape(8, 8) * 255).astype(np.uint8)
    file = io.BytesIO()
    Image.fromarray(255 - pixels).save(file, "png")
    return f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"


def gallery_frame(run: Run) -> pd.DataFrame:
    wrong, first = run.mislabelled, slice(MOST_IMAGES)
    letters = np.frombuffer(b"0123456789?", np.uint8)[run.answers.T[first]]
    return pd.DataFrame(
        {
            "place": np.arange(len(letters)),
            "picture": np.array([picture_of(row) for row in wrong.rows[first].tolist()], str),
            "truth": wrong.true_labels[first],
            "given": wrong.labels[first],
            "answers": np.array([image.tobytes().decode() for image in letters], str),
        }
    )
