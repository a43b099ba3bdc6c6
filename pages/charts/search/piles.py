"""The same trials, piling up as two bars of time."""

from functools import cache
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from core.search.same_trials import SameTrials
from core.search.wording.names import cpu
from core.search.wording.same_trials import COLUMNS

from ..frame import LEFT, ROW_COLOUR, Channel, Spec, chart_of, heading, show, to_spec
from ..playback import playback_handlers, playback_params, with_handlers
from .looks import COLOURS

_MOST_BLOCKS = 100  # of a pile, and so the playhead's steps. More trials share their blocks.
_ROW, _LABEL = 112, 34  # pixels


@cache
def _spec() -> Spec:
    whole_width: list[Any] = [-LEFT + 6, alt.expr("width")]
    x: Channel = {
        "scale": alt.Scale(domain=alt.expr("[0, facts.longest]"), nice=False, range=whole_width),
        "axis": alt.Axis(title="CPU seconds; the trials are laid end to end", format=",.6~r"),
    }
    blocks = chart_of("blocks").encode(ROW_COLOUR)
    shade = "datum.block > shown ? 0.14 : datum.block % 2 ? 1 : 0.68"
    layers = [
        blocks.mark_rect(
            y=alt.expr(f"datum.row * {_ROW} + {_LABEL}"),
            y2=alt.expr(f"(datum.row + 1) * {_ROW} - 10"),
            opacity=alt.expr(shade),
        ).encode(alt.X("start:Q", **x), x2="end:Q"),
        blocks.transform_filter("datum.block == shown")
        .mark_text(
            x=whole_width[0],
            y=alt.expr(f"datum.row * {_ROW} + {_LABEL - 14}"),
            align="left",
            fontSize=19,
            fontWeight=700,
        )
        .encode(text="total:N"),
        heading("datum.title", dataset="blocks", y=-14).transform_filter(
            "datum.block == shown && !datum.row"
        ),
    ]
    shown = alt.param(name="shown", expr=f"ceil(playhead * facts.blocks / {_MOST_BLOCKS})")
    spec = to_spec(layers, 2 * _ROW, [*playback_params(1, _MOST_BLOCKS, "Trials"), shown], 18, 28)
    return with_handlers(spec, playback_handlers(1, _MOST_BLOCKS, per_second="25"))


def show_piles(result: SameTrials, recording_name: str) -> None:
    """It plays again when `recording_name` changes."""
    blocks = min(result.trials, _MOST_BLOCKS)
    trials_done = np.linspace(0, result.trials, blocks + 1).round().astype(int)
    piles = []
    for row, (name, seconds) in enumerate(result.seconds.items()):
        totals = np.append(0, seconds.cumsum())[trials_done]
        pile = {
            "row": row,
            "colour": COLOURS[name],
            "block": np.arange(1, blocks + 1),
            "start": totals[:-1],
            "end": totals[1:],
            "total": [f"{COLUMNS[name]}: {cpu(total)}" for total in totals[1:]],
            "title": [f"After trial {done:,} of {result.trials:,}" for done in trials_done[1:]],
        }
        piles.append(pd.DataFrame(pile))
    frame = pd.concat(piles)
    facts = {"run": recording_name, "blocks": blocks, "longest": frame["end"].max()}
    alt_text = "The trials' CPU time, piled up for each search. The table gives the two totals."
    show(_spec(), facts, {"blocks": frame}, alt_text)
