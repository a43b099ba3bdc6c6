"""One trial's curve, and where each strategy ends it."""

from functools import cache

import numpy as np

from core.stopping import value_at
from core.thinning import points_to_draw

from .strategies import COLOURS, SHORT_NAMES
from .vega import (
    BEST_MARK,
    FITTED,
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
        layer(
            "curve",
            mark("line", color=VALIDATION, strokeWidth=3, clip=True),
            x=field("round", **x),
            y=field("loss", **y),
        ),
        layer(
            "ends",
            mark("rule", strokeWidth=2, strokeDash=[6, 4]),
            x=field("ended", **x),
            color=as_given("colour"),
        ),
        layer(
            "ends",
            mark(
                "text",
                y=expr("10 + 20 * datum.row"),
                fontWeight=700,
                align=expr(f"{late} ? 'right' : 'left'"),
                dx=expr(f"{late} ? -5 : 5"),
            ),
            x=field("ended", **x),
            text=words("name"),
            color=as_given("colour"),
        ),
        layer("facts", BEST_MARK, "facts.best", x=field("best", **x), y=field("best_loss", **y)),
        title("'Validation log loss (◇ best)'"),
    ]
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
