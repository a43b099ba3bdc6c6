"""The rule at work on a curve: the patience counter, and the kept, stopped and best checks.

Where those fall comes from `core`. Expressions here only decide what is visible yet.
"""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from core.stopping import History, Outcome, value_at
from core.thinning import points_to_draw

from .colours import KEPT, STOP
from .frame import DIAMOND, FITTED, LEFT, Channel, Layer, chart_of, extent, haloed
from .lines import CHECKS, LABEL_ROOM, Line, line_frame, line_layers

TOP = 60  # pixels above the plot, for the counter and the flags
GAUGE = alt.param(name="gauge", expr="clamp(width * 0.22, 44, 220)")
_ENDED = "facts.complete && clock >= facts.trained"
_RETURNED = "rewind == 1"


def channels(unit: str, measure: str | None) -> tuple[Channel, Channel]:
    return (
        {"scale": CHECKS, "axis": alt.Axis(title=unit, format=",d", tickMinStep=1)},
        {"scale": FITTED, "axis": alt.Axis(title=measure, format=".6~g")},
    )


def stopping_layers(x: Channel, y: Channel, corner: str, high: str = "facts.high") -> list[Layer]:
    """`corner` is an expression for the text at the top left, and `high` for the axis's top."""
    waiting = _counter_now().mark_rect(
        color=STOP, opacity=0.16, clip=True, y=0, y2=alt.expr("height")
    )
    title = chart_of("facts").mark_text(
        text=alt.expr(corner),
        x=-LEFT,
        y=-45,
        align="left",
        fontSize=18,
        fontWeight=700,
        limit=alt.expr("max(width - gauge, 80)"),
    )
    return [
        waiting.encode(alt.X("since:Q", **x), x2="check:Q"),
        *line_layers("curves", x, y),
        *_kept(x, y, high),
        *_stop(x),
        *_best(x, y),
        *_gauge(),
        title,
    ]


def _counter_now() -> Any:
    return chart_of("counter").transform_filter("datum.check == min(floor(clock), facts.trained)")


def _kept(x: Channel, y: Channel, high: str) -> list[Layer]:
    """A line at the saved weights, and a dot for those in hand, which returns to it at the end."""
    height = f"{_ENDED} ? lerp([facts.last_value, facts.kept_value], rewind) : datum.value"
    now = (
        _counter_now()
        .transform_filter("datum.leader")
        .transform_calculate(
            saved=f"{_ENDED} ? facts.kept : datum.leader",
            x=f"{_ENDED} ? lerp([facts.trained, facts.kept], rewind) : datum.check",
            y=height,
        )
    )
    flag = _flag("'kept ' + format(facts.kept, ',')", KEPT, "right")
    return [
        now.mark_rule(color=KEPT, strokeWidth=2).encode(alt.X("saved:Q", **x)),
        now.transform_filter(f"inrange(datum.y, [facts.low, {high}])")
        .mark_circle(color=KEPT, size=220, opacity=1)
        .encode(alt.X("x:Q", **x), alt.Y("y:Q", **y)),
        flag.transform_filter(f"facts.kept && {_RETURNED}").encode(alt.X("kept:Q", **x)),
    ]


def _stop(x: Channel) -> list[Layer]:
    line = chart_of("facts").mark_rule(color=STOP, strokeWidth=2, strokeDash=[6, 4])
    flag = _flag("facts.stopped ? 'stop ' + format(facts.trained, ',') : 'ran out'", STOP, "left")
    return [
        line.transform_filter(f"{_ENDED} && facts.stopped").encode(alt.X("trained:Q", **x)),
        flag.transform_filter(_ENDED).encode(alt.X("trained:Q", **x)),
    ]


def _best(x: Channel, y: Channel) -> list[Layer]:
    best = (
        chart_of("facts")
        .transform_filter(f"facts.best && clock >= max(facts.best, facts.trained) && {_RETURNED}")
        .encode(alt.X("best:Q", **x), alt.Y("best_value:Q", **y))
    )
    name = haloed(
        best,
        text=alt.expr("'best ' + format(facts.best, ',')"),
        fontWeight=600,
        align=alt.expr("facts.best > 0.75 * facts.checks ? 'right' : 'left'"),
        dx=alt.expr("facts.best > 0.75 * facts.checks ? -4 : 4"),
        dy=alt.expr("facts.maximize ? -18 : 20"),
    )
    return [best.mark_point(**DIAMOND), *name]


