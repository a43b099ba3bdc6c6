"""A few images from each of the three sets, with the labels that they were given."""

from functools import cache

import altair as alt
import numpy as np
import pandas as pd

from core.network.digits import Examples, Split

from ..colours import INK, STOP, TEST, TRAINING, VALIDATION
from ..frame import LEFT, ROW_COLOUR, Spec, chart_of, show, to_spec
from .gallery import picture_of

_ACROSS, _ROW, _IMAGE, _NAMES = 5, 66, 40, 94


@cache
def _spec() -> Spec:
    left = f"{_NAMES - LEFT} + datum.place * (width + {LEFT - _NAMES}) / {_ACROSS}"

    def down(pixels: int) -> alt.ExprRef:
        return alt.expr(f"datum.row * {_ROW} + {pixels}")

    images, names = chart_of("images"), chart_of("sets")
    layers = [
        names.mark_text(x=-LEFT, y=down(12), align="left", fontWeight=700, fontSize=16).encode(
            ROW_COLOUR, text="name:N"
        ),
        names.mark_text(x=-LEFT, y=down(31), align="left", fontSize=14).encode(text="size:N"),
        images.mark_image(
            x=alt.expr(left),
            y=down(0),
            width=_IMAGE,
            height=_IMAGE,
            align="left",
            baseline="top",
            smooth=False,
        ).encode(url="picture:N"),
        images.mark_text(
            x=alt.expr(f"{left} + {_IMAGE / 2}"), y=down(_IMAGE + 10), fontSize=14, fontWeight=600
        ).encode(ROW_COLOUR, text="label:N"),
    ]
    return to_spec(layers, 3 * _ROW, right=0, top=0, bottom=0)


def _sample(examples: Examples) -> Examples:
    """The first few, with one wrong label among them if the set has any."""
    wrong = np.flatnonzero(examples.is_wrong)[:1]
    right = np.flatnonzero(~examples.is_wrong)[: _ACROSS - len(wrong)]
    return examples.take(np.append(right, wrong))


def show_sets(split: Split) -> None:
    sets = {"Training": split.train, "Validation": split.validation, "Test": split.test}
    names = pd.DataFrame(
        {
            "row": range(len(sets)),
            "name": list(sets),
            "size": [f"{len(examples.rows)} images" for examples in sets.values()],
            "colour": [TRAINING, VALIDATION, TEST],
        }
    )
    images = pd.DataFrame(
        {
            "row": row,
            "place": place,
            "picture": picture_of(int(image)),
            "label": f"{label}: wrong" if is_wrong else str(label),
            "colour": STOP if is_wrong else INK,
        }
        for row, sample in enumerate(map(_sample, sets.values()))
        for place, (image, label, is_wrong) in enumerate(
            zip(sample.rows, sample.labels, sample.is_wrong, strict=True)
        )
    )
    alt_text = "Handwritten digits from the training, validation and test sets, with their labels."
    show(_spec(), {"rows": len(sets)}, {"sets": names, "images": images}, alt_text)
