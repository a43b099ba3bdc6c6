"""What a recording holds, as arrays."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..libraries import Parameters
from ..spaces import Space


class SplitRows(NamedTuple):
    train: int
    validation: int
    test: int


@dataclass(frozen=True)
class About:
    """What is said about a recording. Its text comes from the file, so it is a user's text."""

    title: str
    credit: str
    library: str
    task: str
    metric: str  # the watched one
    test_metrics: list[str]  # the watched one is first
    space: Space
    rows: int
    split: str
    split_rows: SplitRows
    metadata: dict[str, Any]  # all that the file holds


@dataclass(frozen=True, eq=False)
class Curves:
    """Every trial's rounds, end to end, since trials differ in length. A failed one has none."""

    lengths: np.ndarray  # (trials,)
    validation_loss: np.ndarray  # (rounds,) a watched score is turned into its distance from 1
    test: dict[str, np.ndarray]  # (rounds,) by metric
    train_seconds: np.ndarray  # (rounds,) a running total within each trial
    watched_seconds: np.ndarray  # the same, with monitoring
    patience: int | None = None  # as far as they were trained; None: to the largest round count

    @cached_property
    def starts(self) -> np.ndarray:
        return np.asarray(self.lengths.cumsum() - self.lengths)

    def rounds_of(self, trial: int) -> slice:
        return slice(self.starts[trial], self.starts[trial] + self.lengths[trial])

    def at(self, values: np.ndarray, trials: np.ndarray, rounds: np.ndarray) -> np.ndarray:
        """`values` at these rounds (from 1) of these trials. NaN at round 0, which is no model."""
        if not values.size:
            return np.full(np.shape(rounds), np.nan)
        found: np.ndarray = values.take(self.starts[trials] + rounds - 1, mode="clip")
        return np.where(rounds > 0, found.astype(float), np.nan)

    def test_at(self, trials: np.ndarray, rounds: np.ndarray) -> dict[str, np.ndarray]:
        return {metric: self.at(scores, trials, rounds) for metric, scores in self.test.items()}


@dataclass(frozen=True, eq=False)
class Recording:
    """The trials that trained."""

    about: About
    numbers: np.ndarray  # from 1
    parameters: list[Parameters]
    tuned_rounds: np.ndarray
    rounds: int  # the largest count
    processors: list[str]
    failures: dict[int, str]  # by trial number
    drawn: Curves
    ladder: dict[float, Curves]  # the same trials at other learning rates; empty in version 1
    test_errors: dict[str, float]  # the standard error of each test metric, for a good model
    untuned: Curves | None  # one curve, with the library's defaults; older files have none
    untuned_parameters: Parameters

    @property
    def trials(self) -> int:
        return len(self.numbers)

    @property
    def total_rounds(self) -> int:
        every = self.drawn, self.untuned, *self.ladder.values()
        return sum(len(curves.validation_loss) for curves in every if curves)
