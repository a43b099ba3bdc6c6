"""Loss, accuracy and answers of many epochs' weights on one set of images."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from .digits import Examples
from .model import Weights, forward

_BLOCK_VALUES = 100_000  # hidden activity per block, small enough to stay in the processor's cache


@dataclass(frozen=True)
class Scores:
    """One value per epoch. NaN where the weights are no longer numbers."""

    loss: np.ndarray
    accuracy: np.ndarray

    def at(self, epochs: np.ndarray) -> Scores:
        """Epochs count from 1. Epoch 0 stands for no model, and scores NaN."""
        return Scores(
            np.append(np.nan, self.loss)[epochs], np.append(np.nan, self.accuracy)[epochs]
        )


@dataclass(frozen=True)
class ImageScores:
    """Arrays are (epochs, images)."""

    loss: np.ndarray
    is_right: np.ndarray
    odds: np.ndarray  # of all ten digits together, where the answer's are 1

    def confidence(self) -> np.ndarray:
        """Each epoch's mean of the probability that the network gives to its own answer."""
        return np.asarray((1 / self.odds).mean(axis=1), float)

    def means(self) -> Scores:
        with np.errstate(all="ignore"):
            loss = self.loss.mean(axis=1).astype(float)
        usable = np.isfinite(loss)
        accuracy = np.count_nonzero(self.is_right, axis=1) / self.is_right.shape[1]
        return Scores(np.where(usable, loss, np.nan), np.where(usable, accuracy, np.nan))

    def loss_among(self, chosen: np.ndarray) -> np.ndarray:
        """Each epoch's mean over the images that `chosen` marks, or NaN if it marks none."""
        with np.errstate(all="ignore"):
            summed = (self.loss * chosen).sum(axis=1).astype(float)
            return np.asarray(summed / np.count_nonzero(chosen, axis=-1))


def score_images(snapshots: np.ndarray, examples: Examples) -> ImageScores:
    count = len(examples.rows)
    labelled = examples.labels * count + np.arange(count)  # each image's own logit, flattened
    label_logit, total = np.empty((2, len(snapshots), count), np.float32)
    with np.errstate(all="ignore"):
        for block, logits in _logits(snapshots, examples):
            logits.reshape(len(logits), -1).take(
                labelled, axis=1, out=label_logit[block], mode="clip"
            )
            np.exp(logits, out=logits).sum(axis=1, out=total[block])
        is_right = label_logit == 0  # the largest logit is 0
        return ImageScores(np.log(total) - label_logit, is_right, total)


def score(snapshots: np.ndarray, examples: Examples) -> Scores:
    return score_images(snapshots, examples).means()


def answers(snapshots: np.ndarray, examples: Examples) -> np.ndarray:
    """The digit that each epoch names for each image, or -1 once it has diverged."""
    named = np.empty((len(snapshots), len(examples.rows)), np.int8)
    with np.errstate(all="ignore"):
        for block, logits in _logits(snapshots, examples):
            has_diverged = np.isnan(logits[:, 0])
            named[block] = np.where(has_diverged, -1, logits.argmax(axis=1))
    return named


def _logits(snapshots: np.ndarray, examples: Examples) -> Iterator[tuple[slice, np.ndarray]]:
    images = examples.images.T.copy()
    units = Weights(snapshots[:1]).first.shape[1]
    size = max(1, _BLOCK_VALUES // (units * len(examples.rows) + 1))
    for start in range(0, len(snapshots), size):
        block = slice(start, start + size)
        _, logits = forward(Weights(snapshots[block]), images)
        yield block, logits
