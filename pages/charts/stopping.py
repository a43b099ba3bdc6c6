"""The rule at work on a curve: the patience counter, and the kept, stopped and best checks.

Where those fall comes from `core`. Expressions here only decide what is visible yet.
"""

from functools import cache
from typing import Any

import numpy as np

from core.stopping import History, Outcome, value_at
from core.thinning import points_to_draw

from .lines import CHECKS, LABEL_ROOM, Line, line_data, line_layers
from .vega import (
    FITTED,
    INK,
    KEPT,
    LEFT,
    STOP,
    Columns,
    Spec,
    at,
    chart,
    expr,
    extent,
    field,
    label,
    layer,
    mark,
    panel,
    show,
)

HEIGHT = 290
_NOW = "datum.check == min(floor(playhead), facts.trained)"
_ENDED = "facts.complete && playhead >= facts.trained"


def stopping_panel(unit: str, measure: str) -> Spec:
    x = {"scale": CHECKS, "axis": {"title": unit, "format": ",d", "tickMinStep": 1}}
    y = {"scale": FITTED, "axis": {"title": measure, "format": ".5~g"}}
    top, bottom = {"value": 0}, {"value": HEIGHT}
    # Once training ends, the weights in hand travel back from the last check to the kept one.
    in_hand = {
        "x": f"{_ENDED} ? lerp([facts.trained, facts.kept], rewind) : datum.check",
        "y": f"{_ENDED} ? lerp([facts.last_value, facts.kept_value], rewind) : datum.value",
    }
    shown_best = "facts.best && playhead >= max(facts.best, facts.trained) && rewind == 1"
    layers = [
        layer("counter", mark("rect", color=STOP, opacity=0.16, clip=True), _NOW,
              x=field("leader", **x), x2={"field": "check"}, y=top, y2=bottom),
        *line_layers("curves", x, y),
        layer("counter", mark("rule", color=KEPT, strokeWidth=2), f"{_NOW} && datum.leader",
              {"x": f"{_ENDED} ? facts.kept : datum.leader"}, x=field("x", **x)),
        layer("facts", mark("rule", color=STOP, strokeWidth=2, strokeDash=[6, 4]),
              f"{_ENDED} && facts.stopped", x=field("trained", **x)),
        layer("counter", mark("circle", color=KEPT, size=220, opacity=1), f"{_NOW} && datum.leader",
              {name: value if name == "x" else f"clamp({value}, facts.low, facts.high)" for name, value in in_hand.items()},
              x=field("x", **x), y=field("y", **y)),
        layer("facts", mark("point", shape="diamond", size=200, color=INK, strokeWidth=2, opacity=1),
              shown_best, x=field("best", **x), y=field("best_value", **y)),
        layer("facts", mark("text", text=expr("'best ' + format(facts.best, ',')"), fontWeight=600,
                            dy=expr("facts.maximize ? -18 : 20"), dx=2, align="left"),
              shown_best, x=field("best", **x), y=field("best_value", **y)),
        _flag("'kept ' + format(facts.kept, ',')", "facts.kept", KEPT, "right", "facts.kept && rewind == 1"),
        _flag("facts.stopped ? 'stop ' + format(facts.trained, ',') : 'ran out'", "facts.trained", STOP, "left", _ENDED),
        *_counter(unit),
    ]  # fmt: skip
    return panel(layers, HEIGHT, right=LABEL_ROOM, top=60)


def _flag(text: str, check: str, colour: str, side: str, where: str) -> Spec:
    style = {"align": side, "dx": 4 if side == "left" else -4, "fontSize": 17, "fontWeight": 700}
    return layer(
        "facts", mark("text", text=expr(text), y=-11, color=colour, **style), where, x=at(check)
    )


def _counter(unit: str) -> list[Spec]:
    """A gauge above the plot that fills with each check that fails to improve."""
    start, length = "width + 72 - gauge", "gauge"
    gauge = {"x": expr(start), "y": -54, "y2": -38, "cornerRadius": 4, "color": STOP}
    filled = f"{start} + {length} * datum.waited / facts.patience"
    waited = "'waited ' + format(datum.waited, ',') + ' of ' + format(facts.patience, ',')"
    return [
        label(f"playhead > facts.checks ? '' : '{unit} ' + floor(playhead)", -LEFT, -45, fontSize=19, fontWeight=700),
        layer("facts", mark("rect", x2=expr(f"{start} + {length}"), opacity=0.2, **gauge)),
        layer("counter", mark("rect", x2=expr(filled), **gauge), _NOW),
        layer("counter", mark("text", text=expr(waited), x=expr(f"{start} - 8"), y=-45, align="right", fontSize=17), _NOW),
    ]  # fmt: skip


GAUGE = {"name": "gauge", "expr": "clamp(width * 0.28, 60, 220)"}


def stopping_data(
    lines: list[Line], history: History, patience: int, kept: int | None, outcome: Outcome
) -> tuple[dict[str, Any], dict[str, Columns]]:
    """Facts and datasets for the panel. The first line is the watched one."""
    watched = lines[0].values
    shown = points_to_draw(watched, kept, outcome.trained, outcome.best)
    leaders = history.best_so_far()[shown]
    marked = [value_at(watched, check) for check in (kept, outcome.best)]
    axis = _axis(lines, marked)
    facts = axis | {
        "checks": history.checks,
        "done": history.checks,
        "complete": True,
        "maximize": history.maximize,
        "patience": patience,
        "trained": outcome.trained,
        "stopped": outcome.stopped or 0,
        "kept": kept or 0,
        "best": outcome.best or 0,
        "kept_value": marked[0],
        "best_value": marked[1],
        "last_value": np.nan_to_num(value_at(watched, outcome.trained), nan=marked[0]),
    }
    counter: Columns = {
        "check": shown + 1,
        "value": watched[shown],
        "leader": leaders,
        "waited": shown + 1 - leaders,
    }
    return facts, {"curves": line_data(lines, shown, **axis, gap=0.06), "counter": counter}


def _axis(lines: list[Line], marked: list[float]) -> dict[str, float]:
    """Leave out the steep start and any blow-up, which would flatten the part that matters."""
    values = np.array([line.values for line in lines])
    finite = values[0][np.isfinite(values[0])]
    if not len(finite):
        return extent([])
    lower, middle, upper = np.percentile(finite, [3, 50, 97] if len(finite) > 30 else [0, 50, 100])
    reach = 8 * max(min(upper - middle, middle - lower), abs(middle) / 8)
    core = np.clip([lower, upper], middle - reach, middle + reach)
    companions = np.nanmedian(np.nan_to_num(values[1:], nan=middle), axis=1).clip(
        middle - reach, middle + reach
    )
    ends = values[1:, -1].clip(middle - reach, middle + reach)
    axis = extent([*core, *companions, *ends, *marked], margin=0.14)
    return axis | {
        "low": max(axis["low"], 0) if finite.min() >= 0 and len(lines) > 1 else axis["low"]
    }


@cache
def _still_spec() -> Spec:
    finished = [{"name": "playhead", "value": 1e9}, {"name": "rewind", "value": 1}]
    return chart(stopping_panel("Check", "Value"), params=[*finished, GAUGE])


def show_stop(line: Line, history: History, patience: int) -> None:
    """The panel without playback, for a run that is over."""
    outcome = history.stop(patience)
    facts, datasets = stopping_data([line], history, patience, outcome.kept, outcome)
    show(
        _still_spec(),
        facts,
        datasets,
        "The curve, marked where it stops, what is kept, and its best.",
    )
