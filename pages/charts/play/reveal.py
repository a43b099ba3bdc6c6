"""The whole run, with where the players stopped, and a lane for each rule beneath it."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

import altair as alt
import numpy as np
import pandas as pd

from core.game.standings import PLAYER, Contestant, Standing, best_epoch
from core.game.wording import contestant_name
from core.network.run import Run
from core.stopping import value_at

from ..colours import KEPT, NO_STOPPING, STOP, TRAINING, VALIDATION
from ..frame import DIAMOND, ROW_COLOUR, Spec, chart_of, haloed, heading, show, to_spec
from ..lines import LABEL_ROOM, Line, line_frame, line_layers
from ..stopping import channels, curve_axis

_LANE = 24


@cache
def _spec() -> Spec:
    x, y = channels("Epoch", "Loss")
    stops = chart_of("stops").encode(alt.X("epoch:Q", **x))
    stacked = alt.expr("height - 7 - datum.place * min(12, (height - 20) / facts.tallest)")
    best = chart_of("facts").encode(alt.X("best:Q", **x), alt.Y("best_value:Q", **y))
    middle = f"height + 62 + datum.lane * {_LANE}"
    lanes = chart_of("lanes").encode(alt.X("epochs:Q", **x))
    is_long = "datum.epochs > 0.6 * facts.checks"
    layers = [
        *line_layers("curves", x, y),
        stops.transform_filter("datum.is_mine").mark_rule(
            color=STOP, strokeWidth=2.5, strokeDash=[6, 4]
        ),
        stops.transform_filter("facts.players > 1").mark_circle(
            color=STOP, size=110, opacity=0.85, y=stacked
        ),
        best.mark_point(**DIAMOND),
        *haloed(
            best, text=alt.expr("'best ' + facts.best"), fontWeight=600, align="left", dx=4, dy=20
        ),
        lanes.mark_rect(
            x2=0, y=alt.expr(f"{middle} - 9"), y2=alt.expr(f"{middle} + 9"), opacity=0.45
        ).encode(ROW_COLOUR),
        lanes.mark_circle(color=KEPT, size=110, opacity=1, y=alt.expr(middle)).encode(
            alt.X("kept:Q", **x)
        ),
        lanes.mark_text(
            y=alt.expr(middle),
            fontWeight=600,
            align=alt.expr(f"{is_long} ? 'right' : 'left'"),
            dx=alt.expr(f"{is_long} ? -12 : 10"),
        ).encode(text="name:N"),
        heading("facts.title"),
        chart_of("facts").mark_text(
            text="Bars: epochs trained. Dots: the epoch kept.",
            x=0,
            align="left",
            fontSize=14,
            y=alt.expr(f"height + {62 + 6 * _LANE}"),
        ),
    ]
    finished = [alt.param(name="clock", value=1e9)]
    return to_spec(layers, 250, finished, LABEL_ROOM, bottom=72 + 6 * _LANE)


def show_reveal(
    run: Run,
    standings: dict[Contestant, Standing],
    stops: Sequence[int],
    my_stop: int | None,
    who: str,
) -> None:
    """`stops` are everyone's, `my_stop` is this visitor's, and `who` names the players' lane."""
    lines = [
        Line("validation", VALIDATION, run.validation.loss),
        Line("training", TRAINING, run.train.loss),
    ]
    best, counts = best_epoch(run), Counter(stops)
    best_value = value_at(run.validation.loss, best)
    axis = curve_axis(lines, [best_value])
    facts = axis | {
        "title": "Each dot is a player's stop" if len(stops) > 1 else "The whole run",
        "checks": run.epochs_done,
        "done": run.epochs_done,
        "trained": my_stop or run.epochs_done,
        "best": best,
        "best_value": best_value,
        "players": len(stops),
        "tallest": max(counts.values(), default=1),
    }
    dots = [
        (epoch, place, epoch == my_stop and not place)
        for epoch in counts
        for place in range(counts[epoch])
    ]
    lanes = [
        (
            lane,
            contestant_name(key, who),
            standing.epochs,
            standing.kept,
            STOP if key == PLAYER else NO_STOPPING,
        )
        for lane, (key, standing) in enumerate(standings.items())
    ]
    frames = {
        "curves": line_frame(
            lines, np.arange(run.epochs_done), axis["low"], axis["high"], gap=0.07
        ),
        "stops": pd.DataFrame(np.reshape(dots, (-1, 3)), columns=["epoch", "place", "is_mine"]),
        "lanes": pd.DataFrame(lanes, columns=["lane", "name", "epochs", "kept", "colour"]),
    }
    show(
        _spec(),
        facts,
        frames,
        "The whole run, with where each player and each rule stopped and what it kept.",
    )
