"""LightGBM, XGBoost and CatBoost behind one interface. Each is imported only when asked for."""

import importlib
from typing import Protocol

from ....errors import InputError, first_line
from ...libraries import LIBRARIES, Parameters
from ..dataset import Dataset
from .round_log import RoundLog


class Learner(Protocol):
    """Bins a dataset once, then trains any number of configurations on it."""

    version: str
    parameter_names: frozenset[str]

    def __init__(self, dataset: Dataset, fixed: Parameters, seed: int) -> None: ...

    def train(self, parameters: Parameters, log: RoundLog) -> None:
        """Add each round to the log, until it is full or out of patience."""


def learner_class(library: str) -> type[Learner]:
    title = LIBRARIES[library].title
    try:
        module = importlib.import_module(f".{library}_learner", __name__)
    except ImportError as error:
        raise InputError(f"{title} is not installed. Run: pip install {library}") from error
    except OSError as error:  # LightGBM's wheel needs the system's OpenMP library
        raise InputError(f"{title} is installed but cannot load: {first_line(error)}") from error
    learner: type[Learner] = getattr(module, f"{title}Learner")
    return learner
