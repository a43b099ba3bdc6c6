"""The patience to use next time: the advice on a log, given the lab's own run."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

from ..stopping import Rule
from .export import COLUMNS
from .findings import has_diverged, has_learned
from .run import Run, Stoppable
from .settings import Watch

type Obstacle = Literal["diverged", "barely learns", "watches training"]


@dataclass(frozen=True)
class Effect:
    """What a patience does, as means over the runs that it leaves a model of."""

    patience: int
    epochs: float
    test_accuracy: float


@dataclass(frozen=True)
class NextPatience:
    advised: Effect
    in_force: Effect
    reasonable: list[int]  # from, to
    obstacle: Obstacle | None  # to mend before any patience is worth choosing
    is_still_improving: bool


def next_patience(run: Run, seeds: Sequence[Stoppable], rule: Rule, watch: Watch) -> NextPatience:
    """Chosen from `run` alone, then tried on the `seeds`, or on `run` if there are none."""
    from ..logs.advice import advise  # the readers of logs would slow the first page's cold start

    log = {"train_loss": run.train.loss, "train_accuracy": run.train.accuracy}
    log |= {"val_loss": run.validation.loss, "val_accuracy": run.validation.accuracy}
    advice = advise(log, metric=COLUMNS[watch], min_delta=rule.min_delta)
    runs = seeds or [run]
    advised = _effect(runs, Rule(advice.recommended_patience, rule.min_delta), watch)

    obstacle: Obstacle | None = None
    if has_diverged(run) or advice.action == "lower the learning rate":
        obstacle = "diverged"
    elif not has_learned(advised.test_accuracy):
        obstacle = "barely learns"
    elif watch == "training_loss":
        obstacle = "watches training"
    in_force, is_still_improving = _effect(runs, rule, watch), advice.action == "train longer"
    return NextPatience(advised, in_force, advice.recommended_range, obstacle, is_still_improving)


def _effect(runs: Sequence[Stoppable], rule: Rule, watch: Watch) -> Effect:
    results = [run.result(rule, watch) for run in runs]
    sound = [result for result in results if not math.isnan(result.accuracy_kept)]
    if not sound:
        return Effect(rule.patience, math.nan, math.nan)
    epochs = fmean(result.outcome.trained for result in sound)
    return Effect(rule.patience, epochs, fmean(result.accuracy_kept for result in sound))
