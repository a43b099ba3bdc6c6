"""A run that unfolds with its future hidden, until the player stops it.

It plays in the browser. The stop is written into a Vega-Lite selection, which is the one thing
that Streamlit sends back from a chart.
"""

from collections.abc import Callable
from functools import cache

import altair as alt
import numpy as np
import streamlit as st

from core.network.run import Run

from ..colours import KEPT, TRAINING, VALIDATION
from ..frame import Channel, Spec, chart_of, heading, show, to_spec
from ..lines import LABEL_ROOM, Line, line_frame, line_layers
from ..playback import TICK, TICKS_PER_SECOND, Handlers, button, pressed, with_handlers

_HIGH = 2.4  # the same for every run, so that the axis gives nothing away
_KEY = {
    "source": "window",
    "type": "keydown",
    "filter": "(event.code === 'Space' || event.code === 'KeyS') && !event.repeat && "
    "event.target.tagName !== 'BUTTON' && event.target.tagName !== 'A'",
    "consume": True,
}


@cache
def _spec(epochs: int, waits_for_start: bool) -> Spec:
    x: Channel = {
        "scale": alt.Scale(domain=alt.expr("[1, max(clock, 12)]"), nice=False, zero=False),
        "axis": alt.Axis(title="Epoch", format="d", tickMinStep=1),
    }
    bottom, top = (f"lerp({ends}, min(clock / 12, 1))" for ends in ([0, 0.15], [_HIGH, 1.05]))
    y: Channel = {
        "scale": alt.Scale(domain=alt.expr(f"[{bottom}, {top}]"), nice=False, zero=False),
        "axis": alt.Axis(title="Loss"),
    }
    stop = alt.selection_point(name="stop", fields=["epoch"], on="never", clear=False)
    now = (
        chart_of("curves")
        .transform_filter("datum.label == 'validation' && datum.check == ceil(clock)")
        .transform_calculate(
            x="clock",
            y="lerp([datum.previous, datum.value], 1 + clock - datum.check)",
        )
        .transform_filter(f"datum.y <= {top}")
        .mark_circle(color=KEPT, size=200, opacity=1)
        .encode(alt.X("x:Q", **x), alt.Y("y:Q", **y))
    )
    title = heading("ended ? 'Stopped at epoch ' + ceil(clock) : 'Epoch ' + ceil(clock)")
    params = [
        alt.param(name="clock", value=1),
        alt.param(name="started", value=not waits_for_start),
        alt.param(name="ended", value=False),
        alt.param(name="sent", value=0),
        button("act", "Start" if waits_for_start else "Stop", "Start or stop the training"),
    ]
    spec = to_spec(
        [*line_layers("curves", x, y), now.add_params(stop), title], 340, params, LABEL_ROOM
    )
    # The epoch under way is finished, since the line already points to it.
    acts = [pressed("act"), _KEY, "view:click"]
    # Past the point where any rule would have stopped, it hurries.
    advanced = f"min(clock + (clock < 45 ? 3.5 : 12) / {TICKS_PER_SECOND}, {epochs})"
    chosen = "{unit: '', fields: [{field: 'epoch', type: 'E'}], values: [ceil(clock)]}"
    handlers: Handlers = {
        "clock": [(TICK, f"ended ? ceil(clock) : started ? {advanced} : clock")],
        "started": [(event, "true") for event in acts],
        # A double press on Start is no stop.
        "ended": [
            *((event, "clock >= 2") for event in acts),
            (TICK, f"ended || clock >= {epochs}"),
        ],
        "sent": [({"signal": "ended"}, f"ended ? modify('stop_store', {chosen}, true) : 0")],
        "act": [(TICK, "started ? 'Stop' : 'Start'")],
    }
    return with_handlers(spec, handlers)


def show_unfolding(
    run: Run, key: str, waits_for_start: bool, on_stop: Callable[[int], None]
) -> None:
    def report() -> None:
        match st.session_state[key]["selection"].get("stop"):
            case [{"epoch": int(epoch)}] if 1 <= epoch <= run.epochs_done:
                on_stop(epoch)

    lines = [
        Line("validation", VALIDATION, run.validation.loss),
        Line("training", TRAINING, run.train.loss),
    ]
    epochs = np.arange(run.epochs_done)
    label_gaps = np.interp(epochs, [0, 11], [0.06, 0.025])  # they shrink as the axis zooms in
    curves = line_frame(lines, epochs, 0.2, _HIGH, label_gaps)
    show(
        _spec(run.epochs_done, waits_for_start),
        {"trained": run.epochs_done, "done": run.epochs_done},
        {"curves": curves},
        "Training and validation loss so far. Press Stop, or the space bar, to end the training.",
        key=key,
        on_select=report,
    )
