"""What is noted while one configuration trains."""

import numpy as np

from ....stopping import PatienceCounter, Rule
from ...metrics import METRICS, resampled_rows
from ...table.dataset import Dataset


class RoundLog:
    """One value per boosting round. Times are CPU seconds of the one thread that trains."""

    def __init__(
        self, dataset: Dataset, metrics: list[str], most_rounds: int, patience: int | None = None
    ) -> None:
        """The first of `metrics` is the watched one."""
        self.most_rounds, self.patience = most_rounds, patience
        self.validation: list[float] = []
        self.test: list[list[float]] = []
        self.train_seconds: list[float] = []  # with no set attached; set-up is in round 1
        self.monitor_seconds: list[float] = []  # what watching the validation set adds
        self.adds_tree: list[bool] = []
        self.ended = False
        self._dataset, self._metrics = dataset, [METRICS[name] for name in metrics]
        rule = Rule(patience or most_rounds, maximize=self._metrics[0].maximize)
        self._counter = PatienceCounter(rule)
        self._best_predictions: np.ndarray | None = None

    def add_round(
        self, validation: float, predictions: np.ndarray | None, train: float, monitor: float
    ) -> None:
        """`predictions` are for the test set, or None if the round added no tree."""
        out_of_patience = self._counter.should_stop(validation)
        self.ended = out_of_patience or self._counter.check == self.most_rounds
        self.validation.append(validation)
        self.train_seconds.append(train)
        self.monitor_seconds.append(monitor)
        self.adds_tree.append(predictions is not None)
        if predictions is None:
            self.test.append(self.test[-1])
            return
        self.test.append(self._scores(self._dataset.test.labels, predictions))
        if self._counter.best_check == self._counter.check:
            self._best_predictions = predictions.copy()

    def test_errors(self) -> np.ndarray | None:
        """Each test score's standard error at the best round, by redrawing rows within classes."""
        if self._best_predictions is None:
            return None
        labels, predictions = self._dataset.test.labels, self._best_predictions
        redrawn = resampled_rows(labels, by_class=bool(self._dataset.classes))
        scores = [self._scores(labels[rows], predictions[rows]) for rows in redrawn]
        errors: np.ndarray = np.std(scores, axis=0, ddof=1)
        return errors

    def _scores(self, labels: np.ndarray, predictions: np.ndarray) -> list[float]:
        with np.errstate(all="ignore"):  # a trial may diverge
            return [metric.score(labels, predictions) for metric in self._metrics]
