"""What the lines of every library share. A name from a log enters code only through `repr`."""

from dataclasses import dataclass

from ...stopping import Rule
from ..next_run import SLOWER, NextRun

_ABOUT_THE_LIMIT = {
    "its plan": "# as in your log",
    "the log": "# as in your log; put your own limit, if that is higher",
    "twice the log": "# twice your log's",
    "a guess": "# put your own limit here",
}


@dataclass(frozen=True)
class Lines:
    library: str
    code: str
    patience: int
    limit: int  # the run's length, if patience never ends it
    unit: str  # what this library's patience counts, and so the limit too
    note: str


def notes(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def about_limit(run: NextRun) -> str:
    return _ABOUT_THE_LIMIT[run.limit.basis]


def lowered_rate(run: NextRun, default: float) -> tuple[str, str]:
    """For a library that takes it as a number: that number, and a comment on it."""
    if run.learning_rate:
        return f"{run.learning_rate / SLOWER:.3g}", "# a tenth of your log's"
    return f"{default / SLOWER:.3g}", "# a tenth of the default; put a tenth of your own"


def cannot(rule: Rule, *settings: str) -> str:
    """Says which of these settings are in use, since the library has no way to follow them."""
    in_use = {
        "min_delta": rule.min_delta,
        "a warm-up": rule.warm_up,
        "keeping the last weights": not rule.keep_best,
    }
    unmet = [name for name in settings if in_use[name]]
    return f"It cannot express {' or '.join(unmet)}, so it may keep another check." if unmet else ""
