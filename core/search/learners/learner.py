"""What each boosting library must provide."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator
from typing import Any, ClassVar, NamedTuple

import numpy as np

from ..libraries import Parameters
from ..table.dataset import Dataset, Rows

_BINNINGS_KEPT = 3


class Sets(NamedTuple):
    """In the library's own form."""

    train: Any
    validation: Any
    test: Any


class Learner(ABC):
    """Bins a dataset once, then trains any number of configurations on it, from any thread."""

    library: ClassVar[str]
    version: ClassVar[str]
    main_names: ClassVar[dict[str, str]]  # for each name that the library knows, aliases included
    binning: ClassVar[tuple[str, ...]]  # the parameters that act when the table is binned
    booster_file: ClassVar[str]  # a name with the ending that the library's own loader expects

    def __init__(self, dataset: Dataset, fixed: Parameters, seed: int, threads: int = 1) -> None:
        self.dataset, self.threads = dataset, threads
        self.fixed = fixed | self._seed_and_threads(seed)
        self._sets: dict[str, Sets] = {}
        self._lock = threading.Lock()

    def sets(self, parameters: Parameters) -> Sets:
        """The three sets, binned as these parameters say."""
        binning = self.binning_of(parameters)
        with self._lock:
            if str(binning) not in self._sets:
                if len(self._sets) == _BINNINGS_KEPT:
                    self._sets.popitem()
                self._sets[str(binning)] = self._bin_sets(binning)
            return self._sets[str(binning)]

    def binning_of(self, parameters: Parameters) -> Parameters:
        by_main_name = {self.main_names[name]: value for name, value in parameters.items()}
        return {name: by_main_name[name] for name in self.binning if name in by_main_name}

    @abstractmethod
    def _seed_and_threads(self, seed: int) -> Parameters: ...

    @abstractmethod
    def _bin_sets(self, binning: Parameters) -> Sets: ...

    @abstractmethod
    def defaults(self) -> Parameters:
        """What must be passed for the library to train as it does when left alone."""

    @abstractmethod
    def validation_scores(self, parameters: Parameters, rounds: int) -> Generator[float]:
        """Train on the training set, one round for each score that is taken."""

    @abstractmethod
    def refit(
        self, parameters: Parameters, rounds: int, rows: Rows, should_stop: Callable[[], bool]
    ) -> Any:
        """The library's own model, trained on `rows`. `should_stop` is asked after each round."""

    @staticmethod
    @abstractmethod
    def predict(booster: Any, features: np.ndarray, threads: int) -> np.ndarray:
        """Values, the positive class's probability, or a column of probabilities per class."""

    @staticmethod
    @abstractmethod
    def to_bytes(booster: Any) -> bytes: ...

    @staticmethod
    @abstractmethod
    def from_bytes(content: bytes) -> Any: ...
