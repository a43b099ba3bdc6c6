"""Whether a log is of a classifier, a regressor or a ranker, where its lines must know."""

import math
import re

import numpy as np

from .. import pace
from ..series import Series
from ..stated import Task

MOST_CLASSES = 50  # labels with more values than this are taken for quantities
_TASKS: dict[Task, re.Pattern[str]] = {  # by the words of a metric
    "ranking": re.compile(r"\b(n?dcg|map|pre|pfound|mrr|query|pair|yeti|(precision|recall) at)\b"),
    "regression": re.compile(
        r"\b(r?msl?e|l[12q]|mae|s?mape|mphe|r2|quantile|poisson|huber|tweedie|expectile|squared"
        r"|absolute)\b"
    ),
    "classification": re.compile(
        r"log ?loss|entropy|\b(multi class|m?error|acc(uracy)?|\w*auc\w*|f1|precision|recall|kappa"
        r"|mcc)\b"
    ),
}


def task_of(series: Series) -> Task | None:
    """By what the log says, by its metric, or by values that no classifier's could have."""
    if series.stated.task:
        return series.stated.task
    for task, spelling in _TASKS.items():
        is_plausible = task != "ranking" or series.library in pace.BOOSTERS  # a detector has a mAP
        if is_plausible and spelling.search(series.meaning.metric):
            return task
    is_r2 = series.library == "scikit-learn" and not _could_be_accuracies(series.values)
    is_large = series.library == "CatBoost" and series.values[0] > 10
    return "regression" if is_r2 or is_large else None


def _could_be_accuracies(scores: np.ndarray) -> bool:
    """To the six digits that are printed, they are all shares of one number of rows."""
    rows = np.arange(1, 100_000)[:, None]
    right = rows * scores[np.isfinite(scores)][:12].clip(-1, 1)
    are_shares = (np.abs(right - right.round()) <= 5.01e-7 * rows).all(axis=1)
    return bool(are_shares.any() and not (scores < 0).any())


def possible_classes(series: Series) -> tuple[int, int]:
    """Before its first tree, CatBoost's loss for k classes is the logarithm of k."""
    if series.library != "CatBoost" or series.meaning.maximize or pace.starts_late(series):
        return 3, MOST_CLASSES
    first, second = series.values[:2]
    if not 0 < second < first:
        return 3, MOST_CLASSES
    # A generous estimate of where it stood, one tree before the first check.
    before = first + 4 * (first - second) if pace.rounds_apart(series) == 1 else 1.3 * first
    return math.ceil(math.exp(0.95 * first)), math.floor(math.exp(1.05 * before))
