"""Per-round curves from XGBoost."""

from time import thread_time

import xgboost as xgb

from ...libraries import Parameters
from ..dataset import Dataset, Rows
from .round_log import RoundLog


class XGBoostLearner:
    version = xgb.__version__
    parameter_names = frozenset(xgb.XGBModel().get_params()).union(
        ["alpha", "lambda", "min_split_loss"]
    )

    def __init__(self, dataset: Dataset, fixed: Parameters, seed: int) -> None:
        self.fixed = fixed | {"seed": seed, "nthread": 1}
        columns = range(dataset.train.features.shape[1])
        kinds = ["c" if column in dataset.categorical else "q" for column in columns]

        def matrix(rows: Rows) -> xgb.DMatrix:
            return xgb.DMatrix(
                rows.features, rows.labels, feature_types=kinds, enable_categorical=True, nthread=1
            )

        self.train_set = matrix(dataset.train)
        self.validation_set = matrix(dataset.validation)
        self.test_set = matrix(dataset.test)
        xgb.train(self.fixed, self.train_set, 1)  # bins the table, which no trial should pay for

    def train(self, parameters: Parameters, log: RoundLog) -> None:
        started = thread_time()
        # Cached sets are scored one new tree at a time, and only when asked.
        cached = [self.train_set, self.validation_set, self.test_set]
        booster = xgb.Booster(self.fixed | parameters, cached)
        while not log.ended:
            booster.update(self.train_set, len(log.validation))
            updated = thread_time()
            validation = float(booster.eval(self.validation_set).rpartition(":")[2])
            watched = thread_time()
            predictions = booster.predict(self.test_set)
            log.add_round(validation, predictions, updated - started, watched - updated)
            started = thread_time()
