"""One trial's curve, and where each search ends it."""

from functools import cache

import altair as alt
import numpy as np
import pandas as pd

from core.search.replay.endings import Ending
from core.search.wording.details import ENDINGS
from core.stopping import History, value_at
from core.thinning import points_to_draw

from ..colours import VALIDATION
from ..frame import (
    DIAMOND,
    FITTED,
    ROW_COLOUR,
    Channel,
    Spec,
    chart_of,
    extent,
    heading,
    show,
    to_spec,
)
from .looks import COLOURS, DECADES, SCORE_AXIS


@cache
def _spec() -> Spec:
    x: Channel = {
        "scale": alt.Scale(type="log", nice=False, domain=alt.expr("[1, facts.rounds || 2]")),
        "axis": alt.Axis(title="Round (log scale)", format=",d", values=DECADES),
    }
    y: Channel = {"scale": FITTED, "axis": SCORE_AXIS}
    ends = chart_of("ends").encode(alt.X("round:Q", **x), ROW_COLOUR)
    is_late = "log(datum.round) > log(facts.rounds) / 2"
    layers = [
        chart_of("curve")
        .mark_line(color=VALIDATION, strokeWidth=3, clip=True)
        .encode(alt.X("round:Q", **x), alt.Y("loss:Q", **y)),
        ends.mark_rule(
            strokeWidth=2, strokeDash=[6, 4], y=alt.expr("22 * datum.row"), y2=alt.expr("height")
        ),
        ends.mark_text(
            y=alt.expr("10 + 22 * datum.row"),
            fontWeight=700,
            align=alt.expr(f"{is_late} ? 'right' : 'left'"),
            dx=alt.expr(f"{is_late} ? -6 : 6"),
        ).encode(text="name:N"),
        chart_of("facts")
        .transform_filter("facts.best")
        .mark_point(**DIAMOND)
        .encode(alt.X("best:Q", **x), alt.Y("best_loss:Q", **y)),
        heading("facts.title"),
    ]
    return to_spec(layers, 240)


def show_trial(name: str, history: History, ends: dict[str, Ending]) -> None:
    losses, best = history.values, history.best
    shown = np.union1d(points_to_draw(losses, best), np.arange(min(200, len(losses))))
    best_loss = value_at(losses, best)
    worst = np.nanmax(np.append(losses, best_loss), initial=0)
    top = min(worst, max(losses[0], 1.15 * best_loss))  # a diverged trial leaves by the top
    facts = extent([best_loss, top]) | {
        "title": f"Validation {name} (◇ best)",
        "rounds": max(len(losses), 2),
        "best": best or 0,
        "best_loss": best_loss,
    }
    frames = {
        "curve": pd.DataFrame({"round": shown + 1, "loss": losses[shown].clip(max=100 * abs(top))}),
        "ends": pd.DataFrame(
            {
                "row": np.arange(len(ends)),
                "round": np.array([ending.ended for ending in ends.values()]),
                "name": [ENDINGS[ending.reason] for ending in ends.values()],
                "colour": [COLOURS[key] for key in ends],
            }
        ),
    }
    show(_spec(), facts, frames, "One trial's validation loss, marked where each search ends it.")
