"""Per-round curves from CatBoost."""

from inspect import signature
from tempfile import TemporaryDirectory
from time import thread_time

import catboost
import numpy as np
import pandas as pd
from scipy.special import expit, softmax

from ...libraries import Parameters
from ..dataset import Dataset, Rows
from .round_log import RoundLog


class _Stopwatch:
    def __init__(self) -> None:
        self.readings = [thread_time()]

    def after_iteration(self, _: object) -> bool:
        self.readings.append(thread_time())
        return True


class CatBoostLearner:
    version = catboost.__version__
    parameter_names = frozenset(signature(catboost.CatBoostClassifier).parameters)

    def __init__(self, dataset: Dataset, fixed: Parameters, seed: int) -> None:
        self.fixed = fixed | {"random_seed": seed, "thread_count": 1}
        self._task = dataset.task

        def pool(rows: Rows) -> catboost.Pool:
            frame = pd.DataFrame(rows.features)
            for column in dataset.categorical:  # CatBoost takes no float or NaN as a category
                frame[column] = frame[column].fillna(-1).astype(np.int32)
            return catboost.Pool(frame, rows.labels, dataset.categorical, thread_count=1)

        self.train_set = pool(dataset.train)
        self.train_set.quantize(random_seed=seed)
        self.validation_set = pool(dataset.validation)
        self.test_set = pool(dataset.test)

    def train(self, parameters: Parameters, log: RoundLog) -> None:
        # `eval_metrics` writes files whatever it is told, by default into the current folder.
        with TemporaryDirectory() as folder:
            self._train(self.fixed | parameters | {"train_dir": folder}, log)

    def _train(self, parameters: Parameters, log: RoundLog) -> None:
        model = catboost.CatBoost(parameters | {"iterations": log.most_rounds})
        # `fit` cannot be stepped, so CatBoost's own stopping ends it where the log will end.
        stopping = {
            "eval_set": self.validation_set,
            "early_stopping_rounds": log.patience,
            "use_best_model": False,
        }
        stopwatch = _Stopwatch()
        model.fit(self.train_set, callbacks=[stopwatch], **(stopping if log.patience else {}))

        # Monitoring inside `fit` cannot be timed apart, so the same work is done and timed here.
        started = thread_time()
        scores = model.eval_metrics(self.validation_set, parameters["eval_metric"], thread_count=1)
        monitor = (thread_time() - started) / model.tree_count_
        (validation,) = scores.values()
        train = np.maximum(np.diff(stopwatch.readings) - (monitor if log.patience else 0), 0)

        stages = model.staged_predict(self.test_set, "RawFormulaVal", thread_count=1)
        for value, margins, seconds in zip(validation, stages, train, strict=True):
            log.add_round(value, self._predictions(margins), seconds, monitor)

    def _predictions(self, margins: np.ndarray) -> np.ndarray:
        if self._task == "regression":
            return margins
        return np.asarray(expit(margins) if self._task == "binary" else softmax(margins, axis=1))
