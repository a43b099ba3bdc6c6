"""A run that unfolds with its future hidden, until the player stops it.

It plays in the browser. The stop is written into a Vega-Lite selection, which is the one thing
that Streamlit sends back from a chart.
"""

from collections.abc import Callable

import altair as alt
import numpy as np
import streamlit as st

from core.game import Round

from ..colours import KEPT, VALIDATION
from ..frame import Channel, Spec, chart_of, heading, show, to_spec
from ..lines import Line, line_frame, line_layers
from ..playback import TICK, TICKS_PER_SECOND, Handlers, button, pressed, with_handlers

_CHECKS_PER_SECOND = 4
_BEGUN = 0  # sent in place of a stop, when Start is pressed
_KEY = {
    "source": "window",
    "type": "keydown",
    "filter": "(event.code === 'Space' || event.code === 'KeyS') && !event.repeat && "
    "event.target.tagName !== 'BUTTON' && event.target.type !== 'text'",
    "consume": True,
}


@st.cache_resource(show_spinner=False)  # a whole room asks at once, and this builds it only once
def _spec(checks: int, unit: str) -> Spec:
    x: Channel = {
        "scale": alt.Scale(domain=alt.expr("[1, max(clock, 12)]"), nice=False, zero=False),
        "axis": alt.Axis(title=unit, format="d", tickMinStep=1),
    }
    before, after = (f"data('curves')[{whole}(clock) - 1]" for whole in ("floor", "ceil"))
    bottom, top = (
        f"(length(data('curves')) ? lerp([{before}.{end}, {after}.{end}], clock % 1) : 0)"
        for end in ("low", "high")
    )
    y: Channel = {
        "scale": alt.Scale(domain=alt.expr(f"[{bottom}, {top}]"), nice=False, zero=False),
        "axis": alt.Axis(title="Validation loss"),
    }
    stop = alt.selection_point(name="stop", fields=["epoch"], on="never", clear=False)
    now = (
        chart_of("curves")
        .transform_filter("datum.check == ceil(clock)")
        .transform_calculate(
            x="clock",
            y="lerp([datum.previous, datum.value], 1 + clock - datum.check)",
        )
        .mark_circle(color=KEPT, size=200, opacity=1)
        .encode(alt.X("x:Q", **x), alt.Y("y:Q", **y))
    )
    title = heading(f"(ended ? 'Stopped at {unit.lower()} ' : '{unit} ') + ceil(clock)")
    params = [
        alt.param(name="clock", value=1),
        alt.param(name="started", value=False),
        alt.param(name="ended", value=False),
        alt.param(name="sent", value=0),
        button("act", "Start", "Start or stop the training"),
    ]
    spec = to_spec([*line_layers("curves", x, y), now.add_params(stop), title], 320, params)
    # The epoch under way is finished, since the line already points to it.
    acts = [pressed("act"), _KEY, "view:click"]
    step = _CHECKS_PER_SECOND / TICKS_PER_SECOND
    advanced = f"min(max(clock + {step:.4f}, facts.resume_at), {checks})"
    value = f"ended ? ceil(clock) : {_BEGUN}"
    chosen = f"{{unit: '', fields: [{{field: 'epoch', type: 'E'}}], values: [{value}]}}"
    send = f"started ? modify('stop_store', {chosen}, true) : 0"
    handlers: Handlers = {
        "clock": [(TICK, f"ended ? ceil(clock) : started ? {advanced} : clock")],
        "started": [*((event, "true") for event in acts), (TICK, "started || facts.resume_at > 1")],
        # A double press on Start is no stop.
        "ended": [
            *((event, "clock >= 2") for event in acts),
            (TICK, f"ended || clock >= {checks}"),
        ],
        "sent": [({"signal": "started"}, send), ({"signal": "ended"}, send)],
        "act": [(TICK, "started ? 'Stop' : 'Start'")],
    }
    return with_handlers(spec, handlers)


def axis_ends(curve: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """At each check, the axis fits the last two thirds of what has been seen, and knows no more.

    It spans a tenth of the loss at least, so that a wobble worth no points does not look large.
    """
    low = np.minimum.accumulate(curve)
    high = np.array([curve[check // 3 : check + 1].max() for check in range(len(curve))])
    span = np.maximum(high - low, 0.1 * low)
    room_to_fall = np.maximum(0.25 * span, 0.6 * low / np.arange(1, len(curve) + 1) ** 2)
    return np.maximum(low - room_to_fall, 0), low + 1.1 * span


def show_unfolding(
    dealt: Round,
    key: str,
    on_stop: Callable[[int], None],
    on_start: Callable[[], None],
    seconds_played: float = 0,
) -> None:
    checks = len(dealt.curve)

    def report() -> None:
        match st.session_state[key]["selection"].get("stop"):
            case [{"epoch": int(stop)}] if 1 <= stop <= checks:
                on_stop(stop)
            case [{"epoch": sent}] if sent == _BEGUN:
                on_start()

    low, high = axis_ends(dealt.curve)
    line = Line("", VALIDATION, dealt.curve)
    curves = line_frame([line], np.arange(checks), 0, dealt.curve.max(), gap=0)
    show(
        _spec(checks, dealt.unit.capitalize()),
        {"trained": checks, "done": checks, "resume_at": 1 + _CHECKS_PER_SECOND * seconds_played},
        {"curves": curves.assign(low=low, high=high)},
        "The validation loss so far. Press Stop, or the space bar, to end the training.",
        key=key,
        on_select=report,
    )
