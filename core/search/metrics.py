"""Recall at a fixed false-positive rate, cheap enough to compute after every round."""

import numpy as np

FALSE_POSITIVE_RATE = 0.05


class RecallAtFpr:
    """The highest recall of any threshold that flags at most 5% of the negatives."""

    def __init__(self, labels: np.ndarray) -> None:
        self._positives = np.flatnonzero(labels == 1)
        self._negatives = np.flatnonzero(labels == 0)
        allowed = int(len(self._negatives) * FALSE_POSITIVE_RATE)
        self._first_spared = len(self._negatives) - allowed - 1

    def __call__(self, scores: np.ndarray) -> float:
        negatives = scores.take(self._negatives)
        negatives.partition(self._first_spared)
        # Strictly above: a positive tied with that negative could not be flagged without it.
        caught = np.count_nonzero(scores.take(self._positives) > negatives[self._first_spared])
        return int(caught) / len(self._positives)
