"""The network page's player: the stopping panel, the gallery and the accuracies, on one playhead."""

import base64
import io
from functools import cache, lru_cache

import numpy as np
from PIL import Image
from streamlit.delta_generator import DeltaGenerator

from core.network.digits import PIXELS, load_digits
from core.network.run import Run
from core.network.settings import Rule

from .lines import CHECKS, LABEL_ROOM, Line, line_data, line_layers
from .playback import phase, playback
from .stopping import GAUGE, stopping_data, stopping_panel
from .vega import (
    INK,
    LEFT,
    TEST,
    TRAINING,
    VALIDATION,
    Columns,
    Spec,
    chart,
    expr,
    field,
    label,
    layer,
    mark,
    panel,
    show,
    title,
    words,
)

MOST_IMAGES = 60
_TILE_HEIGHT = 56
_NOW = "datum.check == min(floor(playhead), facts.done)"
# The gallery spans the margins too, and wraps to fit.
_LAYOUT = [
    {"name": "span", "expr": f"width + {LEFT + LABEL_ROOM - 2}"},
    {"name": "across", "expr": "max(1, floor(span / 57))"},
    {
        "name": "gallery",
        "expr": f"facts.images ? 52 + ceil(facts.images / across) * {_TILE_HEIGHT} : 0",
    },
]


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


def _gallery_panel() -> Spec:
    left = f"datum.place % across * span / across - {LEFT}"
    top = f"floor(datum.place / across) * {_TILE_HEIGHT} + 46"
    answer = "slice(datum.answers, min(floor(playhead), facts.done) - 1, min(floor(playhead), facts.done))"
    repeats = f"{answer} == datum.given"

    def tile(kind: str, right: int, down: int, **style: object) -> Spec:
        return mark(kind, x=expr(f"{left} + {right}"), y=expr(f"{top} + {down}"), **style)

    some = "facts.wrong > facts.images ? 'The first ' + facts.images : 'Each image'"
    keys = [
        f"({some}) + ': true digit → given label, and the answer.'",
        "'Blue answers are right. Shaded ones repeat the label.'",
    ]
    layers = [
        layer("gallery", tile("rect", 0, 0, x2=expr(f"{left} + 54"), y2=expr(f"{top} + 53"), cornerRadius=5,
                              color=TRAINING, opacity=expr(f"{repeats} ? 0.45 : 0"))),
        layer("gallery", tile("image", 3, 3, width=32, height=32, align="left", baseline="top", smooth=False),
              url=words("picture")),
        layer("gallery", tile("text", 45, 20, text=expr(answer), fontSize=21, fontWeight=700,
                              color=expr(f"{answer} == datum.truth ? '{VALIDATION}' : '{INK}'"))),
        layer("gallery", tile("text", 3, 45, text=expr("datum.truth + ' → ' + datum.given"), fontSize=13, align="left")),
        *(label(key, -LEFT, 14 + 18 * row, "facts.images", fontSize=14) for row, key in enumerate(keys)),
    ]  # fmt: skip
    return panel(layers, 1, right=LABEL_ROOM, top=0, bottom="gallery")


@lru_cache(maxsize=32)
def _spec(epochs: int, measure: str) -> Spec:
    # Slow enough to follow the counter up to the stop, a pause while the weights return, then fast.
    speed = f"playhead < facts.trained ? max(7, facts.trained / 5) : {epochs / 3}"
    limit = "rewind < 1 ? facts.trained : facts.done"
    params = [
        *playback(1, epochs, "Epoch", speed, limit),
        phase("rewind", "facts.complete && playhead >= facts.trained", seconds=0.8),
        GAUGE,
        *_LAYOUT,
    ]
    panels = (
        stopping_panel("Epoch", measure),
        _memorised_panel(),
        _gallery_panel(),
        _accuracy_panel(),
    )
    return chart(*panels, params=params)


@cache
def _picture(row: int) -> str:
    """At most 1,797 of them, of about 200 bytes each."""
    pixels = (load_digits()[0][row, :PIXELS].reshape(8, 8) * 255).astype(np.uint8)
    file = io.BytesIO()
    Image.fromarray(255 - pixels).save(file, "png")
    return f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"


def _gallery(run: Run) -> Columns:
    wrong, first = run.mislabelled, slice(MOST_IMAGES)
    letters = np.frombuffer(b"0123456789?", np.uint8)[run.answers.T[first]]
    return {
        "place": np.arange(len(letters)),
        "picture": np.array([_picture(row) for row in wrong.rows[first].tolist()], str),
        "truth": wrong.true_labels[first].astype(str),
        "given": wrong.labels[first].astype(str),
        "answers": np.array([own.tobytes().decode() for own in letters], str),
    }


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
        "gallery": _gallery(run),
    }
    alt = (
        "Training and validation curves by epoch, marked where training stops and what is kept; "
        "below, the accuracies and the mislabelled images. The verdict gives the result in words."
    )
    return show(_spec(run.settings.epochs, measure.capitalize()), facts, datasets, alt, slot)
