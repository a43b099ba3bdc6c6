"""The mislabelled images, each with the answer that the network gives at the playhead."""

import base64
import io
from functools import cache

import numpy as np
from PIL import Image

from core.network.digits import PIXELS, load_digits
from core.network.run import Run

from .lines import LABEL_ROOM
from .vega import (
    INK,
    LEFT,
    TRAINING,
    VALIDATION,
    Columns,
    Spec,
    expr,
    label,
    layer,
    mark,
    panel,
    words,
)

MOST_IMAGES = 60
_TILE = 56
# The gallery spans the margins too, and wraps to fit.
GALLERY_LAYOUT = [
    {"name": "span", "expr": f"width + {LEFT + LABEL_ROOM - 2}"},
    {"name": "across", "expr": f"max(1, floor(span / {_TILE + 1}))"},
    {"name": "gallery", "expr": f"facts.images ? 52 + ceil(facts.images / across) * {_TILE} : 0"},
]


def gallery_panel() -> Spec:
    left = f"datum.place % across * span / across - {LEFT}"
    top = f"floor(datum.place / across) * {_TILE} + 46"
    epoch = "min(floor(playhead), facts.done)"
    answer = f"slice(datum.answers, {epoch} - 1, {epoch})"

    def part(kind: str, right: int, down: int, **style: object) -> Spec:
        return mark(kind, x=expr(f"{left} + {right}"), y=expr(f"{top} + {down}"), **style)

    corner = {"x2": expr(f"{left} + 54"), "y2": expr(f"{top} + 53"), "cornerRadius": 5}
    shade = part(
        "rect", 0, 0, color=TRAINING, opacity=expr(f"{answer} == datum.given ? 0.45 : 0"), **corner
    )
    image = part("image", 3, 3, width=32, height=32, align="left", baseline="top", smooth=False)
    colour = expr(f"{answer} == datum.truth ? '{VALIDATION}' : '{INK}'")
    said = part("text", 45, 20, text=expr(answer), fontSize=21, fontWeight=700, color=colour)
    labels = part(
        "text", 3, 45, text=expr("datum.truth + ' → ' + datum.given"), fontSize=13, align="left"
    )
    which = "facts.wrong > facts.images ? 'The first ' + facts.images : 'Each image'"
    keys = [
        f"({which}) + ': true digit → given label, and the answer.'",
        "'Blue answers are right. Shaded ones repeat the label.'",
    ]
    layers = [
        *(layer("gallery", own) for own in (shade, said, labels)),
        layer("gallery", image, url=words("picture")),
        *(
            label(key, -LEFT, 14 + 18 * row, "facts.images", fontSize=14)
            for row, key in enumerate(keys)
        ),
    ]
    return panel(layers, 1, right=LABEL_ROOM, top=0, bottom="gallery")


@cache
def _picture(row: int) -> str:
    """At most 1,797 of them, of about 200 bytes each."""
    pixels = (load_digits()[0][row, :PIXELS].reshape(8, 8) * 255).astype(np.uint8)
    file = io.BytesIO()
    Image.fromarray(255 - pixels).save(file, "png")
    return f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"


def gallery_data(run: Run) -> Columns:
    wrong, first = run.mislabelled, slice(MOST_IMAGES)
    letters = np.frombuffer(b"0123456789?", np.uint8)[run.answers.T[first]]
    return {
        "place": np.arange(len(letters)),
        "picture": np.array([_picture(row) for row in wrong.rows[first].tolist()], str),
        "truth": wrong.true_labels[first].astype(str),
        "given": wrong.labels[first].astype(str),
        "answers": np.array([own.tobytes().decode() for own in letters], str),
    }
