"""The network page's player: losses, gallery and accuracies, all on one playhead."""

from functools import lru_cache

import numpy as np
from streamlit.delta_generator import DeltaGenerator

from core.network.run import Run
from core.network.settings import Rule

from .gallery import GALLERY_LAYOUT, MOST_IMAGES, gallery_data, gallery_panel
from .lines import CHECKS, LABEL_ROOM, Line, line_data, line_layers
from .playback import phase, playback
from .stopping import GAUGE, stopping_data, stopping_panel
from .vega import (
    TEST,
    TRAINING,
    VALIDATION,
    Spec,
    chart,
    expr,
    field,
    layer,
    mark,
    panel,
    show,
    title,
)

_NOW = "datum.check == min(floor(playhead), facts.done)"


def _accuracy_panel() -> Spec:
    x = {"scale": CHECKS, "axis": {"title": None, "format": "d"}}
    scale = {"domain": expr("[facts.lowest_accuracy, 1]"), "nice": False}
    y = {"scale": scale, "axis": {"title": None, "format": ".0%", "tickCount": 3}}
    layers = [*line_layers("accuracies", x, y), title("'Accuracy'")]
    return panel(layers, 120, right=LABEL_ROOM, bottom=24)


def _memorised_panel() -> Spec:
    x = {"scale": CHECKS, "axis": None}
    scale = {"domain": expr("[0, max(facts.wrong, 1)]"), "nice": False}
    y = {"scale": scale, "axis": {"title": None, "format": "d", "tickCount": 2, "tickMinStep": 1}}
    count = "'Wrong labels repeated: ' + datum.count + ' of ' + facts.wrong"
    area = mark("area", color=TRAINING, opacity=0.55, interpolate="step-after")
    layers = [
        layer(
            "memorised",
            area,
            "datum.check <= playhead",
            x=field("check", **x),
            y=field("count", **y),
        ),
        title(f"facts.wrong ? {count} : 'No label is wrong. Try Noisy.'", "memorised", _NOW),
    ]
    return panel(layers, 44, right=LABEL_ROOM, bottom=4)


@lru_cache(maxsize=32)
def _spec(epochs: int, measure: str) -> Spec:
    # Slow enough to follow the counter up to the stop, a pause while the weights return, then fast.
    speed = f"playhead < facts.trained ? max(7, facts.trained / 5) : {epochs / 3}"
    limit = "rewind < 1 ? facts.trained : facts.done"
    params = [
        *playback(1, epochs, "Epoch", speed, limit),
        phase("rewind", "facts.complete && playhead >= facts.trained", seconds=0.8),
        GAUGE,
        *GALLERY_LAYOUT,
    ]
    panels = (
        stopping_panel("Epoch", measure),
        _memorised_panel(),
        gallery_panel(),
        _accuracy_panel(),
    )
    return chart(*panels, params=params)


def show_run(run: Run, rule: Rule, slot: DeltaGenerator) -> DeltaGenerator:
    measure = "accuracy" if rule.maximize else "loss"
    lines = [
        Line("validation", VALIDATION, getattr(run.validation, measure)),
        Line("training", TRAINING, getattr(run.train, measure)),
    ]
    if rule.watch == "training_loss":
        lines.reverse()
    result, epochs = run.result(rule), np.arange(run.epochs_done)
    facts, datasets = stopping_data(
        lines, run.history(rule), rule.patience, result.kept, result.outcome
    )
    accuracies = [
        Line("training", TRAINING, run.train.accuracy),
        Line("validation", VALIDATION, run.validation.accuracy),
        Line("test", TEST, run.test.accuracy),
    ]
    settled = np.nan_to_num([line.values[len(epochs) // 20 :] for line in accuracies])
    lowest = max(0.0, min(0.8, settled.min() - 0.05))
    facts |= {
        "run": str(hash(run.settings)),
        "checks": run.settings.epochs,
        "complete": bool(result.outcome.stopped) or run.epochs_done == run.settings.epochs,
        "wrong": len(run.mislabelled.rows),
        "images": min(len(run.mislabelled.rows), MOST_IMAGES),
        "lowest_accuracy": lowest,
    }
    datasets |= {
        "accuracies": line_data(accuracies, epochs, lowest, 1, gap=0.15),
        "memorised": {"check": epochs + 1, "count": run.memorised},
        "gallery": gallery_data(run),
    }
    alt = (
        "Training and validation curves by epoch, marked where training stops and what is kept; "
        "below, the accuracies and the mislabelled images. The verdict gives the result in words."
    )
    return show(_spec(run.settings.epochs, measure.capitalize()), facts, datasets, alt, slot)
