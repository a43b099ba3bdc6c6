"""Two things about the curves that puzzle people, with their reasons taken from the run."""

from dataclasses import dataclass

import numpy as np

from ..stopping import Rule, value_at
from .findings import has_diverged
from .run import Run

_VISIBLE = 0.02  # a smaller gap between two losses puzzles nobody


@dataclass(frozen=True)
class HigherTrainingLoss:
    """The epoch at which the training loss is furthest above the validation loss."""

    epoch: int
    training: float
    validation: float
    true_labels: float  # the training loss without the wrong labels
    share_of_images: float  # that have a wrong label
    share_of_loss: float  # that is theirs


def higher_training_loss(run: Run) -> HigherTrainingLoss | None:
    """None if it is never higher, or if the run diverged."""
    gaps = np.nan_to_num(run.train.loss - run.validation.loss)
    at = int(gaps.argmax())
    if gaps[at] < _VISIBLE or has_diverged(run):
        return None
    training, true_labels = run.train.loss[at], run.parts.true_labels[at]
    wrong = len(run.mislabelled.rows) / len(run.split.train.rows)
    share_of_loss = 1 - (1 - wrong) * np.nan_to_num(true_labels) / training
    return HigherTrainingLoss(
        at + 1, training, run.validation.loss[at], true_labels, wrong, share_of_loss
    )


@dataclass(frozen=True)
class Moment:
    """One epoch on the validation images."""

    epoch: int
    accuracy: float
    confidence: float
    right_answer: float  # the mean loss of one
    wrong_answer: float


@dataclass(frozen=True)
class TwoBests:
    most_accurate: Moment
    lowest_loss: Moment

    @property
    def agree(self) -> bool:
        return self.most_accurate.accuracy == self.lowest_loss.accuracy

    @property
    def is_down_to_doubt(self) -> bool:
        """Whether right answers add more to the most accurate epoch's loss than wrong ones do."""
        accurate, lowest = self.most_accurate, self.lowest_loss
        doubt = accurate.accuracy * (accurate.right_answer - lowest.right_answer)
        mistakes = (1 - accurate.accuracy) * (accurate.wrong_answer - lowest.wrong_answer)
        return not mistakes > doubt  # `mistakes` is NaN if there are none


def two_bests(run: Run) -> TwoBests | None:
    """None if no epoch is usable."""
    most_accurate = run.history(Rule(), "validation_accuracy").best
    lowest_loss = run.history(Rule()).best
    if not (most_accurate and lowest_loss):
        return None
    parts = run.parts
    curves = run.validation.accuracy, parts.confidence, parts.right_answers, parts.wrong_answers

    def moment(epoch: int) -> Moment:
        return Moment(epoch, *(value_at(curve, epoch) for curve in curves))

    return TwoBests(moment(most_accurate), moment(lowest_loss))
