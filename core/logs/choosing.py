"""Which series is the validation curve, and which way is better."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..errors import InputError, listed
from .series import Series

_NUMBERED_SET = re.compile(r"(?i)\bvalid(?:ation)?_(\d+)")


def offered(log: Sequence[Series]) -> list[Series]:
    """What a person might want to stop on, the likeliest first."""
    roles = ["validation", "test", "unlabelled", "training"]
    metrics = [series for series in log if series.meaning.role in roles] or list(log)
    return sorted(
        metrics, key=lambda s: ([*roles, "bookkeeping"].index(s.meaning.role), s.meaning.rank)
    )


def likeliest(log: Sequence[Series]) -> list[Series]:
    """The series that are equally likely to be the validation curve. Never a training curve."""
    beside_training = any(series.meaning.role == "training" for series in log)
    for role in ["validation", "test"] + ["unlabelled"] * (not beside_training):
        own = [series for series in log if series.meaning.role == role]
        curves = [series for series in own if len(series.values) > 1] or own
        if curves:
            rank = min(series.meaning.rank for series in curves)
            curves = [series for series in curves if series.meaning.rank == rank]
            return curves if beside_training else _without_training_set(curves)
    return []


def _without_training_set(curves: list[Series]) -> list[Series]:
    """XGBoost calls its sets validation_0, validation_1…, and one is usually the training set."""
    if not all(_NUMBERED_SET.search(s.name) and not s.problem for s in curves):
        return curves
    if len(curves) == 1:
        lightgbm = "valid_" in curves[0].name  # which calls its training set "training"
        return [] if never_worsens(curves[0]) and not lightgbm else curves
    if len({series.run for series in curves}) > 1:
        by_run = [
            [s for s in curves if s.run == run] for run in dict.fromkeys(s.run for s in curves)
        ]
        return [series for own in by_run for series in _without_training_set(own)]
    fitted = min(curves, key=lambda s: s.values[-1] * (-1 if maximizes(s) else 1))
    if fitted is not curves[0] and not never_worsens(fitted):
        return curves  # neither its place nor its shape marks it out
    note = "The numbered set that is fitted best was taken for the training set."
    return [replace(s, notes=(*s.notes, note)) for s in curves if s is not fitted]


def never_worsens(series: Series) -> bool:
    steps = np.diff(series.values) * (-1 if maximizes(series) else 1)
    return len(steps) >= 10 and bool((steps <= 0).all())


def maximizes(series: Series) -> bool:
    """By the name; failing that, by the way the curve first moves: training helps at first."""
    if series.meaning.maximize is not None:
        return series.meaning.maximize
    values = series.values[np.isfinite(series.values)]
    early = values[1 : max(3, len(values) // 4)]
    return len(early) > 0 and bool(np.median(early) > values[0])


def choose(log: Sequence[Series], name: str | None = None) -> Series:
    """The series of that name or, with none, the one validation curve. Else, an error says why."""
    candidates = likeliest(log) if name is None else _named(log, name)
    if len(candidates) == 1 or (candidates and all(len(s.values) < 2 for s in candidates)):
        return usable(candidates[0])
    names = listed([series.name for series in candidates or offered(log)], most=40)
    if candidates:
        runs = len({series.run for series in candidates}) > 1
        cause = "The log holds several runs" if runs else "Several curves are equally likely"
    else:
        cause = (
            "The log has no validation curve" if name is None else f"There is no series {name!r}"
        )
    raise InputError(f"{cause}. Choose one with --metric: {names}.")


def _named(log: Sequence[Series], name: str) -> list[Series]:
    wanted = name.strip().casefold()
    return (
        [series for series in log if series.name == name]
        or [series for series in log if series.name.casefold() == wanted]
        or [series for series in offered(log) if wanted in series.name.casefold()]
    )


def other_runs(log: Sequence[Series], series: Series) -> list[Series]:
    """The same curve in the log's other runs."""
    return [
        other
        for other in log
        if other.run != series.run
        and other.meaning == series.meaning
        and len(other.values) > 1
        and not other.problem
    ]


def usable(series: Series) -> Series:
    if series.problem:
        raise InputError(series.problem)
    if len(series.values) < 2:
        raise InputError(f"{series.name!r} has a single check, and one check is no curve.")
    if not np.isfinite(series.values).any():
        raise InputError(f"{series.name!r} is never a finite number: the run diverged at once.")
    return series
