"""Per-round curves from LightGBM."""

from time import thread_time

import lightgbm as lgb
import numpy as np

from ..dataset import Dataset, Rows
from ..metrics import RecallAtFpr
from ..spaces import SPACES, Parameters
from . import Curves


class LightGBMLearner:
    version = lgb.__version__

    def __init__(self, dataset: Dataset, seed: int) -> None:
        self.fixed = SPACES["lightgbm"].fixed | {"seed": seed, "num_threads": 1}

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
        self._recall = RecallAtFpr(dataset.test.labels)

    def train(self, parameters: Parameters, rounds: int) -> Curves:
        curves = Curves.blank(rounds)
        started = thread_time()
        booster = lgb.Booster(self.fixed | parameters, self.train_set)
        set_up = thread_time() - started
        booster.add_valid(self.validation_set, "validation").add_valid(self.test_set, "test")

        trees = 0
        for index in range(rounds):
            started = thread_time()
            booster.update()
            updated = thread_time()
            curves.validation_loss[index] = booster.eval(self.validation_set, "validation")[0][2]
            curves.monitor_seconds[index] = thread_time() - updated
            curves.train_seconds[index] = updated - started
            curves.adds_tree[index] = booster.num_trees() > trees
            if curves.adds_tree[index]:
                trees += 1
                loss, recall = booster.eval(self.test_set, "test", self._recall_metric)
            curves.test_loss[index], curves.test_recall[index] = loss[2], recall[2]

        self._take_scoring_out_of_training(booster, curves)
        curves.train_seconds[0] += set_up
        return curves

    def _recall_metric(self, scores: np.ndarray, _: lgb.Dataset) -> tuple[str, float, bool]:
        return "recall", self._recall(scores), True

    def _take_scoring_out_of_training(self, booster: lgb.Booster, curves: Curves) -> None:
        """`update()` also runs each new tree over both attached sets.

        Attaching a set to the finished model repeats exactly that work, so it can be timed. The
        validation set's part becomes monitoring, and nobody pays for the test set's.
        """
        started = thread_time()
        booster.add_valid(self.validation_set, "again")
        scoring = thread_time() - started
        growing = curves.train_seconds * curves.adds_tree
        validation = scoring * growing / (growing.sum() or 1)
        test = validation * self.test_set.num_data() / self.validation_set.num_data()
        curves.monitor_seconds[:] += validation
        curves.train_seconds[:] = np.maximum(curves.train_seconds - validation - test, 0)
