"""Many seeds: their curves, their best epochs, and what stopping did for each."""

from functools import cache

import numpy as np

from core.network.run import Result

from .vega import (
    FITTED,
    INK,
    KEPT,
    NO_STOPPING,
    VALIDATION,
    Columns,
    Spec,
    chart,
    expr,
    extent,
    field,
    label,
    layer,
    mark,
    panel,
    show,
    title,
)

_HEIGHT = 200


def _titled(text: str, layers: list[Spec]) -> Spec:
    return chart(panel([*layers, title(text)], _HEIGHT))


@cache
def _band_spec() -> Spec:
    x = field("epoch", scale={"nice": False}, axis={"title": "Epoch"})
    y = {"scale": FITTED, "axis": {"title": None}}
    band = mark("area", color=VALIDATION, opacity=0.25, clip=True)
    return _titled(
        "'Validation loss: median, and 90% of seeds'",
        [
            layer("band", band, x=x, y=field("lower", **y), y2={"field": "upper"}),
            layer(
                "band",
                mark("line", color=VALIDATION, strokeWidth=3, clip=True),
                x=x,
                y=field("median", **y),
            ),
        ],
    )


def show_band(losses: np.ndarray) -> None:
    lower, median, upper = np.percentile(np.nan_to_num(losses, nan=1e6), [5, 50, 95], axis=0)
    band: Columns = {
        "epoch": np.arange(len(median)) + 1,
        "lower": lower,
        "median": median,
        "upper": upper,
    }
    settled = np.minimum([lower, upper], 4 * median.min())[:, len(median) // 30 :]
    show(_band_spec(), extent(settled), {"band": band}, "Validation loss by epoch, across seeds.")


@cache
def _best_epochs_spec() -> Spec:
    scale = {"domain": expr("[0, facts.epochs + 1]"), "nice": False}
    bars = layer(
        "counts",
        mark("rect", color=INK, opacity=0.7),
        "",
        {"start": "datum.epoch - 0.5", "end": "datum.epoch + 0.5"},
        x=field("start", scale=scale, axis={"title": "Best epoch"}),
        x2={"field": "end"},
        y=field(
            "seeds",
            scale={"domain": expr("[0, facts.most]")},
            axis={"title": None, "format": "d", "tickMinStep": 1},
        ),
        y2={"datum": 0},
    )
    return _titled("'Seeds with each best epoch'", [bars])


def show_best_epochs(results: list[Result], epochs: int) -> None:
    best, seeds = np.unique([r.outcome.best for r in results if r.outcome.best], return_counts=True)
    counts: Columns = {"epoch": best, "seeds": seeds}
    show(
        _best_epochs_spec(),
        {"epochs": epochs, "most": seeds.max(initial=1)},
        {"counts": counts},
        "How the best epoch varies by seed.",
    )


@cache
def _pairs_spec() -> Spec:
    x = field(
        "seed",
        scale={"zero": False, "nice": False, "padding": 8},
        axis={"title": "Seed", "format": "d", "tickMinStep": 1, "tickCount": 4},
    )
    y = {"scale": FITTED, "axis": {"title": None, "format": ".0%"}}
    style = {"fontWeight": 700, "fontSize": 16}
    return _titled(
        "'Test accuracy:'",
        [
            layer(
                "seeds",
                mark("rule", color=NO_STOPPING, opacity=0.4),
                x=x,
                y=field("kept", **y),
                y2={"field": "last"},
            ),
            layer(
                "seeds",
                mark("point", color=NO_STOPPING, size=30, opacity=1),
                x=x,
                y=field("last", **y),
            ),
            layer(
                "seeds", mark("circle", color=KEPT, size=45, opacity=1), x=x, y=field("kept", **y)
            ),
            label("'● kept'", 46, -20, color=KEPT, **style),
            label("'○ at the end'", 106, -20, color=NO_STOPPING, **style),
        ],
    )


def show_pairs(seeds: list[int], results: list[Result]) -> None:
    kept, last = [r.accuracy_kept for r in results], [r.accuracy_last for r in results]
    pairs: Columns = {"seed": seeds, "kept": kept, "last": last}
    show(
        _pairs_spec(),
        extent(kept + last),
        {"seeds": pairs},
        "Test accuracy kept and at the end, by seed.",
    )
