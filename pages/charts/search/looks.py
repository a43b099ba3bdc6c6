"""How the searches look in every chart."""

import altair as alt

from ..colours import KEPT, NO_STOPPING, SCOUTING

COLOURS = {"tuned": NO_STOPPING, "early_stopping": KEPT, "pruned": KEPT, "scouted": SCOUTING}
# Enough digits that no two ticks read alike, and no more than each needs.
SCORE_AXIS = alt.Axis(title=None, labelExpr="format(datum.value, facts.is_share ? '.5~%' : '.6~g')")
DECADES = [10.0**power for power in range(-4, 8)]
