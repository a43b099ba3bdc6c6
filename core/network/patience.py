"""What each patience costs and gives, on one run or across seeds."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..stopping import Rule
from ..sweep import sweep
from .run import Stoppable
from .settings import Watch


@dataclass(frozen=True)
class PatienceEffects:
    """Arrays are (runs, patiences). Scores are those of the kept epoch."""

    patiences: np.ndarray
    epochs: np.ndarray
    misses_best: np.ndarray
    validation_loss: np.ndarray
    validation_accuracy: np.ndarray
    test_accuracy: np.ndarray


def patience_effects(
    runs: Sequence[Stoppable], rule: Rule, patiences: np.ndarray, watch: Watch = "validation_loss"
) -> PatienceEffects:
    swept = sweep([run.history(rule, watch) for run in runs], patiences)
    pairs = list(zip(runs, swept.kept, strict=True))
    validation = [run.validation.at(kept) for run, kept in pairs]
    return PatienceEffects(
        patiences,
        swept.trained,
        swept.misses_best,
        np.array([scores.loss for scores in validation]),
        np.array([scores.accuracy for scores in validation]),
        np.array([run.test_at(kept).accuracy for run, kept in pairs]),
    )
