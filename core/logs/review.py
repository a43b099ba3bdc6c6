"""One run, before any patience is chosen."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..stopping import History
from .diagnosis import Diagnosis, diagnose, has_flattened
from .ending import (
    Ending,
    PossibleStop,
    ending_of,
    may_be_cut_at_best,
    names_an_earlier_best,
    possible_stop,
)
from .related_series import (
    Disagreement,
    Drop,
    disagreement,
    learning_rate_drops,
    peak_learning_rate,
    training_curve,
)
from .series import Series


@dataclass(frozen=True, eq=False)
class Review:
    series: Series
    history: History
    training: np.ndarray | None  # at the same checks
    learning_rate: float | None
    drops: list[Drop]
    disagreement: Disagreement | None
    ending: Ending
    possible_stop: PossibleStop | None
    may_be_cut_at_best: bool
    diagnosis: Diagnosis


def review_run(series: Series, history: History, run: Sequence[Series]) -> Review:
    training = training_curve(run, series)
    ending, may_be_cut = ending_of(series), may_be_cut_at_best(series, history)
    has_peaked = names_an_earlier_best(series) or (may_be_cut and has_flattened(history))
    return Review(
        series,
        history,
        training,
        series.stated.learning_rate or peak_learning_rate(run),
        learning_rate_drops(run, series, history),
        disagreement(run, series, history),
        ending,
        possible_stop(run, series, history) if ending in ("cut short", "unknown") else None,
        may_be_cut,
        diagnose(history, training, ending, has_peaked),
    )
