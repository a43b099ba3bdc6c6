"""What each patience costs and gives, on one run or across seeds."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..sweep import sweep
from .run import Curves
from .settings import Rule


@dataclass(frozen=True)
class PatienceEffects:
    """Arrays are (runs, patiences)."""

    patiences: np.ndarray
    epochs: np.ndarray
    misses_best: np.ndarray
    test_loss: np.ndarray
    test_accuracy: np.ndarray


def by_patience(runs: Sequence[Curves], rule: Rule, patiences: np.ndarray) -> PatienceEffects:
    swept = sweep([each.history(rule) for each in runs], patiences, rule.keep_best)
    return PatienceEffects(
        patiences,
        swept.trained,
        swept.misses_best,
        swept.values([each.test.loss for each in runs]),
        swept.values([each.test.accuracy for each in runs]),
    )


def loss_against_accuracy(effects: PatienceEffects) -> str:
    """Whether the patience with the lowest test loss also has the best test accuracy."""
    sound = np.isfinite(effects.test_loss).all(axis=1)
    if not sound.any():
        return "Training diverged, so no patience helps."
    losses, accuracies = effects.test_loss[sound], effects.test_accuracy[sound]
    loss, accuracy = losses.mean(axis=0), accuracies.mean(axis=0)
    by_loss, by_accuracy = loss.argmin(), accuracy.argmax()
    if accuracy[by_loss] == accuracy[by_accuracy]:
        said = (
            f"**Here loss and accuracy agree:** patience {effects.patiences[by_loss]} gives both "
            f"the lowest test loss and the best test accuracy, {accuracy[by_loss]:.1%}."
        )
    else:
        said = (
            f"**The lowest loss is not the best accuracy here.** Patience "
            f"{effects.patiences[by_loss]} gives the lowest test loss and {accuracy[by_loss]:.1%}; "
            f"patience {effects.patiences[by_accuracy]} gives {accuracy[by_accuracy]:.1%}."
        )
    if len(losses) == 1:
        return said
    at_lowest_loss = accuracies[np.arange(len(losses)), losses.argmin(axis=1)]
    differing = (at_lowest_loss < accuracies.max(axis=1)).sum()
    return f"{said} Seed by seed, the two disagree in {differing} of {len(losses)}."
