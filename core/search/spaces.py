"""What a random search draws from: the article's LightGBM space, its counterparts, or one's own."""

import json
import math
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import InputError
from ..files.text import decode, read_file
from .libraries import Parameters

FEWEST_TUNED_ROUNDS = 10


@dataclass(frozen=True)
class Range:
    """Whole numbers if both ends are ints; both are included."""

    low: float
    high: float
    log: bool = False

    def draw(self, rng: np.random.Generator) -> float:
        whole = isinstance(self.low, int) and isinstance(self.high, int)
        low, high = (self.low - 0.5, self.high + 0.5) if whole else (self.low, self.high)
        share = rng.random()
        value = low * math.pow(high / low, share) if self.log else low + (high - low) * share
        return round(value) if whole else value


type Space = dict[str, Range | tuple[Any, ...]]  # a tuple holds choices

_LEARNING_RATE = Range(0.01, 0.5, log=True)
_SPLIT_GAIN = Range(1e-5, 2.0, log=True)
_LEAVES = Range(2, 1024, log=True)
_PENALTY = Range(1e-5, 0.1, log=True)
_ROW_SHARE = Range(0.1, 1.0)
_CLASS_SHARE = Range(1e-6, 1.0)  # LightGBM refuses exactly 0


def default_space(library: str, task: str) -> Space:
    bagging: Space = {"bagging_fraction": _ROW_SHARE}
    if task == "binary":
        bagging = {"pos_bagging_fraction": _CLASS_SHARE, "neg_bagging_fraction": _CLASS_SHARE}
    spaces: dict[str, Space] = {
        "lightgbm": {
            "boosting_type": ("gbdt", "goss"),
            "learning_rate": _LEARNING_RATE,
            "min_split_gain": _SPLIT_GAIN,
            "num_leaves": _LEAVES,
            "max_depth": Range(1, 15),
            "min_child_samples": Range(2, 100, log=True),
            "bagging_freq": (0, 1),
            **bagging,
            "reg_alpha": _PENALTY,
            "reg_lambda": _PENALTY,
        },
        "xgboost": {
            "learning_rate": _LEARNING_RATE,
            "gamma": _SPLIT_GAIN,
            "max_leaves": _LEAVES,
            "max_depth": Range(1, 15),
            "min_child_weight": Range(0.5, 25.0, log=True),  # 2 to 100 rows, at 1/4 each
            "subsample": _ROW_SHARE,
            "reg_alpha": _PENALTY,
            "reg_lambda": _PENALTY,
        },
        "catboost": {
            "bootstrap_type": ("Bernoulli", "MVS"),
            "learning_rate": _LEARNING_RATE,
            "depth": Range(1, 8),
            "subsample": _ROW_SHARE,
            "l2_leaf_reg": Range(0.1, 30.0, log=True),
            "random_strength": Range(0.01, 10.0, log=True),
        },
    }
    return spaces[library]


def fitting_space(library: str, task: str) -> Space:
    """What `fit` draws from. The article's space samples no columns and hardly penalises leaves,
    and seldom beats LightGBM's defaults on new rows."""
    if library != "lightgbm":
        return default_space(library, task)
    return {
        "learning_rate": _LEARNING_RATE,
        "num_leaves": Range(3, 512, log=True),
        "min_child_samples": Range(2, 100, log=True),
        "feature_fraction": Range(0.3, 1.0),
        "bagging_freq": (0, 1),
        "bagging_fraction": Range(0.5, 1.0),
        "reg_lambda": Range(1e-3, 30.0, log=True),
        "extra_trees": (False, True),
    }


def draw_trial(space: Space, seed: int, number: int, max_rounds: int) -> tuple[Parameters, int]:
    """One trial's parameters, and the tree count that the tuned search gives it.

    Each trial has a generator of its own, so a draw depends on neither order nor trial count.
    """
    rng = np.random.default_rng([seed, number])
    parameters = {
        name: source.draw(rng) if isinstance(source, Range) else source[rng.integers(len(source))]
        for name, source in space.items()
    }
    if parameters.get("boosting_type") == "goss":  # it samples rows itself, and refuses this
        parameters.pop("bagging_fraction", None)
    rounds = rng.integers(min(FEWEST_TUNED_ROUNDS, max_rounds), max_rounds, endpoint=True)
    return parameters, int(rounds)


def space_as_json(space: Space) -> dict[str, Any]:
    return {
        name: asdict(source) if isinstance(source, Range) else list(source)
        for name, source in space.items()
    }


def read_space(path: Path) -> Space:
    try:
        return space_from_json(json.loads(decode(read_file(path, 1, "search space"))))
    except json.JSONDecodeError as error:
        message = f"The search space must be JSON, but line {error.lineno} is not: {error.msg}."
        raise InputError(message) from error


def space_from_json(described: object) -> Space:
    """
    >>> space_from_json({"depth": {"low": 2, "high": 6}, "kind": ["a", "b"], "subsample": 0.8})
    {'depth': Range(low=2, high=6, log=False), 'kind': ('a', 'b'), 'subsample': (0.8,)}
    """
    if not isinstance(described, dict) or not described:
        raise InputError("A search space is a JSON object with an entry for each parameter.")
    return {name: _source(name, source) for name, source in described.items()}


def _source(name: str, described: Any) -> Range | tuple[Any, ...]:
    if not isinstance(described, dict):
        choices = tuple(described) if isinstance(described, list) else (described,)
        if not choices or not all(
            isinstance(choice, str) or _is_finite(choice) for choice in choices
        ):
            raise InputError(
                f"The choices for {name!r} must be numbers or text, one at least. "
                "Write a list that is one value as text: '1,0,-1'."
            )
        return choices
    low, high, log = described.get("low"), described.get("high"), described.get("log", False)
    if set(described) - {"low", "high", "log"} or not (_is_finite(low) and _is_finite(high)):
        raise InputError(f'The range of {name!r} takes the numbers "low" and "high", and "log".')
    source = Range(described["low"], described["high"], log is True)
    if source.low > source.high or (source.log and source.low <= 0):
        raise InputError(f"The range of {name!r} must rise, and start above 0 if it is log.")
    return source


def _is_finite(value: object) -> bool:
    return isinstance(value, int | float) and abs(value) < 1e18


def nearest(source: Range | tuple[Any, ...], wanted: float) -> float:
    """The value that the source allows and that is nearest to `wanted`.

    >>> nearest(Range(0.05, 0.3), 0.03), nearest((0.01, 0.15, 0.5), 0.2)
    (0.05, 0.15)
    """
    if isinstance(source, Range):
        return min(max(wanted, source.low), source.high)
    return float(min(source, key=lambda choice: abs(choice - wanted)))
