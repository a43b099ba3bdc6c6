"""How the searches look in every chart."""

import altair as alt

from ..colours import INK, KEPT, NO_STOPPING, SCOUTING, STOP

COLOURS = {
    "untuned": INK,
    "tuned": NO_STOPPING,
    "early_stopping": KEPT,
    "pruned": STOP,
    "scouted": SCOUTING,
}
# Enough digits that no two ticks read alike, no more than each needs, and never an exponent.
SCORE_AXIS = alt.Axis(
    title=None, labelExpr="format(datum.value, facts.is_share ? '.5~%' : ',.6~r')"
)
DECADES = [10.0**power for power in range(-4, 8)]
