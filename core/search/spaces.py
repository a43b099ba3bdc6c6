"""What a random search draws from: the article's LightGBM space, and its two counterparts."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

Parameters = dict[str, Any]
FEWEST_TUNED_ROUNDS = 10


@dataclass(frozen=True)
class Range:
    """Whole numbers if `low` is an int; both ends are included."""

    low: float
    high: float
    log: bool = False

    def draw(self, rng: np.random.Generator) -> float:
        whole = isinstance(self.low, int)
        low, high = (self.low - 0.5, self.high + 0.5) if whole else (self.low, self.high)
        share = rng.random()
        value = low * math.pow(high / low, share) if self.log else low + (high - low) * share
        return round(value) if whole else value


@dataclass(frozen=True)
class Space:
    title: str
    drawn: dict[str, Range | tuple[Any, ...]]
    fixed: Parameters


_LEARNING_RATE = Range(0.01, 0.5, log=True)
_SPLIT_GAIN = Range(1e-5, 2.0, log=True)
_LEAVES = Range(2, 1024, log=True)
_PENALTY = Range(1e-5, 0.1, log=True)
_ROW_SHARE = Range(0.1, 1.0)

SPACES = {
    "lightgbm": Space(
        "LightGBM",
        {
            "boosting_type": ("gbdt", "goss"),
            "learning_rate": _LEARNING_RATE,
            "min_split_gain": _SPLIT_GAIN,
            "num_leaves": _LEAVES,
            "max_depth": Range(1, 15),
            "min_child_samples": Range(2, 100, log=True),
            "bagging_freq": (0, 1),
            "pos_bagging_fraction": Range(1e-6, 1.0),  # LightGBM refuses exactly 0
            "neg_bagging_fraction": Range(1e-6, 1.0),
            "reg_alpha": _PENALTY,
            "reg_lambda": _PENALTY,
        },
        {
            "objective": "binary",
            "metric": "binary_logloss",
            "feature_pre_filter": False,  # lets one Dataset serve every min_child_samples
            "force_row_wise": True,  # otherwise chosen by a timing test, which does not repeat
            "deterministic": True,
            "verbosity": -1,
        },
    ),
    "xgboost": Space(
        "XGBoost",
        {
            "learning_rate": _LEARNING_RATE,
            "gamma": _SPLIT_GAIN,
            "max_leaves": _LEAVES,
            "max_depth": Range(1, 15),
            "min_child_weight": Range(0.5, 25.0, log=True),  # 2 to 100 rows, at 1/4 each
            "subsample": _ROW_SHARE,
            "reg_alpha": _PENALTY,
            "reg_lambda": _PENALTY,
        },
        {
            "objective": "binary:logistic",
            "eval_metric": "logloss",
            "tree_method": "hist",
            "grow_policy": "lossguide",
            "verbosity": 0,
        },
    ),
    "catboost": Space(
        "CatBoost",
        {
            "bootstrap_type": ("Bernoulli", "MVS"),
            "learning_rate": _LEARNING_RATE,
            "depth": Range(1, 8),
            "subsample": _ROW_SHARE,
            "l2_leaf_reg": Range(0.1, 30.0, log=True),
            "random_strength": Range(0.01, 10.0, log=True),
        },
        {
            "loss_function": "Logloss",
            "boosting_type": "Plain",
            # Left open, these follow `iterations`, and a short model is no prefix of a long one.
            "leaf_estimation_iterations": 1,
            "max_ctr_complexity": 1,
            "allow_writing_files": False,
            "logging_level": "Silent",
        },
    ),
}


def draw_trial(library: str, seed: int, number: int, max_rounds: int) -> tuple[Parameters, int]:
    """One trial's parameters, and the tree count that the tuned search gives it.

    Each trial has a generator of its own, so a draw depends on neither order nor trial count.
    """
    rng = np.random.default_rng([seed, number])
    parameters = {
        name: source.draw(rng) if isinstance(source, Range) else source[rng.integers(len(source))]
        for name, source in SPACES[library].drawn.items()
    }
    rounds = rng.integers(min(FEWEST_TUNED_ROUNDS, max_rounds), max_rounds, endpoint=True)
    return parameters, int(rounds)
