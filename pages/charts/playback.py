"""Play, pause, step, restart and scrub, run by Vega in the browser at no cost to the server."""

from .vega import Spec

TICKS_PER_SECOND = 33
_TICK = f"timer{{{1000 // TICKS_PER_SECOND}}}"


def _pressed(name: str) -> str:
    return f"window:click[event.target.name === '{name}']"


def _button(name: str, caption: str, spoken: str) -> Spec:
    return {"name": name, "value": caption, "bind": {"input": "button", "name": spoken}}


def playback(first: int, last: int, unit: str, per_second: str, limit: str = "") -> list[Spec]:
    """Parameters that move `playhead` from `first` to `last`, anew whenever `facts.run` changes.

    `per_second` and `limit` are expressions: its speed, and how far it may go for now.
    """
    ended = f"playhead >= {last}"
    advanced = (
        f"min(playhead + ({per_second}) / {TICKS_PER_SECOND}, max(playhead, {limit or last}))"
    )
    by_hand = ", ".join(
        [*map(_pressed, ["back", "forward"]), "window:input[event.target.name === 'playhead']"]
    )
    anew = [_pressed("restart"), {"signal": "run"}]
    return [
        {"name": "run", "expr": "facts.run"},
        {
            "name": "playing",
            "value": True,
            "on": [
                {"events": _pressed("play"), "update": "play === 'Play'"},
                {"events": by_hand, "update": "false"},
                *({"events": events, "update": "true"} for events in anew),
            ],
        },
        {
            **_button("play", "Pause", "Play or pause"),
            "on": [{"events": _TICK, "update": f"playing && !({ended}) ? 'Pause' : 'Play'"}],
        },
        _button("restart", "Restart", "Restart"),
        _button("back", "‹", "Step back"),
        _button("forward", "›", "Step forward"),
        {
            "name": "playhead",
            "value": first,
            "bind": {"input": "range", "min": first, "max": last, "step": 1, "name": unit},
            "on": [
                {"events": _TICK, "update": f"playing ? {advanced} : playhead"},
                {"events": _pressed("play"), "update": f"{ended} ? {first} : playhead"},
                {"events": _pressed("back"), "update": f"max(floor(playhead) - 1, {first})"},
                {"events": _pressed("forward"), "update": f"min(floor(playhead) + 1, {last})"},
                *({"events": events, "update": str(first)} for events in anew),
            ],
        },
    ]


def phase(name: str, condition: str, seconds: float) -> Spec:
    """A parameter that runs from 0 to 1 once `condition` holds, and drops to 0 when it does not."""
    step = 1 / (seconds * TICKS_PER_SECOND)
    update = f"{condition} ? min({name} + {step:.4f}, 1) : 0"
    return {
        "name": name,
        "value": 0,
        "on": [{"events": _TICK, "update": update}],
    }