def _flag(text: str, colour: str, side: str) -> Any:
    return chart_of("facts").mark_text(
        text=alt.expr(text),
        y=-11,
        color=colour,
        align=side,
        dx=4 if side == "left" else -4,
        fontSize=17,
        fontWeight=700,
    )


def _gauge() -> list[Layer]:
    """A bar above the plot that fills with each check that fails to improve."""
    start = f"width + {LABEL_ROOM - 6} - gauge"

    def bar(share: str, opacity: float) -> Any:
        return _counter_now().mark_rect(
            color=STOP,
            opacity=opacity,
            cornerRadius=4,
            y=-54,
            y2=-38,
            x=alt.expr(start),
            x2=alt.expr(f"{start} + gauge * {share}"),
        )

    waited = "'waited ' + format(datum.waited, ',') + ' of ' + format(facts.patience, ',')"
    reading = _counter_now().mark_text(
        text=alt.expr(waited), x=alt.expr(f"{start} - 8"), y=-45, align="right", fontSize=16
    )
    return [bar("1", 0.2), bar("datum.waited / facts.patience", 1), reading]


def stopping_data(
    lines: list[Line],
    history: History,
    outcome: Outcome | None,
    axis: dict[str, float] | None = None,
    highs: np.ndarray | None = None,
) -> tuple[dict[str, Any], dict[str, pd.DataFrame]]:
    """Facts and frames for the layers. The first line is the watched one.

    With no outcome there are only the curves, and nothing that gives the rule's decision away.
    `highs` is for an axis whose top moves, and holds that top at each check.
    """
    watched, marks = lines[0].values, outcome or Outcome(None, None, None, history.checks)
    shown = points_to_draw(watched, marks.kept, marks.trained, marks.best)
    leaders, waited = history.counter_at(shown + 1)
    kept_value, best_value = (value_at(watched, check) for check in (marks.kept, history.best))
    axis = axis or curve_axis(lines, [kept_value, best_value])
    facts = axis | {
        "checks": history.checks,
        "done": history.checks,
        "complete": outcome is not None,
        "maximize": history.rule.maximize,
        "patience": history.rule.patience,
        "trained": marks.trained,
        "stopped": marks.stopped or 0,
        "kept": marks.kept or 0,
        "best": marks.best or 0,
        "kept_value": kept_value,
        "best_value": best_value,
        "last_value": np.nan_to_num(value_at(watched, marks.trained), nan=kept_value),
    }
    counter = pd.DataFrame(
        {
            "check": shown + 1,
            "value": watched[shown],
            "leader": leaders,
            "waited": waited,
            "since": shown + 1 - waited,
        }
    )
    high = axis["high"] if highs is None else highs[shown]
    curves = line_frame(lines, shown, axis["low"], high, gap=0.07)
    return facts, {"curves": curves, "counter": counter if outcome else counter[:0]}


def curve_axis(lines: list[Line], marked: list[float]) -> dict[str, float]:
    """Leave out the steep start and any blow-up, which would flatten the part that matters."""
    watched, *others = (line.values for line in lines)
    finite = watched[np.isfinite(watched)]
    if not len(finite):
        return extent([])
    lower, middle, upper = np.percentile(finite, [3, 50, 97] if len(finite) > 30 else [0, 50, 100])
    scale = min(abs(middle), 10 * abs(finite[0])) or abs(middle)
    centre = middle if abs(middle) == scale else finite[0]  # most of the run may have blown up
    reach = max(min(8 * min(upper - middle, middle - lower), 10 * scale), scale)
    wanted = [lower, upper, *(other[at] for other in others for at in (len(other) // 2, -1))]
    axis = extent([*np.clip(wanted, centre - reach, centre + reach), *marked], margin=0.14)
    if not any((line.values < 0).any() for line in lines):
        axis["low"] = max(axis["low"], 0)
    return axis
