"""What the next run should do differently, and how long it may last."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..stopping import Rule
from . import pace
from .recommendation import WORTH_HAVING, excess
from .review import Review
from .series import Series
from .stated import Unit

type Action = Literal[
    "log a validation curve",
    "lower the learning rate",
    "train longer",
    "refit",
    "keep the best weights",
    "use this patience",
]
SLOWER = 10  # times, for the learning rate of a run that diverged
_USUAL_FOLDS = 5


@dataclass(frozen=True)
class Limit:
    checks: float  # a plan need not end on a check
    basis: Literal["its plan", "the log", "twice the log", "a guess"]

    @property
    def whole_checks(self) -> int:
        return math.floor(self.checks + 0.05)  # with room for rounded epochs


@dataclass(frozen=True)
class NextRun:
    """All that the lines to paste must carry out."""

    series: Series  # its names and its pace are the log's
    rule: Rule
    limit: Limit
    folds: int = 0  # if it is cross-validated
    slower: bool = False
    learning_rate: float | None = None  # the log's

    @property
    def checks(self) -> int:
        return max(self.limit.whole_checks, len(self.series.values))

    def length(self, unit: Unit) -> float:
        """A log that does not count in this unit is taken to check once in each."""
        apart = pace.spacing(self.series, unit)
        return self.limit.checks * apart if apart else self.checks


def limit_for(reviews: Sequence[Review]) -> Limit:
    """The first run's plan. Without one, the longest run shows how far training was to go."""
    first = reviews[0]
    is_improving = first.diagnosis.kind == "still improving"
    if planned := pace.checks_planned(first.series):
        if is_improving and first.ending == "ran to its plan":
            return Limit(2 * planned, "twice the log")
        return Limit(max(planned, _stated_best(first.series)), "its plan")
    trained = max(_trained(review) for review in reviews)
    if first.ending == "stopped early" or first.may_be_cut_at_best:
        # Its limit was further off, and the log does not say how far.
        shown = max(max(pace.checks_trained(review.series), _best(review)) for review in reviews)
        return Limit(max(trained, 2 * shown), "a guess")
    if is_improving and trained < 2 * _trained(first):
        return Limit(2 * _trained(first), "twice the log")
    return Limit(trained, "the log")


def _trained(review: Review) -> float:
    """A log that prints only some rounds ends before its training did."""
    series, stated, best = review.series, review.series.stated, _stated_best(review.series)
    if best and stated.best_unit == "round" and review.ending == "stopped early":
        best += pace.checks_in(series, stated.patience or 0, "round")
    return max(pace.checks_trained(series), best)


def _stated_best(series: Series) -> float:
    """In checks, and 0 if the log names no best."""
    best, unit = series.stated.best, series.stated.best_unit
    if best is None or pace.counter(series, unit) is None:
        return 0
    return pace.checks_in(series, best + pace.counts_from_zero(series, unit), unit)


def _best(review: Review) -> float:
    """In checks from the start of training."""
    series = review.series
    return _stated_best(series) or pace.checks_trained(series, review.history.best)


def folds_of(reviews: Sequence[Review]) -> int:
    """0 without cross-validation. A mean over folds does not say how many there were."""
    folds = reviews[0].series.stated.folds
    return 0 if folds is None else len(reviews) if len(reviews) > 1 else _USUAL_FOLDS


def best_of_each_fold(reviews: Sequence[Review]) -> list[int]:
    """In rounds or epochs, counted from 1. One figure for a curve that is the folds' mean."""
    if not folds_of(reviews):
        return []
    return [
        max(round(_best(review) * (pace.spacing(series, pace.usual_unit(series)) or 1)), 1)
        for review in reviews
        if (series := review.series).stated.folds and review.history.best
    ]


def refit_length(reviews: Sequence[Review]) -> int | None:
    bests = best_of_each_fold(reviews)
    return round(float(np.mean(bests))) if bests else None


def action_for(review: Review) -> Action:
    """The first of these that applies gains the most."""
    series, kind = review.series, review.diagnosis.kind
    if kind == "diverged":
        return "lower the learning rate"
    if series.meaning.role == "training":
        return "log a validation curve"
    if kind == "still improving":
        return "train longer"
    if series.stated.folds and pace.is_boosted(series):
        return "refit"
    if excess(review.history)[-1] > WORTH_HAVING and not series.stated.restored:
        return "keep the best weights"
    return "use this patience"
