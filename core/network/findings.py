"""What runs show, as facts. `wording` puts them into sentences."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..stopping import Rule, value_at
from .patience import PatienceEffects
from .run import Run

# Chosen because it shows the whole story: patience 5 stops short and scores below patience 10.
STORY_SEED = 602
NOISY = 20  # percent
NEAR_GUESSING = 0.2  # an accuracy; guessing among ten digits gives 0.1
GUESSING_LOSS = math.log(10)
SMALL = 0.01  # about one standard error of an accuracy on a thousand test images
SMALL_FOR_SEEDS = 0.003  # a mean over seeds is steadier

type Direction = Literal["up", "same", "down"]


@dataclass(frozen=True)
class Change:
    """An accuracy before and after, judged as it is shown: to a tenth of a point."""

    before: float
    after: float
    small: float = SMALL

    @property
    def points(self) -> float:
        return round(round(100 * self.after, 1) - round(100 * self.before, 1), 1)

    @property
    def direction(self) -> Direction:
        if abs(self.points) < round(100 * self.small, 1):
            return "same"
        return "up" if self.points > 0 else "down"


def has_learned(accuracy: float) -> bool:
    return accuracy > NEAR_GUESSING  # false for NaN, which a diverged network scores


def peak_accuracy(run: Run) -> float:
    return float(np.fmax.reduce(run.test.accuracy))


def has_diverged(run: Run) -> bool:
    """Steps of a fitting size lower the training loss. Steps that are too large overflow it, drive
    it back up, or toss it about above the loss of a guess."""
    losses = run.train.loss
    if np.isnan([losses[-1], run.test.loss[-1]]).any():
        return True
    late = losses[-max(3, len(losses) // 4) :]
    usual, is_falling = np.median(late), (np.diff(late) <= 0).all()
    return bool(
        usual > 1.2 * losses.min() + 0.1 or (usual > GUESSING_LOSS + 0.02 and not is_falling)
    )


@dataclass(frozen=True)
class LongerTraining:
    """What training on to the last epoch did, from the lowest validation loss or else halfway."""

    start: int
    end: int
    training: Change
    test: Change


def training_longer(run: Run) -> LongerTraining | None:
    """None if the run overflowed."""
    best, end = run.history(Rule()).best, run.epochs_done
    if best is None or math.isnan(run.test.accuracy[-1]):
        return None
    start = best if best < end else end // 2
    training, test = (
        Change(value_at(scores.accuracy, start), value_at(scores.accuracy, end))
        for scores in (run.train, run.test)
    )
    return LongerTraining(start, end, training, test)


@dataclass(frozen=True)
class PatienceChoices:
    """The patience that each validation score would choose, and what it then scores."""

    by_loss: int
    by_accuracy: int
    validation_accuracy: Change  # from the one choice to the other
    test_accuracy: Change


def choose_patience(effects: PatienceEffects) -> PatienceChoices | None:
    """None if no patience leaves a network that has learned."""
    sound = np.isfinite(effects.validation_loss).all(axis=1)
    if not sound.any():
        return None
    loss, accuracy, test = (
        scores[sound].mean(axis=0)
        for scores in (effects.validation_loss, effects.validation_accuracy, effects.test_accuracy)
    )
    if not has_learned(accuracy.max()):
        return None
    by_loss, by_accuracy = loss.argmin(), accuracy.argmax()
    small = SMALL if sound.sum() == 1 else SMALL_FOR_SEEDS
    return PatienceChoices(
        int(effects.patiences[by_loss]),
        int(effects.patiences[by_accuracy]),
        Change(float(accuracy[by_loss]), float(accuracy[by_accuracy]), small),
        Change(float(test[by_loss]), float(test[by_accuracy]), small),
    )
