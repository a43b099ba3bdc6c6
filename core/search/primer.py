"""Gradient boosting in a few lines, on points that lie along one axis.

Each tree is fitted to the errors that the trees before it left, and a share of it is added.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

TREES, DEPTH = 200, 2
LEARNING_RATES = (0.03, 0.1, 0.3, 1.0)
_TRAINING_POINTS, _VALIDATION_POINTS, _NOISE, _SEED = 40, 40, 0.35, 3


def fit_tree(errors: np.ndarray, depth: int) -> np.ndarray:
    """A regression tree's value at each point, from left to right.

    >>> fit_tree(np.array([1.0, 3.0, 10.0, 12.0]), depth=1).tolist()
    [2.0, 2.0, 11.0, 11.0]
    """
    count = len(errors)
    if depth == 0 or count == 1:
        return np.full(count, errors.mean())
    left_count, left_sum = np.arange(1, count), errors.cumsum()[:-1]
    right_count, right_sum = count - left_count, errors.sum() - left_sum
    # The cut that leaves the least squared error is the one with the highest gain.
    gain = left_sum**2 / left_count + right_sum**2 / right_count
    cut = left_count[gain.argmax()]
    return np.append(fit_tree(errors[:cut], depth - 1), fit_tree(errors[cut:], depth - 1))


def boost(targets: np.ndarray, learning_rate: float, trees: int = TREES) -> np.ndarray:
    """The model's value at each point, after 0, 1, 2, … trees."""
    fitted = np.full(len(targets), targets.mean())
    after_each_tree = [fitted]
    for _ in range(trees):
        fitted = fitted + learning_rate * fit_tree(targets - fitted, DEPTH)
        after_each_tree.append(fitted)
    return np.array(after_each_tree)  # (trees + 1, points)


@dataclass(frozen=True)
class Points:
    x: np.ndarray  # in rising order, from 0 to 1
    y: np.ndarray


def noisy_wave(count: int, rng: np.random.Generator) -> Points:
    x = (np.arange(count) + rng.uniform(size=count)) / count  # one in each stretch of the axis
    return Points(x, np.sin(2 * np.pi * x) + rng.normal(0, _NOISE, count))


@dataclass(frozen=True, eq=False)
class Primer:
    learning_rate: float
    training: Points
    validation: Points
    cuts: np.ndarray  # a tree cuts halfway between two training points
    fitted: np.ndarray  # (trees + 1, training points); it holds from one cut to the next
    training_loss: np.ndarray  # mean squared errors, after 1, 2, … trees
    validation_loss: np.ndarray


@cache
def primer(learning_rate: float) -> Primer:
    rng = np.random.default_rng(_SEED)
    training, validation = noisy_wave(_TRAINING_POINTS, rng), noisy_wave(_VALIDATION_POINTS, rng)
    fitted = boost(training.y, learning_rate)
    cuts = (training.x[:-1] + training.x[1:]) / 2
    predicted = fitted[:, cuts.searchsorted(validation.x)]
    return Primer(
        learning_rate,
        training,
        validation,
        cuts,
        fitted,
        np.square(fitted - training.y).mean(axis=1)[1:],
        np.square(predicted - validation.y).mean(axis=1)[1:],
    )
