"""Logs whose epochs do not simply rise: sorted newest first, resumed, or appended to."""

from dataclasses import replace

import numpy as np

from .. import notes
from ..series import Series

_MOST_RESTARTS = 200


def in_training_order(
    series: Series, may_be_sorted: bool = True, lead: Series | None = None
) -> list[Series]:
    """The series as it was trained; several, if one file holds several runs.

    The columns of one table must agree on where runs begin, so all go by the `lead` among them.
    """
    counters = _counters(series)
    if not counters or len(series.values) < 2:
        return [series]
    counter, steps = counters[0], np.diff(counters[0])
    restarts = np.flatnonzero(steps < 0) + 1
    if not len(restarts):
        return [_without_other_evaluations(series, counters)]
    shuffled = len(restarts) > min(_MOST_RESTARTS, max(1, len(counter) // 3)) or (steps <= 0).all()
    if shuffled and not may_be_sorted:
        return [
            replace(series, problem=f"The epochs or steps of {series.label!r} keep going back.")
        ]
    if shuffled:
        return [series.taking(counter.argsort(kind="stable"), notes.SORTED)]

    deciding = lead.values if lead and len(lead.values) == len(series.values) else series.values
    runs = [np.arange(restarts[0])]
    decisions: set[str] = set()
    for part in np.split(np.arange(len(counter)), restarts)[1:]:
        earlier = runs[-1]
        if counter[part[0]] > counter[earlier[0]]:
            last_good = np.flatnonzero(counter[earlier] < counter[part[0]])[-1]
            runs[-1] = np.append(earlier[: last_good + 1], part)
            decisions.add(notes.RESUMED)
        elif _carries_on(deciding[earlier], deciding[part[0]]):
            runs[-1] = np.append(earlier, part)
            decisions.add(notes.CARRIES_ON)
        else:
            runs.append(part)
    if len(runs) == 1:
        return [series.taking(runs[0], *sorted(decisions))]
    return [
        replace(series.taking(rows, *sorted(decisions)), run=f"{series.run} run {number}".strip())
        for number, rows in enumerate(runs, start=1)
    ]


def _counters(series: Series) -> list[np.ndarray]:
    """The steadiest first: a step that restarts in each epoch is no restart of the run."""
    whole = [at for at in series.positions.values() if len(at) and np.isfinite(at).all()]
    moving = [at for at in whole if at.min() < at.max()] or whole
    return sorted(moving, key=lambda at: ((np.diff(at) < 0).sum(), -np.count_nonzero(np.diff(at))))


def _without_other_evaluations(series: Series, counters: list[np.ndarray]) -> Series:
    """Values before or after training repeat a position, in a series that otherwise moves on."""
    moves = np.flatnonzero(np.any([np.diff(at) != 0 for at in counters], axis=0))
    if len(moves) in (0, len(series.values) - 1) or moves[-1] - moves[0] >= len(moves):
        return series
    checks = np.arange(moves[0], moves[-1] + 2)
    if len(checks) < 3 and len(series.values) > 3:
        return series
    said = {
        notes.EARLIER_EVALUATION: checks[0],
        notes.LATER_EVALUATION: len(series.values) - 1 - checks[-1],
    }
    return series.taking(checks, *(note for note, left_out in said.items() if left_out))


def _carries_on(earlier: np.ndarray, value: float) -> bool:
    """A fresh run starts about where the last one started; a resumed one, where it had got to."""
    return bool(2 * np.abs(earlier[len(earlier) // 2 :] - value).min() < abs(value - earlier[0]))
