"""What a run's other series add to the watched one: its training curve, its learning rate, and a
score that may prefer another check."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..stopping import History, Rule, value_at
from .names import MetricKind, is_learning_rate
from .recommendation import excess, patience_to_reach
from .series import Series

_DROP = 0.8  # a learning rate that falls below this share of what it had been
_ERROR_RATE = re.compile(r"[wc]er|(binary |multi |m)?err(or)?( rate)?")
_HELP = 0.001  # of the best loss


def at_checks(other: Series, series: Series, mean: bool) -> np.ndarray | None:
    """`other` at each of the series' checks: its latest value, or its mean since the last check."""
    if len(other.values) == len(series.values):
        return other.values
    units = "step", "iteration", "iter", "round", "epoch"
    clocks = [(other.position(unit), series.position(unit)) for unit in units]
    for theirs, ours in [*clocks, (other.rows, series.rows)]:
        if (
            theirs is None
            or ours is None
            or min(np.diff(clock).min(initial=0) for clock in (theirs, ours)) < 0
        ):
            continue
        seen = theirs.searchsorted(ours, side="right")
        latest, counts = np.append(np.nan, other.values)[seen], np.diff(seen, prepend=0)
        with np.errstate(all="ignore"):
            means = np.diff(np.append(0, other.values.cumsum())[seen], prepend=0) / counts
        return np.asarray(np.where(counts > 0, means, latest) if mean else latest)
    return None


def training_curve(run: Sequence[Series], series: Series) -> np.ndarray | None:
    def is_partner(other: Series) -> bool:
        are_total_losses = (
            series.meaning.is_main_loss and other.meaning.kind is MetricKind.TOTAL_LOSS
        )
        alike = other.meaning.metric == series.meaning.metric or are_total_losses
        return alike and other.meaning.role == "training" and not other.problem

    partners = [
        other
        for other in run
        if other is not series and is_partner(other) and len(other.values) > 1
    ]
    partners.sort(key=lambda other: abs(len(other.values) - len(series.values)))
    return at_checks(partners[0], series, mean=True) if partners else None


@dataclass(frozen=True)
class Drop:
    check: int  # the first at the lower learning rate
    patience: int  # the least that lasts until it helps; 0 if it never does


def _learning_rates(run: Sequence[Series]) -> list[Series]:
    return [other for other in run if is_learning_rate(other.label) and not other.problem]


def learning_rate_drops(run: Sequence[Series], series: Series, history: History) -> list[Drop]:
    """Steps down from a rate that had been steady. A schedule that always falls has none."""
    logged = next(iter(_learning_rates(run)), None)
    rates = None if logged is None else at_checks(logged, series, mean=False)
    if rates is None:
        return []
    falls = (rates[2:] < _DROP * rates[1:-1]) & (rates[1:-1] == rates[:-2])
    checks, above = (np.flatnonzero(falls)[:20] + 3).tolist(), excess(history)
    drops = []
    for check, following in zip(checks, [*checks[1:], history.checks + 1], strict=False):
        helped = above[check - 1 : following - 1].min() < above[: check - 1].min() - _HELP
        drops.append(Drop(check, patience_to_reach(history, check) if helped else 0))
    return drops


def peak_learning_rate(run: Sequence[Series]) -> float | None:
    """Of several groups of weights the lowest, since biases often warm up from a high rate."""
    peak = min((float(np.fmax.reduce(rate.values)) for rate in _learning_rates(run)), default=0)
    return peak if 0 < peak < np.inf else None


def other_curves(run: Sequence[Series], series: Series) -> list[Series]:
    """The run's other curves on the same set, whose direction is known; the usual ones first."""
    others = [
        other
        for other in run
        if other is not series
        and other.meaning.role == series.meaning.role != "training"
        and other.meaning.maximize is not None
        and len(other.values) == len(series.values)
        and not other.problem
    ]
    return sorted(others, key=lambda other: other.meaning.preference)[:10]


@dataclass(frozen=True)
class Disagreement:
    """A score that is clearly better at another check than the loss's best, or the reverse."""

    label: str
    best: int
    value_there: float
    value_at_ours: float


def disagreement(run: Sequence[Series], series: Series, history: History) -> Disagreement | None:
    is_score = judges_answers(series)
    opposite = [other for other in other_curves(run, series) if judges_answers(other) != is_score]
    if not opposite or history.best is None:
        return None
    other = opposite[0]
    rule = Rule(maximize=bool(other.meaning.maximize), warm_up=history.rule.warm_up)
    theirs = History(other.values, rule)
    if theirs.best is None or excess(theirs)[history.best - 1] <= 0.01:
        return None
    there, at_ours = value_at(other.values, theirs.best), value_at(other.values, history.best)
    return Disagreement(other.label, theirs.best, there, at_ours)


def judges_answers(series: Series) -> bool:
    """A score or an error rate. A loss also judges how confident the answers are."""
    return bool(series.meaning.maximize or _ERROR_RATE.fullmatch(series.meaning.metric))
