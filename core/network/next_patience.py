"""The patience to use next time: the advice on a log, given the lab's own run."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..stopping import Rule
from .export import COLUMNS
from .findings import has_diverged, has_learned
from .patience import patience_effects
from .run import Run, Stoppable
from .settings import Watch

type Obstacle = Literal["diverged", "barely learns", "watches training"]


@dataclass(frozen=True)
class NextPatience:
    patience: int
    reasonable: list[int]  # from, to
    watch: Watch
    obstacle: Obstacle | None  # to mend before any patience is worth choosing
    is_still_improving: bool
    seeds: int  # that the two means below are taken over
    epochs: float
    test_accuracy: float


def next_patience(run: Run, seeds: Sequence[Stoppable], rule: Rule, watch: Watch) -> NextPatience:
    """Chosen from `run` alone, then tried on the `seeds`, or on `run` if there are none."""
    from ..logs.advice import advise  # the readers of logs would slow the first page's cold start

    log = {"train_loss": run.train.loss, "train_accuracy": run.train.accuracy}
    log |= {"val_loss": run.validation.loss, "val_accuracy": run.validation.accuracy}
    advice = advise(log, metric=COLUMNS[watch], min_delta=rule.min_delta)
    patience = advice.recommended_patience
    effects = patience_effects(seeds or [run], rule, np.array([patience]), watch)
    sound = np.isfinite(effects.test_accuracy)
    accuracy = float(effects.test_accuracy[sound].mean()) if sound.any() else np.nan

    obstacle: Obstacle | None = None
    if has_diverged(run) or advice.action == "lower the learning rate":
        obstacle = "diverged"
    elif not has_learned(accuracy):
        obstacle = "barely learns"
    elif watch == "training_loss":
        obstacle = "watches training"
    return NextPatience(
        patience,
        advice.recommended_range,
        watch,
        obstacle,
        is_still_improving=advice.action == "train longer",
        seeds=int(sound.sum()),
        epochs=float(effects.epochs[sound].mean()) if sound.any() else np.nan,
        test_accuracy=accuracy,
    )
