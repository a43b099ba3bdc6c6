"""Per-round curves from LightGBM."""

from time import thread_time

import lightgbm as lgb
import numpy as np

from ...libraries import Parameters
from ..dataset import Dataset, Rows
from .round_log import RoundLog


class LightGBMLearner:
    version = lgb.__version__
    parameter_names = frozenset[str]().union(
        *lgb.basic._ConfigAliases._get_all_param_aliases().values()
    )

    def __init__(self, dataset: Dataset, fixed: Parameters, seed: int) -> None:
        self.fixed = fixed | {"seed": seed, "num_threads": 1}

        def binned(rows: Rows, reference: lgb.Dataset | None = None) -> lgb.Dataset:
            return lgb.Dataset(
                rows.features,
                rows.labels,
                reference=reference,
                categorical_feature=dataset.categorical,
                params=self.fixed,
            ).construct()

        self.train_set = binned(dataset.train)
        self.validation_set = binned(dataset.validation, self.train_set)
        self.test_set = binned(dataset.test, self.train_set)

    def train(self, parameters: Parameters, log: RoundLog) -> None:
        started = thread_time()
        booster = lgb.Booster(self.fixed | parameters, self.train_set)
        set_up = thread_time() - started
        booster.add_valid(self.validation_set, "validation").add_valid(self.test_set, "test")

        trees = 0
        while not log.ended:
            started = thread_time()
            booster.update()
            updated = thread_time()
            ((_set, _metric, validation, *_),) = booster.eval(self.validation_set, "validation")
            watched = thread_time()
            predictions = self._test_predictions(booster) if booster.num_trees() > trees else None
            trees = booster.num_trees()
            log.add_round(validation, predictions, updated - started, watched - updated)

        self._take_scoring_out_of_training(booster, log)
        log.train_seconds[0] += set_up

    def _test_predictions(self, booster: lgb.Booster) -> np.ndarray:
        """A custom metric is handed LightGBM's running scores; `predict` would redo every tree."""
        handed = []

        def keep(predictions: np.ndarray, _: lgb.Dataset) -> tuple[str, float, bool]:
            handed.append(predictions)
            return "", 0.0, False

        booster.eval(self.test_set, "test", keep)
        return handed[0]

    def _take_scoring_out_of_training(self, booster: lgb.Booster, log: RoundLog) -> None:
        """`update()` also runs each new tree over both attached sets.

        Attaching a set to the finished model repeats exactly that work, so it can be timed. The
        validation set's part becomes monitoring, and nobody pays for the test set's.
        """
        started = thread_time()
        booster.add_valid(self.validation_set, "again")
        scoring = thread_time() - started
        growing = np.where(log.adds_tree, log.train_seconds, 0)
        validation = scoring * growing / (growing.sum() or 1)
        test = validation * self.test_set.num_data() / self.validation_set.num_data()
        log.monitor_seconds = (log.monitor_seconds + validation).tolist()
        log.train_seconds = np.maximum(log.train_seconds - validation - test, 0).tolist()
