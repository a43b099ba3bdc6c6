"""Tasks and their metrics, as data. Each score is cheap enough to compute after every round.

Predictions are probabilities for a classifier (of the positive class, or a column per class), and
values for regression.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..errors import InputError, listed

FALSE_POSITIVE_RATE = 0.05
_RESAMPLES = 30
_LEAST_PROBABILITY = 1e-15  # as LightGBM clips it


def log_loss(labels: np.ndarray, predictions: np.ndarray) -> float:
    if predictions.ndim == 2:
        of_truth = predictions[np.arange(len(labels)), labels]
    else:
        of_truth = np.abs(predictions + (labels - 1.0))  # p for a positive, 1 - p for a negative
    return -float(np.log(np.maximum(of_truth, _LEAST_PROBABILITY, dtype=float)).mean())


def recall(labels: np.ndarray, predictions: np.ndarray) -> float:
    """The highest recall of any threshold that flags at most 5% of the negatives."""
    positives, negatives = predictions.compress(labels == 1), predictions.compress(labels == 0)
    first_spared = len(negatives) - int(len(negatives) * FALSE_POSITIVE_RATE) - 1
    negatives.partition(first_spared)
    # Strictly above: a positive tied with that negative could not be flagged without it.
    return float((positives > negatives[first_spared]).mean())


def _sorted_by_class(labels: np.ndarray, predictions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return np.sort(predictions.compress(labels == 1)), np.sort(predictions.compress(labels == 0))


def auc(labels: np.ndarray, predictions: np.ndarray) -> float:
    """The chance that a positive outranks a negative; a tie counts half."""
    positives, negatives = _sorted_by_class(labels, predictions)
    beaten = negatives.searchsorted(positives, "left") + negatives.searchsorted(positives, "right")
    return float(beaten.mean()) / 2 / len(negatives)


def average_precision(labels: np.ndarray, predictions: np.ndarray) -> float:
    """The mean precision, with each positive's score in turn as the threshold."""
    positives, negatives = _sorted_by_class(labels, predictions)
    caught = len(positives) - positives.searchsorted(positives)
    false_alarms = len(negatives) - negatives.searchsorted(positives)
    return float((caught / (caught + false_alarms)).mean())


def accuracy(labels: np.ndarray, predictions: np.ndarray) -> float:
    return float((predictions.argmax(axis=1) == labels).mean())


def rmse(labels: np.ndarray, predictions: np.ndarray) -> float:
    return float(np.sqrt(np.square(predictions - labels, dtype=float).mean()))


def mae(labels: np.ndarray, predictions: np.ndarray) -> float:
    return float(np.abs(predictions - labels).mean(dtype=float))


@dataclass(frozen=True)
class Metric:
    score: Callable[[np.ndarray, np.ndarray], float]
    maximize: bool = False

    def as_loss(self, value: Any) -> Any:
        """Every score here ends at 1, so its loss is the distance to that. Its own inverse."""
        return 1 - value if self.maximize else value


METRICS = {
    "log_loss": Metric(log_loss),
    "recall": Metric(recall, maximize=True),
    "auc": Metric(auc, maximize=True),
    "average_precision": Metric(average_precision, maximize=True),
    "accuracy": Metric(accuracy, maximize=True),
    "rmse": Metric(rmse),
    "mae": Metric(mae),
}
_OTHER_NAMES = {
    "logloss": "log_loss",
    "roc_auc": "auc",
    "ap": "average_precision",
    "aucpr": "average_precision",
}


@dataclass(frozen=True)
class Task:
    watchable: tuple[str, ...]  # the first is the default
    reported: tuple[str, ...]  # on the test set, whatever is watched


TASKS = {
    "binary": Task(("log_loss", "auc", "average_precision"), ("log_loss", "recall")),
    "multiclass": Task(("log_loss",), ("log_loss", "accuracy")),
    "regression": Task(("rmse",), ("rmse", "mae")),
}


def watched_metric(task: str, asked: str | None) -> str:
    watchable = TASKS[task].watchable
    name = (asked or watchable[0]).strip().lower().replace("-", "_").replace(" ", "_")
    name = _OTHER_NAMES.get(name, name)
    if name not in watchable:
        raise InputError(f"A {task} task can watch {listed(watchable)}, not {asked!r}.", "metric")
    return name


def scored_metrics(task: str, watched: str) -> list[str]:
    """What is scored on the test set, with the watched metric first."""
    return list(dict.fromkeys([watched, *TASKS[task].reported]))


def resampled_rows(labels: np.ndarray, by_class: bool) -> Iterator[np.ndarray]:
    """Other test sets like this one. A score's spread over them is its standard error."""
    rng = np.random.default_rng(0)
    strata = labels if by_class else np.zeros(len(labels))
    groups = [np.flatnonzero(strata == stratum) for stratum in np.unique(strata)]
    for _ in range(_RESAMPLES):
        yield np.concatenate([rng.choice(group, len(group)) for group in groups])
