"""CatBoost."""

from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from inspect import signature
from pathlib import Path
from queue import SimpleQueue
from tempfile import TemporaryDirectory
from typing import Any

import catboost
import numpy as np
import pandas as pd
from scipy.special import expit, softmax

from ..libraries import Parameters
from ..table.dataset import Rows
from .learner import Learner, Sets

_MAIN_NAMES = {name: name for name in signature(catboost.CatBoostClassifier).parameters} | {
    "colsample_bylevel": "rsm",
    "eta": "learning_rate",
    "max_bin": "border_count",
    "max_depth": "depth",
    "min_child_samples": "min_data_in_leaf",
    "num_leaves": "max_leaves",
    "reg_lambda": "l2_leaf_reg",
}
_MOST_ROWS_TO_COMBINE_CATEGORIES = 50_000  # on more, a single round can take a second


class EachRound:
    """A function as the callback that `fit` calls after each round."""

    def __init__(self, should_stop: Callable[[Any], bool | None]) -> None:
        self._should_stop = should_stop

    def after_iteration(self, progress: Any) -> bool:
        return not self._should_stop(progress)


class CatBoostLearner(Learner):
    library, version, booster_file = "catboost", catboost.__version__, "catboost.cbm"
    main_names = _MAIN_NAMES
    binning = ("border_count", "feature_border_type", "nan_mode")

    def _seed_and_threads(self, seed: int) -> Parameters:
        return {"random_seed": seed, "thread_count": self.threads}

    def _pool(self, rows: Rows) -> catboost.Pool:
        categorical = self.dataset.categorical
        frame = _frame(rows.features, categorical)
        return catboost.Pool(frame, rows.labels, categorical, thread_count=self.threads)

    def _binned(self, rows: Rows, binning: Parameters) -> catboost.Pool:
        pool = self._pool(rows)
        pool.quantize(random_seed=self.fixed["random_seed"], **binning)
        return pool

    def _bin_sets(self, binning: Parameters) -> Sets:
        held_out = self.dataset.validation, self.dataset.test
        return Sets(self._binned(self.dataset.train, binning), *map(self._pool, held_out))

    def defaults(self) -> Parameters:
        """They depend on the table, so CatBoost is left to choose them for one round."""
        names = ["learning_rate", "leaf_estimation_iterations"]
        if len(self.dataset.train) <= _MOST_ROWS_TO_COMBINE_CATEGORIES:
            names.append("max_ctr_complexity")
        left_open = {name: value for name, value in self.fixed.items() if name not in names}
        sets, model = self.sets({}), catboost.CatBoost(left_open)
        model.fit(sets.train, eval_set=sets.validation, callbacks=[EachRound(lambda _: True)])
        chosen = model.get_all_params()
        return {name: chosen[name] for name in names if name in chosen}

    def validation_scores(self, parameters: Parameters, rounds: int) -> Generator[float]:
        """`fit` cannot be stepped, so it runs on a thread of its own and waits after each round."""
        sets, metric = self.sets(parameters), self.fixed["eval_metric"]
        scores: SimpleQueue[float | None] = SimpleQueue()
        should_stop: SimpleQueue[bool] = SimpleQueue()

        def hand_over(progress: Any) -> bool:
            scores.put(progress.metrics["validation"][metric][-1])
            return should_stop.get()

        model = catboost.CatBoost(self.fixed | parameters | {"iterations": rounds})
        with ThreadPoolExecutor(1) as thread:
            fitting = thread.submit(
                model.fit, sets.train, eval_set=sets.validation, callbacks=[EachRound(hand_over)]
            )
            fitting.add_done_callback(lambda _: scores.put(None))
            try:
                while (score := scores.get()) is not None:
                    yield score
                    should_stop.put(False)
            finally:
                should_stop.put(True)
        fitting.result()

    def refit(
        self, parameters: Parameters, rounds: int, rows: Rows, should_stop: Callable[[], bool]
    ) -> Any:
        model = catboost.CatBoost(self.fixed | parameters | {"iterations": rounds})
        pool = self._binned(rows, self.binning_of(parameters))
        return model.fit(pool, callbacks=[EachRound(lambda _: should_stop())])

    @staticmethod
    def predict(booster: Any, features: np.ndarray, threads: int) -> np.ndarray:
        frame = _frame(features, booster.get_cat_feature_indices())
        margins = booster.predict(frame, "RawFormulaVal", thread_count=threads)
        return from_margins(margins, booster)

    @staticmethod
    def to_bytes(booster: Any) -> bytes:
        with TemporaryDirectory() as folder:  # CatBoost saves only to a file
            booster.save_model(path := Path(folder, "model"))
            return path.read_bytes()

    @staticmethod
    def from_bytes(content: bytes) -> Any:
        return catboost.CatBoost().load_model(blob=content)


def from_margins(margins: np.ndarray, booster: Any) -> np.ndarray:
    if not len(booster.classes_):
        return margins
    return np.asarray(expit(margins) if margins.ndim == 1 else softmax(margins, axis=1))


def _frame(features: np.ndarray, categorical: list[int]) -> pd.DataFrame:
    frame = pd.DataFrame(features)
    for column in categorical:  # CatBoost takes no float or NaN as a category
        frame[column] = frame[column].fillna(-1).astype(np.int32)
    return frame
