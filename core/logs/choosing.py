"""Which series is the validation curve, and which are the same curve in other runs."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import multimode

import numpy as np

from ..errors import InputError, listed
from .series import Series, by_run

_ROLES = ["validation", "test", "unlabelled", "training", "bookkeeping"]


def _preference(series: Series) -> tuple[int, ...]:
    return _ROLES.index(series.meaning.role), *series.meaning.preference


def offered(log: Sequence[Series]) -> list[Series]:
    """What a person might want to stop on, the likeliest first."""
    named = [series for series in log if series.label]
    metrics = [series for series in named if series.meaning.role != "bookkeeping"] or named
    return sorted(_curves(metrics), key=_preference)


def _curves(found: list[Series]) -> list[Series]:
    """A single value counts only where nothing recurs, so that a message can say what it is."""
    return [series for series in found if len(series.values) > 1] or found


def _likeliest_of_run(run: Sequence[Series]) -> list[Series]:
    """The series that are equally likely to be the validation curve. Never a training curve."""
    beside_training = any(series.meaning.role == "training" for series in run)
    roles = ["validation", "test"] if beside_training else ["validation", "test", "unlabelled"]
    curves = _curves([series for series in run if series.label and series.meaning.role in roles])
    first = min(map(_preference, curves), default=None)
    return [series for series in curves if _preference(series) == first]


def likeliest(log: Sequence[Series]) -> list[Series]:
    """One series if the choice is plain: for several runs, the first that has their usual curve."""
    per_run = [candidates for run in by_run(log).values() if (candidates := _likeliest_of_run(run))]
    strongest = max(map(_standing, per_run), default=None)
    per_run = [candidates for candidates in per_run if _standing(candidates) == strongest]
    if len(per_run) < 2:
        return per_run[0] if per_run else []
    metrics = [frozenset(map(_role_and_metric, candidates)) for candidates in per_run]
    usual, *equally_usual = multimode(metrics)
    if equally_usual:
        return [series for candidates in per_run for series in candidates]
    alike = [
        candidates for candidates, watched in zip(per_run, metrics, strict=True) if watched == usual
    ]
    return next((candidates for candidates in alike if not why_unusable(candidates[0])), alike[0])


def _standing(candidates: list[Series]) -> tuple[bool, bool]:
    """A curve goes before a single check, and a set's name before none."""
    return len(candidates[0].values) > 1, candidates[0].meaning.role != "unlabelled"


def _role_and_metric(series: Series) -> tuple[str, str]:
    return series.meaning.role, series.meaning.metric


def choose(log: Sequence[Series], name: str | None = None) -> Series:
    """The series of that name or, with none, the one validation curve. Else, an error says why."""
    candidates = likeliest(log) if name is None else _named(log, name)
    are_single_checks = all(len(series.values) < 2 for series in candidates)
    if len(candidates) == 1 or (candidates and are_single_checks):
        if problem := why_unusable(candidates[0]):
            raise InputError(problem)
        return candidates[0]
    if len({series.run for series in candidates}) > 1:
        cause = "The log holds several runs, which watch different curves"
    elif candidates:
        cause = "Several curves are equally likely"
    else:
        cause = (
            "The log has no validation curve" if name is None else f"There is no series {name!r}"
        )
    names = listed([series.name for series in candidates or offered(log)], most=40)
    raise InputError(f"{cause}. Choose one of {names}.", "metric")


def _named(log: Sequence[Series], name: str) -> list[Series]:
    wanted = name.strip().casefold()
    found = (
        [series for series in log if series.name == name]
        or [
            series
            for series in log
            if wanted in (series.name.casefold(), f"{series.run} - {series.label}".casefold())
        ]
        or [series for series in log if series.label.casefold() == wanted]
        or [series for series in offered(log) if wanted in series.name.casefold()]
    )
    in_every_run = len({series.run for series in found}) == len(found)
    return found[:1] if in_every_run and len(set(map(_role_and_metric, found))) == 1 else found


def why_unusable(series: Series) -> str | None:
    if series.problem:
        return series.problem
    if len(series.values) < 2:
        return f"{series.name!r} has a single check, and one check is no curve."
    if not np.isfinite(series.values).any():
        return (
            f"{series.name!r} is never a finite number: the run diverged at once. "
            "Lower the learning rate."
        )
    return None


@dataclass(frozen=True)
class Runs:
    curves: list[Series]  # the chosen one is first
    left_out: dict[str, str]  # why, by run


def runs_of(log: Sequence[Series], chosen: Series) -> Runs:
    """The same curve in each of the log's runs."""
    curves, left_out = [chosen], {}
    for name, run in by_run(log).items():
        if name == chosen.run:
            continue
        alike = [
            series
            for series in run
            if series.label and _role_and_metric(series) == _role_and_metric(chosen)
        ]
        alike.sort(key=lambda series: series.label != chosen.label)
        if alike and not (problem := why_unusable(alike[0])):
            curves.append(alike[0])
        elif alike or (
            problem := next((series.problem for series in run if not series.label), None)
        ):
            left_out[name] = str(problem)
        elif name:  # columns that belong to no run are no run
            has = listed([series.label for series in offered(run)], 4)
            left_out[name] = f"It has no {chosen.label!r}, only {has}."
    return Runs(curves, left_out)
