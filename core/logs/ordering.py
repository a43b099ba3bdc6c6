"""Logs whose epochs do not simply rise: sorted newest first, resumed, or appended to."""

from dataclasses import replace

import numpy as np

from .series import Series

_MOST_RESTARTS = 200


def in_training_order(series: Series) -> list[Series]:
    """The series as it was trained; several, if one file holds several runs."""
    counters = [at for at in series.positions.values() if np.isfinite(at).all()]
    if not counters or len(series.values) < 2:
        return [series]
    # A step that restarts in each epoch is no restart of the run, so trust the steadiest counter.
    moving = [at for at in counters if at.min() < at.max()] or counters
    counter = min(moving, key=lambda at: (int((np.diff(at) < 0).sum()), -len(np.unique(at))))
    steps = np.diff(counter)
    restarts = np.flatnonzero(steps < 0) + 1
    if not len(restarts):
        return [series]
    if len(restarts) > min(_MOST_RESTARTS, max(1, len(counter) // 3)) or (steps <= 0).all():
        note = "The rows were not in training order, so they were sorted by epoch or step."
        return [_rows(series, counter.argsort(kind="stable"), note)]

    runs = [np.arange(restarts[0])]
    notes: set[str] = set()
    for part in np.split(np.arange(len(counter)), restarts)[1:]:
        earlier = runs[-1]
        if counter[part[0]] > counter[earlier[0]]:
            last_good = np.flatnonzero(counter[earlier] < counter[part[0]])[-1]
            runs[-1] = np.append(earlier[: last_good + 1], part)
            notes.add(
                "The run was resumed from a checkpoint; repeated epochs count once, as redone."
            )
        elif _carries_on(series.values[earlier], series.values[part[0]]):
            runs[-1] = np.append(earlier, part)
            notes.add(
                "The count restarts but the curve carries on, so it is read as one resumed run."
            )
        else:
            runs.append(part)
    if len(runs) == 1:
        return [_rows(series, runs[0], *sorted(notes))]
    return [
        replace(
            _rows(series, rows, *sorted(notes)),
            name=f"{series.name} (run {number})",
            run=f"{series.run} run {number}".strip(),
        )
        for number, rows in enumerate(runs, start=1)
    ]


def _carries_on(earlier: np.ndarray, value: float) -> bool:
    """A fresh run starts about where the last one started; a resumed one, where it had got to."""
    return bool(2 * np.abs(earlier[len(earlier) // 2 :] - value).min() < abs(value - earlier[0]))


def _rows(series: Series, rows: np.ndarray, *notes: str) -> Series:
    positions = {name: at[rows] for name, at in series.positions.items()}
    return replace(series, values=series.values[rows], positions=positions, notes=notes)
