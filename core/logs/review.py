"""All that is found out about one run, before any patience is chosen."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..stopping import History, Rule
from .companions import Dissent, Drop, dissent, learning_rate_drops, training_curve
from .diagnosis import Diagnosis, diagnose
from .series import Series


@dataclass(frozen=True, eq=False)
class Review:
    series: Series
    history: History
    training: np.ndarray | None  # at the same checks
    drops: list[Drop]
    dissent: Dissent | None
    diagnosis: Diagnosis


def review(series: Series, history: History, run: Sequence[Series]) -> Review:
    training = training_curve(run, series)
    return Review(
        series,
        history,
        training,
        learning_rate_drops(run, series, history),
        dissent(run, series, history),
        diagnose(series, history, run, training),
    )


def saved_rule(log: Sequence[Series]) -> tuple[str, Rule] | None:
    """The curve and the rule that a run downloaded from the lesson was stopped with."""
    spelling = (
        r"watch=(\w+) patience=([1-9]\d{0,5}) min_delta=(\d+\.?\d*(?:e-\d+)?) keep=(best|last)"
    )
    found = re.fullmatch(spelling, log[0].rule)
    return (
        (found[1], Rule(int(found[2]), float(found[3]), keep_best=found[4] == "best"))
        if found
        else None
    )
