"""The first picture, in two acts: one trial overfits and is stopped; then three searches race."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from core.phrases import duration
from core.search.compare import Band
from core.search.replay.endings import ExampleTrial
from core.search.wording import SEARCH_NAMES
from core.stopping import value_at
from core.thinning import points_to_draw

from ..colours import INK, KEPT, NO_STOPPING, VALIDATION
from ..frame import (
    ROW_COLOUR,
    Channel,
    Layer,
    Spec,
    chart_of,
    extent,
    haloed,
    heading,
    show,
    to_spec,
)
from ..lines import spread_labels
from ..playback import playback_handlers, playback_params, with_handlers
from .looks import COLOURS, DECADES, end_marks

_RACE_BEGINS = 45  # of the playhead's 100
_LABEL_ROOM = 74


@dataclass(frozen=True)
class SearchLine:
    """One search's score, for each amount of CPU."""

    seconds: np.ndarray
    score: Band
    at_budget: float


def _either(trial: str, race: str) -> Any:
    return alt.expr(f"racing ? {race} : {trial}")


_X: Channel = {
    "scale": alt.Scale(
        type="log",
        nice=False,
        domain=_either("[1, facts.rounds || 2]", "[facts.soonest, facts.latest]"),
    ),
    "axis": alt.Axis(title=None, format=",~f", values=DECADES),
}
_Y: Channel = {
    "scale": alt.Scale(
        nice=False,
        zero=False,
        domain=_either("[facts.trial_low, facts.trial_high]", "[facts.low, facts.high]"),
    ),
    "axis": alt.Axis(
        title=None, labelExpr="format(datum.value, racing && facts.is_share ? '.5~%' : '.6~g')"
    ),
}


def _trial_layers() -> list[Layer]:
    curve = (
        chart_of("trial")
        .transform_filter("!racing && datum.round <= now")
        .encode(alt.X("round:Q", **_X), alt.Y("loss:Q", **_Y))
    )
    ends = (
        chart_of("ends")
        .transform_filter("!racing && datum.round <= now")
        .encode(alt.X("round:Q", **_X), ROW_COLOUR)
    )
    kept = (
        chart_of("facts")
        .transform_filter("!racing && facts.kept && facts.kept <= now")
        .encode(alt.X("kept:Q", **_X), alt.Y("kept_loss:Q", **_Y))
    )
    return [
        curve.mark_line(color=VALIDATION, strokeWidth=3.5, clip=True),
        kept.mark_circle(color=KEPT, size=200, opacity=1),
        *haloed(
            kept,
            text=alt.expr("'kept ' + format(facts.kept, ',')"),
            color=KEPT,
            dy=-20,
            fontWeight=700,
        ),
        *end_marks(ends),
    ]


def _race_layers() -> list[Layer]:
    searches = (
        chart_of("searches")
        .transform_filter("racing && datum.seconds <= now * 1.001")
        .encode(alt.X("seconds:Q", **_X), alt.Y("mean:Q", **_Y), ROW_COLOUR)
    )
    finishes = (
        chart_of("finishes")
        .transform_filter("racing && datum.seconds <= now * 1.001")
        .encode(alt.X("seconds:Q", **_X), alt.Y("mean:Q", **_Y), ROW_COLOUR)
    )
    budget = (
        chart_of("facts")
        .transform_filter("racing && facts.budget <= now")
        .encode(alt.X("budget:Q", **_X))
    )
    at_budget = (
        chart_of("finishes")
        .transform_filter("racing && facts.budget <= now")
        .encode(alt.X("budget:Q", **_X), alt.Y("at_budget:Q", **_Y), ROW_COLOUR)
    )
    return [
        searches.mark_area(opacity=0.16, clip=True).encode(alt.Y("lower:Q", **_Y), y2="upper:Q"),
        searches.mark_line(strokeWidth=3, clip=True),
        budget.mark_rule(color=INK, strokeDash=[4, 4]),
        budget.mark_text(text=alt.expr("facts.budget_label"), y=-9, fontWeight=600),
        at_budget.mark_circle(size=150, opacity=1, clip=True),
        finishes.transform_calculate(end="now")
        .mark_rule(strokeDash=[2, 4], clip=True)
        .encode(x2="end:Q"),
        finishes.mark_text(align="left", dx=8, fontWeight=700).encode(
            x=alt.value(alt.expr("width")), y=alt.Y("label_height:Q", **_Y), text="name:N"
        ),
    ]


