"""Three searches on one clock."""

from functools import cache

import numpy as np

from core.search.race import Progress
from core.sentences import duration

from .lines import spread_labels
from .playback import playback
from .strategies import COLOURS, SHORT_NAMES, score_facts
from .vega import (
    FITTED,
    Columns,
    Spec,
    as_given,
    chart,
    expr,
    extent,
    field,
    layer,
    mark,
    panel,
    show,
    stacked,
    title,
    words,
)

_LANE, _LABEL_ROOM = 27, 70
_CLOCK = {"domain": expr("[0, facts.longest]"), "nice": False}
_COLOUR = as_given("colour")


def _lanes_panel() -> Spec:
    x = field("x", scale=_CLOCK, axis=None)
    current = "datum.start <= now && (now < datum.end || datum.last)"
    top, reached = f"datum.lane * {_LANE}", "min(now, datum.finish)"
    said = "datum.name + ': ' + (datum.last ? 'done in ' + datum.total : datum.done + ' trials')"
    bar = mark("rect", y=expr(top), y2=expr(f"{top} + {_LANE - 4}"), opacity=0.5, cornerRadius=3)
    text = mark("text", text=expr(said), y=expr(f"{top} + 12"), dx=6, align="left", fontWeight=600)
    beside_or_on_bar = f"width < 420 || {reached} > facts.longest / 2 ? 0 : {reached}"
    layers = [
        layer("lanes", bar, current, {"x": reached}, x=x, x2={"datum": 0}, color=_COLOUR),
        layer("lanes", text, current, {"x": beside_or_on_bar}, x=x),
    ]
    return panel(layers, 3 * _LANE, right=_LABEL_ROOM, top=4, bottom=0)


def _scores_panel() -> Spec:
    x = field("x", scale=_CLOCK, axis={"title": "CPU seconds", "format": ",~f"})
    axis = {"title": None, "labelExpr": "format(datum.value, facts.format)"}
    y = field("value", scale=FITTED | {"clamp": True}, axis=axis)
    steps = mark("line", interpolate="step-after", strokeWidth=3)
    begun, so_far = "datum.since <= now", {"x": "min(datum.seconds, now)"}

    def once_finished(style: Spec, where: str, **encoding: Spec) -> Spec:
        derived = {"x": where, "now": "now"}
        encoding = {"x": x, "y": y, "color": _COLOUR} | encoding
        return layer("finishes", style, "datum.finish <= now", derived, **encoding)

    name = mark("text", align="left", dx=10, fontWeight=600)
    layers = [
        layer("scores", steps, begun, so_far, x=x, y=y, color=_COLOUR, order=field("order")),
        once_finished(mark("rule", strokeDash=[3, 4]), "datum.finish", x2={"field": "now"}),
        once_finished(mark("circle", size=160, opacity=1), "datum.finish"),
        once_finished(name, "now", y=y | {"field": "label_height"}, text=words("name")),
        title("facts.title"),
    ]
    return panel(layers, 210, right=_LABEL_ROOM)


@cache
def _spec() -> Spec:
    # The clock starts slowly, or the cheapest search would be over before anyone saw it.
    now = {"name": "now", "expr": "facts.longest * pow(playhead / 100, 2.5)"}
    params = [*playback(0, 100, "Race clock", per_second="14"), now]
    return chart(_lanes_panel(), _scores_panel(), params=params)


def _lane(ends: np.ndarray) -> Columns:
    """A row for each count of finished trials, with the time for which it holds."""
    done = np.arange(len(ends) + 1)
    return {
        "done": done,
        "last": done == len(ends),
        "start": np.append(0, ends),
        "end": np.append(ends, np.inf),
        "total": duration(ends[-1]),
    }


def _steps(ends: np.ndarray, values: np.ndarray) -> Columns:
    """Two points for each leader: when it took the lead, and when it lost it."""
    leads = np.flatnonzero(np.append(True, values[1:] != values[:-1]))
    spans = np.column_stack([ends[leads], np.append(ends[leads[1:]], ends[-1])]).ravel()
    since, value = ends[leads].repeat(2), values[leads].repeat(2)
    return {"seconds": spans, "order": np.arange(len(spans)), "since": since, "value": value}


def show_race(racers: dict[str, Progress], names: dict[str, str], recall: bool, race: str) -> None:
    """`race` identifies the search: the playback restarts when it changes."""
    values = [own.test_recall if recall else own.test_loss for own in racers.values()]
    # Early leaders can be far off, even diverged; they ride the edge instead of setting the scale.
    axis = extent(np.concatenate([own[len(own) // 12 :] for own in values]), margin=0.2)
    heights = spread_labels(np.array(values)[:, -1:], **axis, gap=0.09)
    lanes, scores, finishes = [], [], []
    for lane, (key, own) in enumerate(racers.items()):
        racer: Columns = {"colour": COLOURS[key], "finish": own.seconds[-1], "lane": lane}
        final = {"value": values[lane][-1], "label_height": heights[lane]}
        lanes.append(racer | {"name": names[key]} | _lane(own.seconds))
        scores.append(racer | _steps(own.seconds, values[lane]))
        finishes.append(racer | {"name": SHORT_NAMES[key]} | final)
    longest = max(own.seconds[-1] for own in racers.values())
    facts = {
        "run": race,
        "longest": longest,
        **axis,
        **score_facts(recall, "of the best model so far"),
    }
    datasets = {"lanes": stacked(lanes), "scores": stacked(scores), "finishes": stacked(finishes)}
    show(_spec(), facts, datasets, "Three searches on one clock. The table gives times and scores.")
