"""Many seeds: their curves, their best epochs, and what stopping did for each."""

from functools import cache

import altair as alt
import numpy as np
import pandas as pd

from core.network.run import Result

from ..colours import INK, KEPT, NO_STOPPING, VALIDATION
from ..frame import FITTED, Spec, chart_of, extent, heading, show, to_spec

_HEIGHT = 200


@cache
def _band_spec() -> Spec:
    band = chart_of("band").encode(
        alt.X("epoch:Q", title="Epoch", scale=alt.Scale(nice=False)),
        alt.Y("median:Q", title=None, scale=FITTED),
    )
    layers = [
        band.mark_area(color=VALIDATION, opacity=0.25, clip=True).encode(
            alt.Y("lower:Q", title=None), y2="upper:Q"
        ),
        band.mark_line(color=VALIDATION, strokeWidth=3, clip=True),
        heading("'Validation loss: median, and 90% of seeds'"),
    ]
    return to_spec(layers, _HEIGHT)


def show_band(lower: np.ndarray, median: np.ndarray, upper: np.ndarray) -> None:
    epochs = np.arange(len(median)) + 1
    band = pd.DataFrame({"epoch": epochs, "lower": lower, "median": median, "upper": upper})
    settled = np.minimum([lower, upper], 4 * median.min())[:, len(median) // 30 :]
    show(_band_spec(), extent(settled), {"band": band}, "Validation loss by epoch, across seeds.")


@cache
def _best_epochs_spec() -> Spec:
    epochs = alt.Scale(domain=alt.expr("[0, facts.epochs + 1]"), nice=False)
    counts = alt.Axis(title=None, format="d", tickMinStep=1)
    bars = (
        chart_of("counts")
        .transform_calculate(start="datum.epoch - 0.5", end="datum.epoch + 0.5")
        .mark_rect(color=INK, opacity=0.7)
        .encode(
            alt.X("start:Q", title="Best epoch", scale=epochs),
            alt.Y(
                "seeds:Q", scale=alt.Scale(domain=alt.expr("[0, max(facts.most, 4)]")), axis=counts
            ),
            x2="end:Q",
            y2=alt.datum(0),
        )
    )
    return to_spec([bars, heading("'Seeds with each best epoch'")], _HEIGHT)


def show_best_epochs(results: list[Result], epochs: int) -> None:
    best, seeds = np.unique(
        [result.outcome.best for result in results if result.outcome.best], return_counts=True
    )
    facts = {"epochs": epochs, "most": seeds.max(initial=1)}
    counts = pd.DataFrame({"epoch": best, "seeds": seeds})
    show(_best_epochs_spec(), facts, {"counts": counts}, "How the best epoch varies by seed.")


@cache
def _pairs_spec(height: int) -> Spec:
    places = alt.Axis(title="Seed, in the order trained", format="d", tickMinStep=1, tickCount=4)
    seeds = chart_of("seeds").encode(
        alt.X("place:Q", scale=alt.Scale(zero=False, nice=False, padding=8), axis=places),
        alt.Y("kept:Q", scale=FITTED, axis=alt.Axis(title=None, format="%")),
    )
    key = {"y": -20, "align": "left", "fontWeight": 700, "fontSize": 16}
    layers = [
        seeds.mark_rule(color=NO_STOPPING, opacity=0.4).encode(y2="last:Q"),
        seeds.mark_point(color=NO_STOPPING, size=30, opacity=1).encode(y="last:Q"),
        seeds.mark_circle(color=KEPT, size=45, opacity=1),
        heading("'Test accuracy:'"),
        chart_of("facts").mark_text(text="● kept", x=46, color=KEPT, **key),
        chart_of("facts").mark_text(text="○ at the end", x=106, color=NO_STOPPING, **key),
    ]
    return to_spec(layers, height)


def show_pairs(results: list[Result], height: int = _HEIGHT) -> None:
    kept, last = (
        [result.accuracy_kept for result in results],
        [result.accuracy_last for result in results],
    )
    seeds = pd.DataFrame({"place": np.arange(len(results)) + 1, "kept": kept, "last": last})
    show(
        _pairs_spec(height),
        extent(kept + last),
        {"seeds": seeds},
        "Test accuracy kept and at the end, by seed.",
    )
