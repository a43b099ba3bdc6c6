"""Per-round curves from XGBoost."""

from time import thread_time

import xgboost as xgb

from ..dataset import Dataset, Rows
from ..metrics import RecallAtFpr
from ..spaces import SPACES, Parameters
from . import Curves


class XGBoostLearner:
    version = xgb.__version__

    def __init__(self, dataset: Dataset, seed: int) -> None:
        self.fixed = SPACES["xgboost"].fixed | {"seed": seed, "nthread": 1}
        columns = range(dataset.train.features.shape[1])
        kinds = ["c" if column in dataset.categorical else "q" for column in columns]

        def matrix(rows: Rows) -> xgb.DMatrix:
            return xgb.DMatrix(
                rows.features, rows.labels, feature_types=kinds, enable_categorical=True, nthread=1
            )

        self.train_set = matrix(dataset.train)
        self.validation_set = matrix(dataset.validation)
        self.test_set = matrix(dataset.test)
        self._recall = RecallAtFpr(dataset.test.labels)
        xgb.train(self.fixed, self.train_set, 1)  # bins the table, which no trial should pay for

    def train(self, parameters: Parameters, rounds: int) -> Curves:
        curves = Curves.blank(rounds)
        started = thread_time()
        # Cached sets are scored one new tree at a time, and only when asked.
        cached = [self.train_set, self.validation_set, self.test_set]
        booster = xgb.Booster(self.fixed | parameters, cached)
        for index in range(rounds):
            booster.update(self.train_set, index)
            updated = thread_time()
            curves.validation_loss[index] = _log_loss(booster, self.validation_set)
            curves.monitor_seconds[index] = thread_time() - updated
            curves.train_seconds[index] = updated - started
            curves.test_loss[index] = _log_loss(booster, self.test_set)
            curves.test_recall[index] = self._recall(booster.predict(self.test_set))
            started = thread_time()
        return curves


def _log_loss(booster: xgb.Booster, rows: xgb.DMatrix) -> float:
    return float(booster.eval(rows).rpartition(":")[2])
