"""Each search's score, for the CPU that it has spent."""

from dataclasses import dataclass
from functools import cache

import altair as alt
import numpy as np
import pandas as pd

from core.phrases import duration
from core.search.race import Band
from core.search.wording.names import SEARCH_NAMES

from ..colours import INK
from ..frame import FITTED, ROW_COLOUR, Channel, Spec, chart_of, extent, heading, show, to_spec
from ..lines import spread_labels
from .looks import COLOURS, DECADES, SCORE_AXIS


@dataclass(frozen=True)
class SearchLine:
    """One search's score, for each amount of CPU."""

    seconds: np.ndarray
    score: Band
    at_budget: float


@cache
def _spec() -> Spec:
    seconds = alt.expr("[facts.soonest || 1, facts.latest || 2]")
    x: Channel = {
        "scale": alt.Scale(type="log", nice=False, domain=seconds),
        "axis": alt.Axis(title="CPU seconds (log scale)", format=",~f", values=DECADES),
    }
    y: Channel = {"scale": FITTED, "axis": SCORE_AXIS}
    at_seconds = alt.X("seconds:Q", **x), alt.Y("mean:Q", **y), ROW_COLOUR
    searches, finishes = (chart_of(name).encode(*at_seconds) for name in ("searches", "finishes"))
    budget = chart_of("facts").encode(alt.X("budget:Q", **x))
    layers = [
        searches.mark_area(opacity=0.14, clip=True).encode(alt.Y("lower:Q", **y), y2="upper:Q"),
        searches.mark_line(strokeWidth=3, clip=True),
        budget.mark_rule(color=INK, strokeDash=[4, 4]),
        budget.mark_text(text=alt.expr("facts.budget_label"), y=-9, fontWeight=600),
        finishes.mark_circle(size=150, opacity=1, clip=True).encode(
            alt.X("budget:Q", **x), alt.Y("at_budget:Q", **y)
        ),
        finishes.transform_calculate(end="facts.latest")
        .mark_rule(strokeDash=[2, 4], strokeWidth=1.5, clip=True)
        .encode(x2="end:Q"),
        finishes.mark_text(align="left", dx=8, fontWeight=700).encode(
            x=alt.value(alt.expr("width")), y=alt.Y("label_height:Q", **y), text="name:N"
        ),
        heading("facts.title", y=-34),
    ]
    return to_spec(layers, 270, right=76, top=46)


def _line_frame(name: str, line: SearchLine, budget: float) -> pd.DataFrame:
    scores = {"mean": line.score.mean, "lower": line.score.low, "upper": line.score.high}
    frame = pd.DataFrame(
        {"search": name, "colour": COLOURS[name], "seconds": line.seconds, **scores}
    )
    if line.seconds[0] < budget < line.seconds[-1]:  # it passes through the table's own figure
        frame.loc[line.seconds.searchsorted(budget), ["seconds", "mean"]] = budget, line.at_budget
    return frame


def show_race(title: str, is_share: bool, lines: dict[str, SearchLine], budget: float) -> None:
    frame = pd.concat([_line_frame(name, line, budget) for name, line in lines.items()])
    finals = np.array([line.score.mean[-1] for line in lines.values()])
    at_budget = [line.at_budget for line in lines.values()]

    # Early scores can be far off. They leave by the edge instead of setting the scale.
    later = [
        line.score.mean[line.seconds >= budget / 8]
        for name, line in lines.items()
        if name != "tuned"
    ]
    axis = extent(np.concatenate([finals, at_budget, *later]), margin=0.18)
    far, scores = 10 * (axis["high"] - axis["low"]), ["mean", "lower", "upper"]
    frame[scores] = frame[scores].clip(axis["low"] - far, axis["high"] + far)
    # A band whose line is out of sight would belong to nobody.
    frame.loc[~frame["mean"].between(axis["low"], axis["high"]), ["lower", "upper"]] = np.nan
    label_heights = spread_labels(finals[:, None], axis["low"], axis["high"], gap=0.07)
    finishes = pd.DataFrame(
        {
            "name": [SEARCH_NAMES[name] for name in lines],
            "colour": [COLOURS[name] for name in lines],
            "seconds": [line.seconds[-1] for line in lines.values()],
            "mean": finals,
            "label_height": label_heights.ravel(),
            "budget": budget,
            "at_budget": at_budget,
        }
    )
    facts = axis | {
        "title": title,
        "is_share": is_share,
        "soonest": min(frame["seconds"].min(), budget / 2),
        "latest": max(frame["seconds"].max(), budget * 1.2),
        "budget": budget,
        "budget_label": duration(budget),
    }
    alt_text = "Each search's score against its CPU time. The table gives the scores at the budget."
    show(_spec(), facts, {"searches": frame, "finishes": finishes}, alt_text)
