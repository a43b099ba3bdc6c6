"""LightGBM."""

from collections.abc import Callable, Generator
from typing import Any

import lightgbm as lgb
import numpy as np

from ..libraries import Parameters
from ..table.dataset import Rows
from .learner import Learner, Sets

_MAIN_NAMES = {
    alias: name
    for name, aliases in lgb.basic._ConfigAliases._get_all_param_aliases().items()
    for alias in aliases
}


class LightGBMLearner(Learner):
    library, version, booster_file = "lightgbm", lgb.__version__, "lightgbm.txt"
    main_names = _MAIN_NAMES
    binning = ("max_bin", "min_data_in_bin", "bin_construct_sample_cnt", "zero_as_missing")

    def _seed_and_threads(self, seed: int) -> Parameters:
        return {"seed": seed, "num_threads": self.threads}

    def _bin(self, rows: Rows, binning: Parameters, reference: Any = None) -> lgb.Dataset:
        return lgb.Dataset(
            rows.features,
            rows.labels,
            reference=reference,
            categorical_feature=self.dataset.categorical,
            params=self.fixed | binning,
        ).construct()

    def _bin_sets(self, binning: Parameters) -> Sets:
        train = self._bin(self.dataset.train, binning)
        held_out = self.dataset.validation, self.dataset.test
        return Sets(train, *(self._bin(rows, binning, train) for rows in held_out))

    def defaults(self) -> Parameters:
        return {"learning_rate": 0.1}

    def validation_scores(self, parameters: Parameters, rounds: int) -> Generator[float]:
        sets = self.sets(parameters)
        booster = lgb.Booster(self.fixed | parameters, sets.train)
        booster.add_valid(sets.validation, "validation")
        for _ in range(rounds):
            booster.update()
            yield validation_score(booster, sets)

    def refit(
        self, parameters: Parameters, rounds: int, rows: Rows, should_stop: Callable[[], bool]
    ) -> Any:
        booster = lgb.Booster(self.fixed | parameters, self._bin(rows, self.binning_of(parameters)))
        for _ in range(rounds):
            booster.update()
            if should_stop():
                break
        return booster

    @staticmethod
    def predict(booster: Any, features: np.ndarray, threads: int) -> np.ndarray:
        return np.asarray(booster.predict(features, num_threads=threads))

    @staticmethod
    def to_bytes(booster: Any) -> bytes:
        return str(booster.model_to_string()).encode()

    @staticmethod
    def from_bytes(content: bytes) -> Any:
        return lgb.Booster(model_str=content.decode())


def validation_score(booster: lgb.Booster, sets: Sets) -> float:
    ((_set, _metric, score, *_),) = booster.eval(sets.validation, "validation")
    return float(score)
