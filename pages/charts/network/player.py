"""The network page's player: losses, gallery and accuracies, all on one clock.

It is one layered view, with the lower panels placed in pixels below the plot. Streamlit would
rebuild a concatenated chart at every resize, and so lose a paused position.
"""

from functools import lru_cache
from typing import Any

import altair as alt
import numpy as np
import pandas as pd
from streamlit.delta_generator import DeltaGenerator

from core.network.run import Run
from core.network.settings import Watch
from core.stopping import Rule

from ..colours import TEST, TRAINING, VALIDATION
from ..frame import Layer, Spec, heading, show, to_spec
from ..lines import CHECKS, LABEL_ROOM, Line, line_frame, line_layers
from ..playback import phase, playback_handlers, playback_params, with_handlers
from ..stopping import GAUGE, TOP, channels, stopping_data, stopping_layers
from .gallery import GALLERY_LAYOUT, MOST_IMAGES, gallery_frame, gallery_layers

_HEIGHT = 235
_COUNT_AT, _GALLERY_AT = "height + 52", "height + 73"
_ACCURACY_AT = "height + gallery + 112"


def _accuracy_layers() -> Layer:
    pixels = [alt.expr(f"{_ACCURACY_AT} + 120"), alt.expr(_ACCURACY_AT)]
    scale = alt.Scale(domain=alt.expr("[facts.lowest_accuracy, 1]"), nice=False, range=pixels)
    x = {"scale": CHECKS, "axis": None}
    y = {"scale": scale, "axis": alt.Axis(title=None, format="%", tickCount=3, orient="left")}
    title = heading("'Accuracy, over the same epochs'", alt.expr(f"{_ACCURACY_AT} - 20"))
    return alt.layer(*line_layers("accuracies", x, y, clip=False), title)


@lru_cache(maxsize=32)
def _spec(epochs: int, measure: str) -> Spec:
    repeated = "'Wrong labels repeated: ' + datum.count + ' of ' + facts.wrong"
    count = heading(
        f"facts.wrong ? {repeated} : 'No label is wrong. Try Noisy.'",
        alt.expr(_COUNT_AT),
        "memorised",
    ).transform_filter("datum.check == min(playhead, facts.done)")
    x, y = channels("Epoch", measure)
    x["axis"] = alt.Axis(title="Epoch", format="d", tickMinStep=1, titlePadding=0)
    layers = [
        alt.layer(*stopping_layers(x, y, corner="'Epoch ' + playhead")),
        count,
        *gallery_layers(_GALLERY_AT),
        _accuracy_layers(),
    ]
    rewind = alt.param(name="rewind", value=0)
    params = [*playback_params(1, epochs, "Epoch"), rewind, GAUGE, *GALLERY_LAYOUT]
    spec = to_spec(
        layers, _HEIGHT, params, LABEL_ROOM, TOP, "gallery + 242", separate_y_scales=True
    )
    # Slow enough to follow the counter up to the stop, a pause while the weights return, then fast.
    speed = f"clock < facts.trained ? max(7, facts.trained / 5) : {epochs / 4}"
    handlers = playback_handlers(1, epochs, speed, limit="rewind < 1 ? facts.trained : facts.done")
    handlers |= phase("rewind", "facts.complete && clock >= facts.trained", seconds=0.8)
    return with_handlers(spec, handlers)


def show_run(run: Run, rule: Rule, watch: Watch, marked: bool, slot: DeltaGenerator) -> Any:
    """Unless `marked`, nothing shows what the rule does."""
    measure = "accuracy" if watch == "validation_accuracy" else "loss"
    lines = [
        Line("validation", VALIDATION, getattr(run.validation, measure)),
        Line("training", TRAINING, getattr(run.train, measure)),
    ]
    if watch == "training_loss":
        lines.reverse()
    outcome, epochs = run.result(rule, watch).outcome, np.arange(run.epochs_done)
    facts, frames = stopping_data(lines, run.history(rule, watch), outcome if marked else None)
    accuracies = [
        Line("training", TRAINING, run.train.accuracy),
        Line("validation", VALIDATION, run.validation.accuracy),
        Line("test", TEST, run.test.accuracy),
    ][: 3 if marked else 1]
    settled = np.nan_to_num([line.values[len(epochs) // 20 :] for line in accuracies])
    lowest = max(0.0, min(0.8, settled.min() - 0.05))
    facts |= {
        "run": str(hash((run.settings, marked))),
        "checks": run.settings.epochs,
        "complete": marked and (bool(outcome.stopped) or run.epochs_done == run.settings.epochs),
        "wrong": len(run.mislabelled.rows),
        "images": min(len(run.mislabelled.rows), MOST_IMAGES),
        "lowest_accuracy": lowest,
    }
    frames |= {
        "accuracies": line_frame(accuracies, epochs, lowest, 1, gap=0.15, overshoot=0),
        "memorised": pd.DataFrame({"check": epochs + 1, "count": run.memorised}),
        "gallery": gallery_frame(run),
    }
    alt_text = (
        "Training and validation curves by epoch, marked where training stops and what is kept; "
        "below, the mislabelled images and the accuracies. The verdict gives the result in words."
    )
    return show(_spec(run.settings.epochs, measure.capitalize()), facts, frames, alt_text, slot)
