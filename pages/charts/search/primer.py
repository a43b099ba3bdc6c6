"""The primer's player: the fitted line and its losses, on one clock.

The losses are the plot proper. The line's panel is placed in pixels: beside them, or above them
where the chart is narrow.
"""

from functools import cache

import altair as alt
import numpy as np
import pandas as pd

from core.search.primer import TREES, Points, Primer
from core.stopping import History, Rule, apply_rule

from ..colours import INK, KEPT, TRAINING, VALIDATION
from ..frame import LEFT, ROW_COLOUR, Channel, Layer, Spec, chart_of, extent, show, to_spec
from ..lines import LABEL_ROOM, Line
from ..playback import phase, playback_handlers, playback_params, with_handlers
from ..stopping import GAUGE, TOP, stopping_data, stopping_layers

_ABOVE = 200  # pixels for the line's panel, where it stands above
_LAYOUT = [
    alt.param(name="wide", expr="width > 440"),
    alt.param(name="losses_from", expr="wide ? width * 0.52 : 0"),
    alt.param(name="across", expr=f"[{-LEFT}, wide ? losses_from - {LEFT + 8} : width + 70]"),
    alt.param(name="upward", expr=f"wide ? [height + 16, -24] : [{-TOP - 34}, {-TOP - _ABOVE}]"),
]


def _fit_layers() -> list[Layer]:
    """Their `x` and `y` run from 0 to 1."""
    across, upward = alt.expr("lerp(across, datum.x)"), alt.expr("lerp(upward, datum.y)")
    place = {"x": alt.value(across), "y": alt.value(upward)}
    fits, keys = chart_of("fits").encode(**place), chart_of("keys").encode(ROW_COLOUR)
    return [
        chart_of("points").mark_circle(size=46, opacity=0.75).encode(ROW_COLOUR, **place),
        fits.transform_filter("datum.trees == playhead").mark_line(
            color=INK, strokeWidth=2, interpolate="step-after"
        ),
        fits.transform_filter("datum.trees == facts.kept && rewind == 1").mark_line(
            color=KEPT, strokeWidth=3.5, interpolate="step-after"
        ),
        keys.transform_filter("datum.row < 3 || rewind == 1")
        .mark_text(
            x=alt.expr("across[0] + datum.row * 74"),
            y=alt.expr("upward[0] + 20"),
            align="left",
            fontSize=14,
            fontWeight=600,
        )
        .encode(text="name:N"),
    ]


@cache
def _spec() -> Spec:
    losses = [alt.expr("losses_from"), alt.expr("width")]
    x: Channel = {
        "scale": alt.Scale(type="log", domain=[1, TREES], nice=False, range=losses),
        "axis": alt.Axis(title="Trees (log scale)", values=[1, 3, 10, 30, 100], format="d"),
    }
    y: Channel = {
        "scale": alt.Scale(domain=alt.expr("[0, facts.high]"), nice=False),
        "axis": alt.Axis(title="Loss", format=".6~g", offset=alt.expr("-losses_from"), grid=False),
    }
    corner = "playhead + (playhead == 1 ? ' tree' : ' trees')"
    layers = [*stopping_layers(x, y, corner), *_fit_layers()]
    params = [*playback_params(0, TREES, "Trees"), alt.param(name="rewind", value=0), GAUGE]
    top = f"{TOP} + (wide ? 0 : {_ABOVE + 6})"
    spec = to_spec(layers, 230, [*params, *_LAYOUT], LABEL_ROOM, top)
    # The first trees change the most, so they come slowly. It rests while the kept model returns.
    limit = f"rewind < 1 ? facts.trained : {TREES}"
    handlers = playback_handlers(0, TREES, "1.5 + clock / 2.5", limit)
    handlers |= phase("rewind", "clock >= facts.trained", seconds=1.2)
    return with_handlers(spec, handlers)


def show_primer(run: Primer, rule: Rule) -> None:
    lines = [
        Line("validation", VALIDATION, run.validation_loss),
        Line("training", TRAINING, run.training_loss),
    ]
    history, outcome = History(run.validation_loss, rule), apply_rule(rule, run.validation_loss)
    axis = {"low": 0, "high": 1.05 * max(line.values.max() for line in lines)}
    facts, frames = stopping_data(lines, history, outcome, axis)
    heights = extent([run.training.y, run.validation.y], margin=0.03)

    def scaled(y: np.ndarray) -> np.ndarray:
        return np.asarray((y - heights["low"]) / (heights["high"] - heights["low"]))

    def dots(points: Points, colour: str) -> pd.DataFrame:
        return pd.DataFrame({"x": points.x, "y": scaled(points.y), "colour": colour})

    steps = np.concatenate([[0], run.cuts, [1]])
    levels = np.column_stack([run.fitted, run.fitted[:, -1]])  # the last level holds to the edge
    keys = {"training": TRAINING, "validation": VALIDATION, "model": INK, "kept": KEPT}
    frames |= {
        "points": pd.concat([dots(run.validation, VALIDATION), dots(run.training, TRAINING)]),
        "fits": pd.DataFrame(
            {
                "trees": np.arange(len(levels)).repeat(len(steps)),
                "x": np.tile(steps, len(levels)),
                "y": scaled(levels).ravel(),
            }
        ),
        "keys": pd.DataFrame(
            {"row": range(len(keys)), "name": keys.keys(), "colour": keys.values()}
        ),
    }
    alt_text = (
        "A line fitted to noisy points, tree by tree, beside its training and validation loss. "
        "The verdict says where it stops."
    )
    show(_spec(), facts | {"run": str(run.learning_rate)}, frames, alt_text)
