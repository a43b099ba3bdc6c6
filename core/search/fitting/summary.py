"""What a search found, and whether it was worth the time."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

import numpy as np

from ..libraries import Parameters
from ..metrics import METRICS, resampled_rows, scored_metrics
from ..table.dataset import Dataset

type Verdict = Literal["better", "unsure", "nothing", "worse"]

LEAST_GAIN = 0.01  # of the untuned test loss; less is not worth a search
ERRORS_TO_BE_SURE = 2


@dataclass(frozen=True)
class Summary:
    """A loss is the watched metric, or its distance from 1 where higher is better."""

    library: str
    task: str
    metric: str
    table: dict[str, Any]  # as a recording describes it
    parameters: Parameters
    rounds: int  # of the saved model
    best_round: int  # on the training rows alone
    validation_loss: float
    untuned_validation_loss: float
    kept_defaults: bool
    test: dict[str, float]  # by metric
    untuned_test: dict[str, float]
    test_error: float  # the standard error of the winner's test loss
    difference_error: float  # that of the two losses' difference, on the same rows
    folds: int  # over which a validation loss is averaged
    trials: int
    failures: int
    first_failure: str | None
    interrupted: bool
    untuned_cut_short: bool
    refit_cut_short: bool
    seconds_asked: float
    reading_seconds: float
    seconds: float

    @property
    def test_loss(self) -> float:
        return float(METRICS[self.metric].as_loss(self.test[self.metric]))

    @property
    def untuned_test_loss(self) -> float:
        return float(METRICS[self.metric].as_loss(self.untuned_test[self.metric]))

    @property
    def split_rows(self) -> list[int]:
        return list(self.table["split_rows"])

    @property
    def verdict(self) -> Verdict:
        gain = self.untuned_test_loss - self.test_loss
        is_sure = abs(gain) > ERRORS_TO_BE_SURE * self.difference_error
        if abs(gain) <= LEAST_GAIN * self.untuned_test_loss:
            return "nothing"
        if gain > 0:
            return "better" if is_sure else "unsure"
        return "worse" if is_sure else "nothing"

    def as_json(self) -> dict[str, Any]:
        derived = "test_loss", "untuned_test_loss", "verdict", "split_rows"
        return {name: getattr(self, name) for name in derived} | asdict(self)


def score_on_test(
    dataset: Dataset, metric: str, winner: np.ndarray, untuned: np.ndarray
) -> dict[str, Any]:
    """The summary's test fields, from the two models' predictions."""
    labels, score = dataset.test.labels, METRICS[metric].score

    def scores(predictions: np.ndarray) -> dict[str, float]:
        names = scored_metrics(dataset.task, metric)
        return {name: METRICS[name].score(labels, predictions) for name in names}

    redrawn = np.array(
        [
            [score(labels[rows], winner[rows]), score(labels[rows], untuned[rows])]
            for rows in resampled_rows(labels, by_class=bool(dataset.classes))
        ]
    )
    return {
        "test": scores(winner),
        "untuned_test": scores(untuned),
        "test_error": float(redrawn[:, 0].std(ddof=1)),
        "difference_error": float(np.diff(redrawn).std(ddof=1)),
    }
