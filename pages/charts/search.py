"""The search page's charts: the race, the intervals, cost against quality, and one trial."""

from functools import cache

import numpy as np

from core.search.compare import Estimate, Means
from core.search.race import Progress
from core.sentences import duration
from core.stopping import value_at
from core.thinning import points_to_draw

from .lines import spread_labels
from .playback import playback
from .vega import (
    FITTED,
    INK,
    KEPT,
    LEFT,
    NO_STOPPING,
    PRUNED,
    VALIDATION,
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

COLOURS = {"tuned": NO_STOPPING, "early_stopping": KEPT, "pruned": PRUNED}
SHORT_NAMES = {"tuned": "tuned", "early_stopping": "stopping", "pruned": "pruning"}
_LANE, _LABEL_ROOM = 27, 70


@cache
def _race_spec() -> Spec:
    clock = {"domain": expr("[0, facts.longest]"), "nice": False}
    x = {"scale": clock, "axis": {"title": "CPU seconds", "format": ",~f"}}
    hidden = {"scale": clock, "axis": None}
    y = {"scale": FITTED | {"clamp": True}, "axis": {"title": None, "format": expr("facts.format")}}
    running = "datum.start <= now && (now < datum.end || datum.last)"
    lane = f"datum.lane * {_LANE}"
    progress = (
        "datum.name + ': ' + (datum.last ? 'done in ' + datum.total : datum.done + ' trials')"
    )
    past_middle = "min(now, datum.finish) > facts.longest / 2"
    lanes = [
        layer("lanes", mark("rect", y=expr(lane), y2=expr(f"{lane} + {_LANE - 4}"), opacity=0.5, cornerRadius=3),
              running, {"x": "min(now, datum.finish)"}, x=field("x", **hidden), x2={"datum": 0}, color=as_given("colour")),
        layer("lanes", mark("text", text=expr(progress), y=expr(f"{lane} + 12"), fontWeight=600, fontSize=16, align="left", dx=6),
              running, {"x": f"width < 420 || {past_middle} ? 0 : min(now, datum.finish)"}, x=field("x", **hidden)),
    ]  # fmt: skip
    scores = [
        layer("scores", mark("line", interpolate="step-after", strokeWidth=3), "datum.since <= now && isValid(datum.value)",
              {"x": "min(datum.seconds, now)"}, x=field("x", **x), y=field("value", **y), color=as_given("colour"),
              detail=words("name"), order=field("order")),
        layer("finishes", mark("rule", strokeDash=[3, 4], strokeWidth=2), "datum.finish < now", {"now": "now"},
              x=field("finish", **x), x2={"field": "now"}, y=field("value", **y), color=as_given("colour")),
        layer("finishes", mark("circle", size=160, opacity=1), "datum.finish <= now",
              x=field("finish", **x), y=field("value", **y), color=as_given("colour")),
        layer("finishes", mark("text", align="left", dx=10, fontWeight=600), "datum.finish <= now", {"now": "now"},
              x=field("now", **x), y=field("label_height", **y), text=words("name"), color=as_given("colour")),
        title("facts.title"),
    ]  # fmt: skip
    # The clock starts slowly, or the cheapest search would be over before anyone saw it.
    now = {"name": "now", "expr": "facts.longest * pow(playhead / 100, 2.5)"}
    return chart(
        panel(lanes, 3 * _LANE, right=_LABEL_ROOM, top=4, bottom=0),
        panel(scores, 190, right=_LABEL_ROOM),
        params=[*playback(0, 100, "Race clock", "14"), now],
    )


def show_race(racers: dict[str, Progress], names: dict[str, str], recall: bool, race: str) -> None:
    """`race` identifies the search: the playback restarts when it changes."""
    values = {key: own.test_recall if recall else own.test_loss for key, own in racers.items()}
    # Early leaders can be far off, even diverged; they ride the edge instead of setting the scale.
    axis = extent(np.concatenate([own[len(own) // 12 :] for own in values.values()]), margin=0.2)
    finals = np.array([own[-1] for own in values.values()])
    heights = spread_labels(finals[:, None], **axis, gap=0.09)[:, 0]
    lanes, scores, finishes = [], [], []
    for lane, (key, own) in enumerate(racers.items()):
        ends, look = own.seconds, {"colour": COLOURS[key], "finish": own.seconds[-1]}
        done = np.arange(len(ends) + 1)
        lanes.append(
            look | {"name": names[key], "lane": lane, "done": done, "last": done == len(ends),
                    "start": np.append(0, ends), "end": np.append(ends, np.inf), "total": duration(ends[-1])}
        )  # fmt: skip
        # Each leader holds from its own finish to the next leader's.
        leads = np.flatnonzero(np.append(True, values[key][1:] != values[key][:-1]))
        spans = np.column_stack([ends[leads], np.append(ends[leads[1:]], ends[-1])]).ravel()
        scores.append(
            {"colour": COLOURS[key], "name": key, "seconds": spans, "order": np.arange(len(spans)),
             "since": ends[leads].repeat(2), "value": values[key][leads].repeat(2)}
        )  # fmt: skip
        finishes.append(
            look | {"name": SHORT_NAMES[key], "value": finals[lane], "label_height": heights[lane]}
        )
    facts = axis | {
        "run": race,
        "longest": max(own.seconds[-1] for own in racers.values()),
        "title": f"Test {'recall' if recall else 'log loss'} of the best model so far",
        "format": ".1%" if recall else ".4~f",
    }
    datasets = {"lanes": stacked(lanes), "scores": stacked(scores), "finishes": stacked(finishes)}
    show(
        _race_spec(),
        facts,
        datasets,
        "Three searches on one clock. The table beside it gives their times and scores.",
    )


@cache
def _interval_spec(number_format: str) -> Spec:
    x = {"scale": FITTED, "axis": {"title": None, "format": number_format, "tickCount": 4}}
    row = "14 + datum.row * 32"
    style = {"y": expr(row)}
    layers = [
        layer("facts", mark("rule", color=INK, strokeDash=[3, 3], opacity=0.6), x=field("even", **x)),
        layer("rows", mark("rule", strokeWidth=5, strokeCap="round", **style), x=field("low", **x), x2={"field": "high"}, color=as_given("colour")),
        layer("rows", mark("circle", size=170, opacity=1, **style), x=field("value", **x), color=as_given("colour")),
        layer("rows", mark("text", x=-LEFT, align="left", fontWeight=600, **style), text=words("name"), color=as_given("colour")),
        title("facts.title"),
    ]  # fmt: skip
    return chart(panel(layers, 64, right=24, bottom=26))


def show_intervals(
    name: str, number_format: str, even: float, estimates: dict[str, Estimate]
) -> None:
    rows = stacked(
        [
            {"row": row, "colour": COLOURS[key], "name": SHORT_NAMES[key], **vars(estimate)}
            for row, (key, estimate) in enumerate(estimates.items())
        ]
    )
    axis = extent(np.hstack([rows["low"], rows["high"], rows["value"], even]))
    alt = f"{name}: intervals for early stopping and pruning. The text below gives the figures."
    show(_interval_spec(number_format), axis | {"even": even, "title": name}, {"rows": rows}, alt)


@cache
def _trade_off_spec() -> Spec:
    x = {
        "scale": {"type": "log", "nice": False, "padding": 24},
        "axis": {
            "title": "CPU seconds for the search (log scale)",
            "format": ",~r",
            "tickCount": 4,
        },
    }
    y = {"scale": FITTED | {"clamp": True}, "axis": {"title": None, "format": expr("facts.format")}}
    place = {"x": field("seconds", **x), "y": field("value", **y)}
    dots = layer("patiences", mark("circle", color=KEPT, size=45, opacity=1), **place)
    dots["encoding"]["tooltip"] = [
        field("patience"),
        field("seconds", format=".1f"),
        field("value", format=".4f"),
    ]
    layers = [
        layer("patiences", mark("line", color=KEPT, strokeWidth=2), **place, order=field("patience")),
        dots,
        layer("patiences", mark("text", text=expr("datum.patience"), dy=16, fontSize=14, color=KEPT),
              "indexof([1, 3, 10, 30, 100, 300, 1000], datum.patience) >= 0", **place),
        layer("marked", mark("circle", size=220, opacity=1), **place, color=as_given("colour")),
        layer("marked", mark("text", dy=-17, fontWeight=700), **place, text=words("name"), color=as_given("colour")),
        title("facts.title"),
    ]  # fmt: skip
    return chart(panel(layers, 260, top=40))


def show_trade_off(by_patience: dict[int, Means], marked: dict[str, Means], recall: bool) -> None:
    def place(means: Means) -> Columns:
        return {
            "seconds": means.seconds,
            "value": means.test_recall if recall else means.test_log_loss,
        }

    patiences = stacked([place(means) | {"patience": p} for p, means in by_patience.items()])
    marks = stacked(
        [place(m) | {"name": SHORT_NAMES[key], "colour": COLOURS[key]} for key, m in marked.items()]
    )
    facts = extent(np.append(patiences["value"], marks["value"]), margin=0.2) | {
        "title": f"Test {'recall' if recall else 'log loss'}, for each patience",
        "format": ".1%" if recall else ".4~f",
    }
    show(
        _trade_off_spec(),
        facts,
        {"patiences": patiences, "marked": marks},
        "A search's cost against its quality, for each patience.",
    )


@cache
def _trial_spec() -> Spec:
    scale = {"type": "log", "nice": False, "domain": expr("[1, facts.rounds]")}
    x = {
        "scale": scale,
        "axis": {"title": "Round (log scale)", "format": ",d", "values": [10**n for n in range(7)]},
    }
    y = {"scale": FITTED, "axis": {"title": None, "format": ".4~f"}}
    late = "scale('x', datum.ended) > width / 2"
    layers = [
        layer("curve", mark("line", color=VALIDATION, strokeWidth=3, clip=True), x=field("round", **x), y=field("loss", **y)),
        layer("ends", mark("rule", strokeWidth=2, strokeDash=[6, 4]), x=field("ended", **x), color=as_given("colour")),
        layer("ends", mark("text", y=expr("10 + 20 * datum.row"), fontWeight=700, align=expr(f"{late} ? 'right' : 'left'"), dx=expr(f"{late} ? -5 : 5")),
              x=field("ended", **x), text=words("name"), color=as_given("colour")),
        layer("facts", mark("point", shape="diamond", size=160, color=INK, strokeWidth=2, opacity=1), "facts.best",
              x=field("best", **x), y=field("best_loss", **y)),
        title("'Validation log loss (◇ best)'"),
    ]  # fmt: skip
    return chart(panel(layers, 240))


def show_trial(losses: np.ndarray, best: int | None, ends: dict[str, int]) -> None:
    shown = np.union1d(points_to_draw(losses, best), np.arange(min(200, len(losses))))
    best_loss = value_at(losses, best)
    worst = np.nanmax(np.append(losses, best_loss), initial=0)
    top = min(worst, max(losses[0], 1.15 * best_loss))  # a diverged trial leaves by the top
    marks = stacked(
        [
            {"row": row, "ended": ended, "name": f"{SHORT_NAMES[key]} ends", "colour": COLOURS[key]}
            for row, (key, ended) in enumerate(ends.items())
        ]
    )
    facts = extent([best_loss, top]) | {
        "rounds": max(len(losses), 2),
        "best": best or 0,
        "best_loss": best_loss,
    }
    curve: Columns = {"round": shown + 1, "loss": losses[shown]}
    show(
        _trial_spec(),
        facts,
        {"curve": curve, "ends": marks},
        "One trial's validation loss, marked where each strategy ends it.",
    )
