"""The network page's player: losses, gallery and accuracies, all on one clock.

It is one layered view, with the lower panels placed in pixels below the plot. Streamlit would
rebuild a concatenated chart at every resize, and so lose a paused position.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import altair as alt
import numpy as np
import pandas as pd
from streamlit.delta_generator import DeltaGenerator

from core.network.findings import GUESSING_LOSS
from core.network.run import Result, Run
from core.network.settings import Watch
from core.stopping import Rule, value_at

from ..colours import NO_STOPPING, TEST, TRAINING, VALIDATION
from ..frame import Channel, Layer, Spec, chart_of, haloed, heading, show, to_spec
from ..lines import CHECKS, LABEL_ROOM, Line, line_frame, line_layers
from ..playback import phase, playback_handlers, playback_params, with_handlers
from ..stopping import GAUGE, TOP, channels, curve_axis, stopping_data, stopping_layers
from .gallery import GALLERY_LAYOUT, MOST_IMAGES, gallery_frame, gallery_layers

_HEIGHT, _ACCURACY_HEIGHT = 235, 150
_UNDER_THE_PLOT = 46
# The axis opens wide enough for the first epochs, and closes in as the curves fall. The first
# rows of "curves" are one for each epoch.
_ZOOM = alt.param(
    name="high",
    expr="lerp(slice(pluck(data('curves'), 'high'), floor(clock) - 1, ceil(clock)), clock % 1) "
    "|| facts.high",
)
_ZOOM_LAG = 3  # epochs


@dataclass(frozen=True)
class Panels:
    """What the player shows besides the curves."""

    marks: bool = True  # of the rule at work
    gallery: bool = True
    accuracy: bool = True


@dataclass(frozen=True)
class Pinned:
    run: Run
    result: Result  # of its own rule


def _gallery_layers() -> list[Layer]:
    repeated = "'Wrong labels repeated: ' + datum.count + ' of ' + facts.wrong"
    count = heading(
        f"facts.wrong ? {repeated} : 'No label is wrong. Try Noisy.'",
        alt.expr("height + 52"),
        "memorised",
    ).transform_filter("datum.check == min(playhead, facts.done)")
    return [count, *gallery_layers("height + 73")]


def _accuracy_layers(top: str) -> Layer:
    pixels = [alt.expr(f"{top} + {_ACCURACY_HEIGHT}"), alt.expr(top)]
    scale = alt.Scale(domain=alt.expr("[facts.lowest_accuracy, 1]"), nice=False, range=pixels)
    x = {"scale": CHECKS, "axis": None}
    y = {"scale": scale, "axis": alt.Axis(title=None, format="%", tickCount=4, orient="left")}
    title = heading("'Accuracy, over the same epochs'", alt.expr(f"{top} - 20"))
    return alt.layer(*line_layers("accuracies", x, y, clip=False), title)


def _pinned_layers(x: Channel, y: Channel) -> list[Layer]:
    curve = chart_of("pinned").encode(alt.X("check:Q", **x), alt.Y("value:Q", **y))
    kept = curve.transform_filter("datum.is_kept && inrange(datum.value, [facts.low, high])")
    name = curve.transform_filter("datum.check == 1").encode(
        x=alt.value(alt.expr("width / 2")), y=alt.value(10)
    )
    return [
        curve.mark_line(color=NO_STOPPING, strokeDash=[5, 3], clip=True),
        kept.mark_circle(color=NO_STOPPING, size=140, opacity=1),
        *haloed(name, text="- - pinned run", color=NO_STOPPING, fontWeight=600),
    ]


@lru_cache(maxsize=32)
def _spec(epochs: int, measure: str, has_gallery: bool, has_accuracy: bool) -> Spec:
    x, y = channels("Epoch", measure)
    x["axis"] = alt.Axis(title="Epoch", format="d", tickMinStep=1, titlePadding=0)
    y["scale"] = alt.Scale(domain=alt.expr("[facts.low, high]"), nice=False, zero=False)
    plot = [*_pinned_layers(x, y), *stopping_layers(x, y, "'Epoch ' + playhead", "high")]
    layers, bottom = [alt.layer(*plot)], str(_UNDER_THE_PLOT)
    if has_gallery:
        layers, bottom = [*layers, *_gallery_layers()], "gallery + 76"
    if has_accuracy:
        layers.append(_accuracy_layers(f"height + {bottom} + 36"))
        bottom = f"{bottom} + {_ACCURACY_HEIGHT + 46}"
    rewind = alt.param(name="rewind", value=0)
    params = [*playback_params(1, epochs, "Epoch"), rewind, _ZOOM, GAUGE, *GALLERY_LAYOUT]
    spec = to_spec(layers, _HEIGHT, params, LABEL_ROOM, TOP, bottom, separate_y_scales=True)
    # Slow enough to follow the counter up to the stop, a pause while the weights return, then fast.
    speed = f"clock < facts.trained ? max(7, min(clock, facts.trained / 5)) : {epochs / 4}"
    handlers = playback_handlers(1, epochs, speed, limit="rewind < 1 ? facts.trained : facts.done")
    handlers |= phase("rewind", "facts.complete && clock >= facts.trained", seconds=0.8)
    return with_handlers(spec, handlers)


def show_run(
    run: Run,
    rule: Rule,
    watch: Watch,
    panels: Panels,
    slot: DeltaGenerator,
    pinned: Pinned | None = None,
) -> Any:
    measure = "accuracy" if watch == "validation_accuracy" else "loss"
    lines = [
        Line("validation", VALIDATION, getattr(run.validation, measure)),
        Line("training", TRAINING, getattr(run.train, measure)),
    ]
    if watch == "training_loss":
        lines.reverse()
    earlier = getattr(pinned.run.validation, measure) if pinned else np.empty(0)
    earlier_kept = pinned.result.kept if pinned else None
    outcome = run.result(rule, watch).outcome
    marked = [value_at(lines[0].values, epoch) for epoch in (outcome.kept, outcome.best)]
    # A pinned run that blew up must not flatten this one.
    marked += np.minimum([value_at(earlier, earlier_kept), *earlier[-1:]], GUESSING_LOSS).tolist()
    axis = curve_axis(lines, marked)
    if measure == "accuracy":  # it starts low, and cannot blow up
        axis["low"] = _lowest(lines)
    highs = _zoom(lines, axis["high"])

    facts, frames = stopping_data(
        lines, run.history(rule, watch), outcome if panels.marks else None, axis, highs
    )
    has_ended = bool(outcome.stopped) or run.epochs_done == run.settings.epochs
    facts |= {
        "run": str(hash((run.settings, panels))),
        "checks": max(run.settings.epochs, len(earlier)),
        "complete": panels.marks and has_ended,
    }
    checks = np.arange(len(earlier)) + 1
    frames["pinned"] = pd.DataFrame(
        {"check": checks, "value": earlier.clip(max=1e4), "is_kept": checks == earlier_kept}
    )
    epochs = np.arange(run.epochs_done)
    if panels.gallery:
        wrong = len(run.mislabelled.rows)
        facts |= {"wrong": wrong, "images": min(wrong, MOST_IMAGES)}
        frames["memorised"] = pd.DataFrame({"check": epochs + 1, "count": run.memorised})
        frames["gallery"] = gallery_frame(run)
    if panels.accuracy:
        accuracies = [
            Line("training", TRAINING, run.train.accuracy),
            Line("validation", VALIDATION, run.validation.accuracy),
            Line("test", TEST, run.test.accuracy),
        ]
        facts["lowest_accuracy"] = lowest = _lowest(accuracies)
        frames["accuracies"] = line_frame(accuracies, epochs, lowest, 1, gap=0.12)
    spec = _spec(run.settings.epochs, measure.capitalize(), panels.gallery, panels.accuracy)
    alt_text = "Training and validation curves by epoch. The text beside them gives the result."
    return show(spec, facts, frames, alt_text, slot)


def _lowest(accuracies: list[Line]) -> float:
    """For an axis that holds every one of them."""
    values = np.nan_to_num([line.values for line in accuracies], nan=1)
    return float(np.clip(values.min() - 0.02, 0, 0.8))


def _zoom(lines: list[Line], settled: float) -> np.ndarray:
    """The axis's top at each epoch. It never rises again, so a blow-up leaves the picture."""
    highest = np.nan_to_num(np.fmax.reduce([line.values for line in lines]), nan=settled)
    lagging = np.pad(np.minimum.accumulate(highest), (_ZOOM_LAG, 0), "edge")[:-_ZOOM_LAG]
    highs: np.ndarray = np.maximum(1.05 * lagging, settled)
    return highs
