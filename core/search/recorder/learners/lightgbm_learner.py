"""Per-round curves from LightGBM."""

from time import thread_time

import lightgbm as lgb
import numpy as np

from ...libraries import Parameters
from ..dataset import Dataset, Rows
from .tape import Tape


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

    def train(self, parameters: Parameters, tape: Tape) -> None:
        started = thread_time()
        booster = lgb.Booster(self.fixed | parameters, self.train_set)
        set_up = thread_time() - started
        booster.add_valid(self.validation_set, "validation").add_valid(self.test_set, "test")

        trees = 0
        while not tape.ended:
            started = thread_time()
            booster.update()
            updated = thread_time()
            validation = booster.eval(self.validation_set, "validation")[0][2]
            watched = thread_time()
            predictions = self._test_predictions(booster) if booster.num_trees() > trees else None
            trees = booster.num_trees()
            tape.write(validation, predictions, updated - started, watched - updated)

        self._take_scoring_out_of_training(booster, tape)
        tape.train_seconds[0] += set_up

    def _test_predictions(self, booster: lgb.Booster) -> np.ndarray:
        """A custom metric is handed LightGBM's running scores; `predict` would redo every tree."""
        handed = []

        def keep(predictions: np.ndarray, _: lgb.Dataset) -> tuple[str, float, bool]:
            handed.append(predictions)
            return "", 0.0, False

        booster.eval(self.test_set, "test", keep)
        return handed[0]

    def _take_scoring_out_of_training(self, booster: lgb.Booster, tape: Tape) -> None:
        """`update()` also runs each new tree over both attached sets.

        Attaching a set to the finished model repeats exactly that work, so it can be timed. The
        validation set's part becomes monitoring, and nobody pays for the test set's.
        """
        started = thread_time()
        booster.add_valid(self.validation_set, "again")
        scoring = thread_time() - started
        growing = np.where(tape.adds_tree, tape.train_seconds, 0)
        validation = scoring * growing / (growing.sum() or 1)
        test = validation * self.test_set.num_data() / self.validation_set.num_data()
        tape.monitor_seconds = (tape.monitor_seconds + validation).tolist()
        tape.train_seconds = np.maximum(tape.train_seconds - validation - test, 0).tolist()
