"""Small pictures of why the losses behave as they do."""

from functools import cache

import altair as alt
import numpy as np
import pandas as pd

from core.network.puzzles import HigherTrainingLoss, TwoBests
from core.network.run import Run

from ..colours import INK, KEPT, TRAINING, VALIDATION
from ..frame import FITTED, ROW_COLOUR, Spec, chart_of, extent, show, to_spec
from ..lines import CHECKS, Line, line_frame

_LINE_OF_THE_KEY = 19


@cache
def _spec(number_format: str, lines: int) -> Spec:
    x = alt.X("check:Q", scale=CHECKS, axis=alt.Axis(title="Epoch", format="d", tickMinStep=1))
    y = alt.Y("value:Q", scale=FITTED, axis=alt.Axis(title=None, format=number_format, tickCount=4))
    key = chart_of("key").mark_text(
        x=0,
        y=alt.expr(f"(datum.place - {lines} + 0.3) * {_LINE_OF_THE_KEY}"),
        align="left",
        fontWeight=600,
    )
    layers = [
        chart_of("named").mark_rule(color=INK, strokeDash=[3, 3]).encode(x),
        chart_of("puzzle").mark_line(clip=True).encode(x, y, ROW_COLOUR, detail="label:N"),
        key.encode(ROW_COLOUR, text="label:N"),
    ]
    return to_spec(layers, 140, top=lines * _LINE_OF_THE_KEY + 4)


def _show(lines: list[Line], named: list[int], number_format: str, alt_text: str) -> None:
    """The epochs that the text names are marked, and the picture ends soon after them."""
    epochs = np.arange(min(max(2 * max(named), 40), len(lines[0].values)))
    axis = extent([line.values[epochs].clip(max=10) for line in lines], margin=0.03)
    key = {"label": [line.label for line in lines], "colour": [line.colour for line in lines]}
    frames = {
        "puzzle": line_frame(lines, epochs, axis["low"], axis["high"], gap=0),
        "named": pd.DataFrame({"check": named}),
        "key": pd.DataFrame(key | {"place": range(len(lines))}),
    }
    show(_spec(number_format, len(lines)), axis | {"checks": len(epochs)}, frames, alt_text)


def show_higher_training_loss(run: Run, found: HigherTrainingLoss) -> None:
    lines = [
        Line("training loss", TRAINING, run.train.loss),
        Line("validation loss", VALIDATION, run.validation.loss),
        Line("training loss without the wrong labels", KEPT, run.parts.true_labels),
    ]
    alt_text = "The training loss with and without the wrong labels, and the validation loss."
    _show(lines if found.share_of_images else lines[:2], [found.epoch], "~g", alt_text)


def show_two_bests(run: Run, found: TwoBests) -> None:
    lines = [
        Line("how often it is right", VALIDATION, run.validation.accuracy),
        Line("how sure it is", INK, run.parts.confidence),
    ]
    named = [found.lowest_loss.epoch, *([] if found.agree else [found.most_accurate.epoch])]
    _show(lines, named, "%", "Accuracy and confidence on the validation images, by epoch.")
