"""LightGBM, XGBoost and CatBoost behind one interface. Each is imported only when asked for."""

import importlib
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ...errors import InputError, first_line
from ..dataset import Dataset
from ..spaces import SPACES, Parameters


@dataclass(frozen=True)
class Curves:
    """One value per boosting round. Times are CPU seconds of the one thread that trains."""

    validation_loss: np.ndarray
    test_loss: np.ndarray
    test_recall: np.ndarray
    train_seconds: np.ndarray  # what the round costs with no set attached; set-up is in round 1
    monitor_seconds: np.ndarray  # what watching the validation set adds
    adds_tree: np.ndarray

    @classmethod
    def blank(cls, rounds: int) -> "Curves":
        losses, tests, recalls, training, monitoring = np.zeros((5, rounds))
        return cls(losses, tests, recalls, training, monitoring, np.ones(rounds, bool))


class Learner(Protocol):
    """Bins a dataset once, then trains any number of configurations on it."""

    version: str

    def __init__(self, dataset: Dataset, seed: int) -> None: ...

    def train(self, parameters: Parameters, rounds: int) -> Curves: ...


def learner_class(library: str) -> type[Learner]:
    title = SPACES[library].title
    try:
        module = importlib.import_module(f".{library}_learner", __name__)
    except ImportError as error:
        raise InputError(f"{title} is not installed. Run: pip install {library}") from error
    except OSError as error:  # LightGBM's wheel needs the system's OpenMP library
        raise InputError(f"{title} is installed but cannot load: {first_line(error)}") from error
    learner: type[Learner] = getattr(module, f"{title}Learner")
    return learner
