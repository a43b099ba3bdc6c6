"""The visitor's own curve, with the rule's marks, training curve and learning-rate drops."""

from functools import cache

import altair as alt
import pandas as pd

from core.logs.advice import Advice
from core.stopping import History

from .colours import INK, NO_STOPPING, TEST, TRAINING, VALIDATION
from .frame import Spec, chart_of, show, to_spec
from .lines import LABEL_ROOM, Line
from .stopping import GAUGE, TOP, channels, stopping_data, stopping_layers

_COLOURS = {"training": TRAINING, "test": TEST, "validation": VALIDATION}


@cache
def _spec() -> Spec:
    x, y = channels("Check", None)
    drops = chart_of("drops").encode(alt.X("check:Q", **x))
    warm_up = (
        chart_of("facts")
        .transform_filter("facts.warm_up")
        .mark_rect(color=NO_STOPPING, opacity=0.2, x2=0, y=0, y2=alt.expr("height"))
        .encode(alt.X("warm_up:Q", **x))
    )
    layers = [
        warm_up,
        drops.mark_rule(color=INK, strokeDash=[2, 3], opacity=0.6),
        drops.transform_filter("datum.first").mark_text(
            text="learning rate drops", y=10, dx=4, align="left", fontSize=13
        ),
        *stopping_layers(x, y, corner="facts.metric"),
    ]
    finished = [alt.param(name="clock", value=1e9), alt.param(name="rewind", value=1)]
    return to_spec(layers, 270, [*finished, GAUGE], right=LABEL_ROOM, top=TOP)


def show_log(advice: Advice) -> None:
    series, role = advice.series, advice.series.meaning.role
    lines = [
        Line(role if role in _COLOURS else "yours", _COLOURS.get(role, VALIDATION), series.values)
    ]
    if advice.review.training is not None:
        lines.append(Line("training", TRAINING, advice.review.training))
    facts, frames = stopping_data(lines, History(series.values, advice.rule), advice.outcome)
    checks = [drop.check for drop in advice.review.drops]
    frames["drops"] = pd.DataFrame(
        {"check": checks, "first": [check == checks[0] for check in checks]}
    )
    facts |= {"metric": series.label[-80:], "warm_up": min(advice.rule.warm_up, advice.checks)}
    show(_spec(), facts, frames, "The curve, marked where it stops, what is kept, and its best.")
