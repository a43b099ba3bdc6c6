"""The digit images, split three ways, with some labels redrawn at random."""

from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .settings import RECIPES, TEST_SIZE, Settings

PIXELS, CLASSES = 64, 10
CREDIT = "UCI Optical Recognition of Handwritten Digits (Alpaydin and Kaynak), CC BY 4.0"


class Digits(NamedTuple):
    images: np.ndarray  # (1797, 65). The 65th pixel is always 1: its weight is the bias
    labels: np.ndarray


@cache
def load_digits() -> Digits:
    # scikit-learn's own copy, read in place because importing it would slow every cold start.
    package = find_spec("sklearn")
    assert package and package.origin
    file = Path(package.origin).parent / "datasets/data/digits.csv.gz"
    table = np.loadtxt(file, delimiter=",", dtype=np.uint8)
    images = np.ones((len(table), PIXELS + 1), np.float32)
    images[:, :PIXELS] = table[:, :PIXELS] / 16
    return Digits(images, table[:, PIXELS].astype(np.intp))


@dataclass(frozen=True)
class Examples:
    rows: np.ndarray  # into `load_digits()`
    labels: np.ndarray  # as given to the network, so possibly wrong

    @property
    def images(self) -> np.ndarray:
        return np.asarray(load_digits().images.take(self.rows, axis=0))

    @property
    def true_labels(self) -> np.ndarray:
        return np.asarray(load_digits().labels.take(self.rows))

    @property
    def is_wrong(self) -> np.ndarray:
        return np.asarray(self.labels != self.true_labels)  # a redraw can hit the true digit

    def take(self, places: np.ndarray) -> Examples:
        return Examples(self.rows[places], self.labels[places])

    def mislabelled(self) -> Examples:
        return self.take(np.flatnonzero(self.is_wrong))


@dataclass(frozen=True)
class Split:
    train: Examples
    validation: Examples
    test: Examples


def make_split(settings: Settings, seed: int) -> Split:
    digits = load_digits().labels
    sizes = settings.training_images, RECIPES[settings.recipe].validation_size
    divide = _sklearn_rows if settings.recipe == "sklearn" else _lesson_rows
    train, validation, test = divide(digits, *sizes, seed)
    validation = validation[: settings.validation_size]  # the other two sets stay as they are
    rng = np.random.default_rng(seed)

    def with_noise(rows: np.ndarray, percent: float) -> Examples:
        labels = digits[rows]
        redrawn = rng.random(len(rows)) < percent / 100
        labels[redrawn] = rng.integers(0, CLASSES, redrawn.sum())
        return Examples(rows, labels)

    return Split(
        with_noise(train, settings.noise),
        with_noise(validation, settings.noise if settings.noisy_validation else 0),
        with_noise(test[:TEST_SIZE], 0),
    )


def _lesson_rows(digits: np.ndarray, train: int, validation: int, seed: int) -> list[np.ndarray]:
    """Spread each digit evenly along one random order, so that every stretch is stratified."""
    rng = np.random.default_rng([seed, 1])
    place = np.empty(len(digits))
    for digit, count in enumerate(np.bincount(digits)):
        place[digits == digit] = (rng.permutation(count) + rng.random()) / count
    order = place.argsort()
    # Validation and test stay put when the training set shrinks.
    return [order[:train], order[-validation:], order[train:-validation][::-1]]


def _sklearn_rows(digits: np.ndarray, train: int, validation: int, seed: int) -> list[np.ndarray]:
    from sklearn.model_selection import train_test_split

    used, test = train_test_split(
        np.arange(len(digits)), train_size=train + validation, stratify=digits, random_state=seed
    )
    parts = train_test_split(used, test_size=validation, stratify=digits[used], random_state=seed)
    return [*parts, test]