@cache
def _spec() -> Spec:
    race_share = f"(clock - {_RACE_BEGINS}) / {100 - _RACE_BEGINS}"
    trial_share = f"min(clock / {_RACE_BEGINS - 15}, 1)"  # then it rests, to be read
    now = _either(
        f"pow(facts.rounds, {trial_share})",
        f"facts.soonest * pow(facts.latest / facts.soonest, {race_share})",
    )
    params = [
        *playback_params(0, 100, "From one trial to the race"),
        alt.param(name="racing", expr=f"clock >= {_RACE_BEGINS} && !!facts.latest"),
        alt.param(name="now", expr=now.expr),
    ]
    x_title = chart_of("facts").mark_text(
        text=_either("'Rounds (log scale)'", "'CPU seconds (log scale)'"),
        x=alt.expr("width / 2"),
        y=alt.expr("height + 36"),
        fontSize=14,
    )
    title = heading("racing ? facts.title : facts.trial_title", y=-34)
    spec = to_spec(
        [*_trial_layers(), *_race_layers(), title, x_title], 270, params, _LABEL_ROOM, top=46
    )
    return with_handlers(spec, playback_handlers(0, 100, per_second="9"))


def _trial_data(trial: ExampleTrial) -> tuple[dict[str, Any], dict[str, pd.DataFrame]]:
    losses = trial.losses[: max(trial.stopped, trial.tuned, 2)]
    shown = np.union1d(
        points_to_draw(losses, buckets=100), np.geomspace(1, len(losses), 150).astype(int) - 1
    )
    axis = extent(losses.clip(max=np.nan_to_num(1.5 * losses[0], nan=np.inf)))
    ends = [(0, trial.tuned, "tuning ends", NO_STOPPING), (1, trial.stopped, "stopping ends", KEPT)]
    facts = {"kept": trial.kept, "kept_loss": value_at(losses, trial.kept)}
    facts |= {"rounds": len(losses), "trial_low": axis["low"]}
    facts["trial_high"] = axis["high"] + 0.2 * (axis["high"] - axis["low"])  # room for the labels
    return facts, {
        "trial": pd.DataFrame({"round": shown + 1, "loss": losses[shown]}),
        "ends": pd.DataFrame(ends, columns=["row", "round", "name", "colour"]),
    }


def _line_frame(name: str, line: SearchLine, budget: float) -> pd.DataFrame:
    scores = {"mean": line.score.mean, "lower": line.score.low, "upper": line.score.high}
    frame = pd.DataFrame(
        {"search": name, "colour": COLOURS[name], "seconds": line.seconds, **scores}
    )
    if line.seconds[0] < budget < line.seconds[-1]:  # it passes through the table's own figure
        frame.loc[line.seconds.searchsorted(budget), ["seconds", "mean"]] = budget, line.at_budget
    return frame


def show_race(
    trial: ExampleTrial, lines: dict[str, SearchLine], budget: float, facts: dict[str, Any]
) -> None:
    """`facts` holds `title`, `trial_title`, `is_share`, and `run`, whose change restarts it."""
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
    trial_facts, frames = _trial_data(trial)
    clock = {
        "soonest": min(frame["seconds"].min(), budget / 2),
        "latest": max(frame["seconds"].max(), budget * 1.2),
        "budget": budget,
        "budget_label": duration(budget),
    }
    alt_text = (
        "One trial that overfits, then three searches on one clock. The table gives their scores."
    )
    frames |= {"searches": frame, "finishes": finishes}
    show(_spec(), facts | trial_facts | axis | clock, frames, alt_text)
