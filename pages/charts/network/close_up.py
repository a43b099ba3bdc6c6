"""A stretch of the validation curve, large enough to apply the rule by eye."""

from functools import lru_cache

import altair as alt
import numpy as np
import pandas as pd

from core.stopping import History

from ..colours import INK, PAPER, VALIDATION
from ..frame import FITTED, Spec, chart_of, extent, haloed, heading, show, to_spec
from ..playback import with_handlers


@lru_cache(maxsize=16)
def _spec(first: int, last: int) -> Spec:
    epochs = alt.Scale(domain=[first - 0.5, last + 0.5], nice=False, zero=False)
    points = chart_of("close_up").encode(
        alt.X("epoch:Q", scale=epochs, axis=alt.Axis(title="Epoch", format="d", tickMinStep=1)),
        alt.Y("loss:Q", scale=FITTED, title="Validation loss"),
    )
    is_pointed_at = "datum.epoch == pointed"
    reading = "'Epoch ' + datum.epoch + ': loss ' + format(datum.loss, '.3f')"
    layers = [
        chart_of("close_up")
        .transform_filter(is_pointed_at)
        .mark_rule(color=INK, opacity=0.4)
        .encode(alt.X("epoch:Q")),
        points.mark_line(color=VALIDATION, strokeWidth=2),
        points.mark_point(
            stroke=VALIDATION,
            fill=alt.expr(f"datum.is_low ? '{VALIDATION}' : '{PAPER}'"),
            size=alt.expr("datum.is_low ? 70 : 36"),
            opacity=1,
        ),
        *haloed(
            points.transform_filter("datum.is_named").encode(text="epoch:Q"), dy=16, fontWeight=700
        ),
        heading(
            f"{reading} + (datum.is_low ? ', a new low' : '')", dataset="close_up"
        ).transform_filter(is_pointed_at),
    ]
    scrubber = alt.binding_range(min=first, max=last, step=1, name="Epoch")
    spec = to_spec(layers, 220, [alt.param(name="pointed", value=first, bind=scrubber)])
    nearest = f"clamp(round(invert('x', x())), {first}, {last})"
    return with_handlers(spec, {"pointed": [("pointerdown, pointermove", nearest)]})


def show_close_up(history: History, first: int, last: int) -> None:
    epochs = np.arange(max(first, 1), min(last, history.checks) + 1)
    losses, is_low = history.values[epochs - 1], np.isin(epochs, history.improvements)
    # Of several lows in a row, only the last has room for its number.
    is_named = is_low & ~np.isin(epochs + 1, history.improvements)
    frame = pd.DataFrame({"epoch": epochs, "loss": losses, "is_low": is_low, "is_named": is_named})
    show(
        _spec(int(epochs[0]), int(epochs[-1])),
        extent(losses, margin=0.16),
        {"close_up": frame},
        "Validation loss by epoch, with each new low marked. The slider reads out one epoch.",
    )
