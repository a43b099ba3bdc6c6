"""What the lines of every library share. A name from a log enters code only through `repr`."""

import math
from dataclasses import dataclass

import numpy as np

from ...stopping import Rule
from ..series import Series


@dataclass(frozen=True)
class Lines:
    library: str
    code: str
    patience: int
    unit: str  # what this library's patience counts
    note: str


def lines(library: str, code: str, patience: int, unit: str, *notes: str) -> Lines:
    return Lines(library, code, patience, unit, " ".join(filter(None, notes)))


def spacing(series: Series, *units: str) -> float | None:
    """The usual distance between two checks, in the first of these units that the log has."""
    at = series.position(*units)
    gaps = np.zeros(0) if at is None else np.diff(at)
    return float(np.median(gaps)) if len(gaps) and np.median(gaps) > 0 else None


def length(series: Series, *units: str) -> int:
    """The epochs or rounds that the log's run was given, so that its schedule stays as it was.

    If it was stopped early and does not say, it gets room for a longer patience to matter.
    """
    at, done = series.position(*units), len(series.values)
    if at is not None and (at >= 0).all():
        counts_from_zero = at[0] == 0 or (spacing(series, *units) or 1) - 1 == at[0]
        done = max(math.ceil(at.max() - 1e-6) + int(counts_from_zero), 1)
    return int(series.stated.planned or done)


def about_length(series: Series) -> str:
    return "# as in your log"


def cannot(rule: Rule, *settings: str) -> str:
    """Says which of these settings are in use, since the library has no way to follow them."""
    in_use = {
        "min_delta": rule.min_delta,
        "a warm-up": rule.warm_up,
        "keeping the last weights": not rule.keep_best,
    }
    unmet = [name for name in settings if in_use[name]]
    return f"It cannot express {' or '.join(unmet)}, so it may keep another check." if unmet else ""
