"""Play, pause, step, restart and scrub, run by Vega in the browser at no cost to the server.

Altair declares the parameters. Vega's `on` handlers, which it has no words for, are added after.
"""

from typing import Any

import altair as alt

from .frame import Spec

TICKS_PER_SECOND = 33
TICK = f"timer{{{1000 // TICKS_PER_SECOND}}}"
# By parameter: its events, and its value after each.
type Handlers = dict[str, list[tuple[Any, str]]]


def pressed(name: str) -> str:
    return f"window:click[event.target.name === '{name}']"


def button(name: str, caption: str, spoken: str) -> Any:
    return alt.param(name=name, value=caption, bind=alt.binding(input="button", name=spoken))


def with_handlers(spec: Spec, handlers: Handlers) -> Spec:
    for param in spec["params"]:
        if param["name"] in handlers:
            param["on"] = [{"events": on, "update": to} for on, to in handlers[param["name"]]]
    return spec


def playback_params(first: int, last: int, unit: str) -> list[Any]:
    """`clock` is smooth. `playhead` is its whole part: the scrubber steps from what is shown."""
    return [
        alt.param(name="run", expr="facts.run"),
        alt.param(name="playing", value=True),
        alt.param(name="clock", value=first),
        button("play", "Pause", "Play or pause"),
        button("restart", "Restart", "Restart"),
        button("back", "‹", "Step back"),
        button("forward", "›", "Step forward"),
        alt.param(
            name="playhead",
            value=first,
            bind=alt.binding_range(min=first, max=last, step=1, name=unit),
        ),
        button("speed", "1×", "Change the speed"),
    ]


def playback_handlers(first: int, last: int, per_second: str, limit: str = "") -> Handlers:
    """The clock starts anew whenever `facts.run` changes.

    `per_second` and `limit` are expressions: its speed, and how far it may go for now.
    """
    ended = f"clock >= {last}"
    step = f"({per_second}) * (speed === '1×' ? 1 : 0.25) / {TICKS_PER_SECOND}"
    advanced = f"min(clock + {step}, max(clock, {limit or last}))"
    scrubbed = "window:input[event.target.name === 'playhead']"
    anew = [pressed("restart"), {"signal": "run"}]
    return {
        "playing": [
            (pressed("play"), "play === 'Play'"),
            *((event, "false") for event in (pressed("back"), pressed("forward"), scrubbed)),
            *((event, "true") for event in anew),
        ],
        "clock": [
            (TICK, f"playing ? {advanced} : clock"),
            (pressed("play"), f"{ended} ? {first} : clock"),
            (pressed("back"), f"max(floor(clock) - 1, {first})"),
            (pressed("forward"), f"min(floor(clock) + 1, {last})"),
            (scrubbed, "toNumber(event.target.value)"),
            *((event, str(first)) for event in anew),
        ],
        "play": [(TICK, f"playing && !({ended}) ? 'Pause' : 'Play'")],
        "playhead": [({"signal": "clock"}, "floor(clock)")],
        "speed": [(pressed("speed"), "speed === '1×' ? '¼×' : '1×'")],
    }


def phase(name: str, condition: str, seconds: float) -> Handlers:
    """Runs a parameter from 0 to 1 once `condition` holds, and drops it to 0 when it does not."""
    step = 1 / (seconds * TICKS_PER_SECOND)
    return {name: [(TICK, f"{condition} ? min({name} + {step:.4f}, 1) : 0")]}
