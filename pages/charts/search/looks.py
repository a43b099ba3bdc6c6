"""How the searches look in every chart."""

import altair as alt

from ..colours import KEPT, NO_STOPPING, SCOUTING
from ..frame import Layer

COLOURS = {"tuned": NO_STOPPING, "early_stopping": KEPT, "pruned": KEPT, "scouted": SCOUTING}
# Enough digits that no two ticks read alike, and no more than each needs.
SCORE_AXIS = alt.Axis(title=None, labelExpr="format(datum.value, facts.is_share ? '.5~%' : '.6~g')")
DECADES = [10.0**power for power in range(-4, 8)]


def end_marks(ends: Layer) -> list[Layer]:
    """A named line at each `round`, one `row` below the other, on a log scale of `facts.rounds`."""
    is_late = "log(datum.round) > log(facts.rounds) / 2"
    return [
        ends.mark_rule(
            strokeWidth=2, strokeDash=[6, 4], y=alt.expr("22 * datum.row"), y2=alt.expr("height")
        ),
        ends.mark_text(
            y=alt.expr("10 + 22 * datum.row"),
            fontWeight=700,
            align=alt.expr(f"{is_late} ? 'right' : 'left'"),
            dx=alt.expr(f"{is_late} ? -6 : 6"),
        ).encode(text="name:N"),
    ]
