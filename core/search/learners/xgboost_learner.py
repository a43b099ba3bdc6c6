"""XGBoost."""

from collections.abc import Callable, Generator
from typing import Any

import numpy as np
import xgboost as xgb
from xgboost.sklearn import XGBModel

from ..libraries import Parameters
from ..table.dataset import Rows
from .learner import Learner, Sets

_MAIN_NAMES = {name: name for name in XGBModel().get_params()} | {
    "alpha": "reg_alpha",
    "lambda": "reg_lambda",
    "min_split_loss": "gamma",
    "eta": "learning_rate",
    "nthread": "n_jobs",
    "seed": "random_state",
}


class XGBoostLearner(Learner):
    library, version, booster_file = "xgboost", xgb.__version__, "xgboost.ubj"
    main_names = _MAIN_NAMES
    binning = ("max_bin",)

    def _seed_and_threads(self, seed: int) -> Parameters:
        return {"seed": seed, "nthread": self.threads}

    def _matrix(self, rows: Rows) -> xgb.DMatrix:
        kinds = ["c" if column.kind == "category" else "q" for column in self.dataset.columns]
        return xgb.DMatrix(
            rows.features,
            rows.labels,
            feature_types=kinds,
            enable_categorical=True,
            nthread=self.threads,
        )

    def _bin_sets(self, binning: Parameters) -> Sets:
        dataset = self.dataset
        sets = Sets(*map(self._matrix, [dataset.train, dataset.validation, dataset.test]))
        xgb.train(self.fixed | binning, sets.train, 1)  # a matrix is binned when first trained on
        return sets

    def defaults(self) -> Parameters:
        return {"learning_rate": 0.3, "grow_policy": "depthwise"}

    def validation_scores(self, parameters: Parameters, rounds: int) -> Generator[float]:
        sets = self.sets(parameters)
        # Cached sets are scored one new tree at a time.
        booster = xgb.Booster(self.fixed | parameters, [sets.train, sets.validation])
        for done in range(rounds):
            booster.update(sets.train, done)
            yield validation_score(booster, sets)

    def refit(
        self, parameters: Parameters, rounds: int, rows: Rows, should_stop: Callable[[], bool]
    ) -> Any:
        matrix = self._matrix(rows)
        booster = xgb.Booster(self.fixed | parameters, [matrix])
        for done in range(rounds):
            booster.update(matrix, done)
            if should_stop():
                break
        return booster.reset()

    @staticmethod
    def predict(booster: Any, features: np.ndarray, threads: int) -> np.ndarray:
        booster.set_param("nthread", threads)
        return np.asarray(booster.inplace_predict(features), float)

    @staticmethod
    def to_bytes(booster: Any) -> bytes:
        return bytes(booster.save_raw("ubj"))

    @staticmethod
    def from_bytes(content: bytes) -> Any:
        return xgb.Booster(model_file=bytearray(content))


def validation_score(booster: xgb.Booster, sets: Sets) -> float:
    return float(booster.eval(sets.validation).rpartition(":")[2])
