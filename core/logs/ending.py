"""Why a log ends where it does. Only what it says of itself counts as evidence."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from ..stopping import History, Rule
from .pace import checks_left, counter, rounds_apart
from .related_series import other_curves
from .series import PRINTED, Series

type Ending = Literal["stopped early", "ran to its plan", "interrupted", "cut short", "unknown"]
_MORE_THAN_A_CHECK = 1.5  # with room for rounded epochs
_LONG_PAUSE = 5  # checks; among several curves, one has nearly always had a short one


def ending_of(series: Series) -> Ending:
    """A log that is "cut short" of its plan may be running, crashed or interrupted."""
    said, left = series.stated.ending, checks_left(series)
    if said == "stop message":
        return "stopped early"
    if said == "interrupted":
        return "interrupted"
    if left is None:  # the lab saves a rule only with a whole run
        return "ran to its plan" if series.saved_rule else "unknown"
    if said == "finished":
        return "stopped early" if left > _MORE_THAN_A_CHECK else "ran to its plan"
    return "cut short" if left >= 1 else "ran to its plan"


def may_be_cut_at_best(series: Series, history: History) -> bool:
    """When `lgb.cv` or `xgb.cv` stops early, it drops the rounds after the best from its result."""
    is_a_result = series.stated.folds == "their mean" and series.form != PRINTED
    return is_a_result and series.library != "CatBoost" and history.best == history.checks


def names_an_earlier_best(series: Series) -> bool:
    """A log that prints few rounds can fall at each, though its best lies between two of them."""
    best, at = series.stated.best, counter(series, series.stated.best_unit)
    return rounds_apart(series) > 1 and best is not None and at is not None and bool(best < at[-1])


class PossibleStop(NamedTuple):
    watched: str
    patience: int


def possible_stop(run: Sequence[Series], series: Series, history: History) -> PossibleStop | None:
    """A rule that would end the run exactly where its log ends, and that the log allows."""
    suspects = [(series, history, 1)] + [
        (other, History(other.values, Rule(maximize=bool(other.meaning.maximize))), _LONG_PAUSE)
        for other in other_curves(run, series)[:3]
    ]
    for curve, of_curve, least in suspects:
        waited = of_curve.checks - of_curve.last_improvement
        is_allowed = series.stated.patience in (None, waited * rounds_apart(series))
        if is_allowed and of_curve.best and waited >= max(of_curve.patience_needed, least):
            return PossibleStop(curve.label, waited)
    return None
