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
    BEST_MARK,
    FITTED,
    KEPT,
    LEFT,
    STOP,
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
)

HEIGHT = 290
_NOW = "datum.check == min(floor(playhead), facts.trained)"
_ENDED = "facts.complete && playhead >= facts.trained"
_RETURNED = "rewind == 1"


def stopping_panel(unit: str, measure: str) -> Spec:
    x = {"scale": CHECKS, "axis": {"title": unit, "format": ",d", "tickMinStep": 1}}
    y = {"scale": FITTED, "axis": {"title": measure, "format": ".5~g"}}
    window = layer(
        "counter",
        mark("rect", color=STOP, opacity=0.16, clip=True, y=0, y2=HEIGHT),
        _NOW,
        x=field("leader", **x),
        x2={"field": "check"},
    )
    marks = [*_kept(x, y), *_stop(x), *_best(x, y), *_counter(unit)]
    return panel([window, *line_layers("curves", x, y), *marks], HEIGHT, right=LABEL_ROOM, top=60)


def _kept(x: Spec, y: Spec) -> list[Spec]:
    """A line at the saved weights, and a dot for those in hand, which returns to it at the end."""
    height = f"{_ENDED} ? lerp([facts.last_value, facts.kept_value], rewind) : datum.value"
    places = {
        "saved": f"{_ENDED} ? facts.kept : datum.leader",
        "x": f"{_ENDED} ? lerp([facts.trained, facts.kept], rewind) : datum.check",
        "y": f"clamp({height}, facts.low, facts.high)",
    }
    line, dot = (
        mark("rule", color=KEPT, strokeWidth=2),
        mark("circle", color=KEPT, size=220, opacity=1),
    )
    now = f"{_NOW} && datum.leader"
    flag = _flag("'kept ' + format(facts.kept, ',')", KEPT, "right")
    return [
        layer("counter", line, now, places, x=field("saved", **x)),
        layer("counter", dot, now, places, x=field("x", **x), y=field("y", **y)),
        layer("facts", flag, f"facts.kept && {_RETURNED}", x=field("kept", **x)),
    ]


def _stop(x: Spec) -> list[Spec]:
    line = mark("rule", color=STOP, strokeWidth=2, strokeDash=[6, 4])
    flag = _flag("facts.stopped ? 'stop ' + format(facts.trained, ',') : 'ran out'", STOP, "left")
    return [
        layer("facts", line, f"{_ENDED} && facts.stopped", x=field("trained", **x)),
        layer("facts", flag, _ENDED, x=field("trained", **x)),
    ]


def _best(x: Spec, y: Spec) -> list[Spec]:
    name = mark(
        "text",
        text=expr("'best ' + format(facts.best, ',')"),
        fontWeight=600,
        align=expr("facts.best > 0.75 * facts.checks ? 'right' : 'left'"),
        dy=expr("facts.maximize ? -18 : 20"),
    )
    reached = f"facts.best && playhead >= max(facts.best, facts.trained) && {_RETURNED}"
    place = {"x": field("best", **x), "y": field("best_value", **y)}
    return [layer("facts", part, reached, **place) for part in (BEST_MARK, name)]


def _flag(text: str, colour: str, side: str) -> Spec:
    style = {"align": side, "dx": 4 if side == "left" else -4, "fontSize": 17, "fontWeight": 700}
    return mark("text", text=expr(text), y=-11, color=colour, **style)


def _counter(unit: str) -> list[Spec]:
    """A gauge above the plot that fills with each check that fails to improve."""
    start = f"width + {LABEL_ROOM - 6} - gauge"

    def bar(share: str, opacity: float) -> Spec:
        ends = {"x": expr(start), "x2": expr(f"{start} + gauge * {share}"), "y": -54, "y2": -38}
        return mark("rect", color=STOP, cornerRadius=4, opacity=opacity, **ends)

    waited = "'waited ' + format(datum.waited, ',') + ' of ' + format(facts.patience, ',')"
    reading = mark(
        "text", text=expr(waited), x=expr(f"{start} - 8"), y=-45, align="right", fontSize=17
    )
    clock = f"playhead > facts.checks ? '' : '{unit} ' + floor(playhead)"
    return [
        label(clock, -LEFT, -45, fontSize=19, fontWeight=700),
        layer("facts", bar("1", 0.2)),
        layer("counter", bar("datum.waited / facts.patience", 1), _NOW),
        layer("counter", reading, _NOW),
    ]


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
    watched, *companions = (line.values for line in lines)
    finite = watched[np.isfinite(watched)]
    if not len(finite):
        return extent([])
    lower, middle, upper = np.percentile(finite, [3, 50, 97] if len(finite) > 30 else [0, 50, 100])
    reach = max(8 * min(upper - middle, middle - lower), abs(middle))
    wanted = [lower, upper, *(own[at] for own in companions for at in (len(own) // 2, -1))]
    axis = extent([*np.clip(wanted, middle - reach, middle + reach), *marked], margin=0.14)
    if companions:  # only the network has them, and its curves are never negative
        axis["low"] = max(axis["low"], 0)
    return axis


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
