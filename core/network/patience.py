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
    swept = sweep([each.history(rule, watch) for each in runs], patiences)
    pairs = list(zip(runs, swept.kept, strict=True))
    validation = [each.validation.at(kept) for each, kept in pairs]
    return PatienceEffects(
        patiences,
        swept.trained,
        swept.misses_best,
        np.array([scores.loss for scores in validation]),
        np.array([scores.accuracy for scores in validation]),
        np.array([each.test_at(kept).accuracy for each, kept in pairs]),
    )
