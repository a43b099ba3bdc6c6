"""Per-round curves from CatBoost."""

from tempfile import TemporaryDirectory
from time import thread_time

import catboost
import numpy as np
import pandas as pd

from ..dataset import Dataset, Rows
from ..metrics import RecallAtFpr
from ..spaces import SPACES, Parameters
from . import Curves


class _Stopwatch:
    def __init__(self) -> None:
        self.readings = [thread_time()]

    def after_iteration(self, _: object) -> bool:
        self.readings.append(thread_time())
        return True


class CatBoostLearner:
    version = catboost.__version__

    def __init__(self, dataset: Dataset, seed: int) -> None:
        self.fixed = SPACES["catboost"].fixed | {"random_seed": seed, "thread_count": 1}

        def pool(rows: Rows) -> catboost.Pool:
            frame = pd.DataFrame(rows.features)
            for column in dataset.categorical:  # CatBoost takes no float or NaN as a category
                frame[column] = frame[column].fillna(-1).astype(np.int32)
            return catboost.Pool(frame, rows.labels, dataset.categorical, thread_count=1)

        self.train_set = pool(dataset.train)
        self.train_set.quantize(random_seed=seed)
        self.validation_set = pool(dataset.validation)
        self.test_set = pool(dataset.test)
        self._test_signs = 1.0 - 2.0 * dataset.test.labels
        self._recall = RecallAtFpr(dataset.test.labels)

    def train(self, parameters: Parameters, rounds: int) -> Curves:
        # `eval_metrics` writes files whatever it is told, by default into the current folder.
        with TemporaryDirectory() as folder:
            return self._train(parameters | {"train_dir": folder}, rounds)

    def _train(self, parameters: Parameters, rounds: int) -> Curves:
        curves = Curves.blank(rounds)
        model = catboost.CatBoostClassifier(**self.fixed, **parameters, iterations=rounds)
        stopwatch = _Stopwatch()
        model.fit(self.train_set, callbacks=[stopwatch])
        curves.train_seconds[:] = np.diff(stopwatch.readings)

        # Monitoring inside `fit` cannot be timed apart, so the same work is done and timed here.
        started = thread_time()
        scores = model.eval_metrics(self.validation_set, ["Logloss"], thread_count=1)
        curves.monitor_seconds[:] = (thread_time() - started) / rounds
        curves.validation_loss[:] = scores["Logloss"]

        stages = model.staged_predict(self.test_set, "RawFormulaVal", thread_count=1)
        for index, margins in enumerate(stages):
            curves.test_loss[index] = np.logaddexp(0, self._test_signs * margins).mean()
            curves.test_recall[index] = self._recall(margins)
        return curves
