"""Why a log ends where it does. Only what it says of itself counts as evidence."""

from typing import Literal

from ..stopping import History
from .pace import checks_left
from .series import PRINTED, Series

Ending = Literal["stopped early", "ran to its plan", "interrupted", "cut short", "unknown"]
_MORE_THAN_A_CHECK = 1.5  # with room for rounded epochs


def ending_of(series: Series) -> Ending:
    """A log that is "cut short" of its plan may be running, crashed or interrupted."""
    said, left = series.stated.ending, checks_left(series)
    if said == "stop message":
        return "stopped early"
    if said == "interrupted":
        return "interrupted"
    if left is None:
        return "unknown"
    if said == "finished":
        return "stopped early" if left > _MORE_THAN_A_CHECK else "ran to its plan"
    return "cut short" if left >= 1 else "ran to its plan"


def may_be_cut_at_best(series: Series, history: History) -> bool:
    """When `lgb.cv` or `xgb.cv` stops early, it drops the rounds after the best from its result."""
    is_a_result = series.stated.folds == "their mean" and series.form != PRINTED
    return is_a_result and series.library != "CatBoost" and history.best == history.checks


def ending_patience(history: History) -> int | None:
    """The patience that ends this curve at its last check, and no sooner."""
    waited = history.checks - history.last_improvement
    return waited if history.last_improvement and waited >= history.patience_needed else None
