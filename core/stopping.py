"""The stopping rule: a pure function of a curve. Checks count from 1."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .errors import InputError


@dataclass(frozen=True)
class Rule:
    patience: int = 5  # checks in a row without improvement that end the training
    min_delta: float = 0.0  # a gain must be larger than this to count
    maximize: bool = False  # True for a score such as accuracy
    keep_best: bool = True  # False: keep the weights that training ended with
    warm_up: int = 0  # the first checks, which neither improve nor count as waiting

    def __post_init__(self) -> None:
        if self.patience < 1:
            raise InputError(f"Patience must be 1 or more, not {self.patience}.")
        if not 0 <= self.min_delta < math.inf:
            raise InputError(f"min_delta must be 0 or more, not {self.min_delta}.")
        if self.warm_up < 0:
            raise InputError(f"The warm-up must be 0 checks or more, not {self.warm_up}.")

    def as_loss(self, value: Any) -> Any:
        return -value if self.maximize else value

    def improves(self, loss: Any, best_loss: Any) -> Any:
        """False for a tie, and for NaN."""
        return loss < best_loss - self.min_delta

    def keeps(self, last_improvement: Any, last_check: Any) -> Any:
        return last_improvement if self.keep_best else last_check


class PatienceCounter:
    """Follows a training run, one validation check at a time."""

    def __init__(self, rule: Rule) -> None:
        self.rule = rule
        self.check = 0
        self.best_check, self.best_loss = 0, math.inf
        self.waited = 0

    def should_stop(self, value: float) -> bool:
        self.check += 1
        if self.check <= self.rule.warm_up:
            return False
        loss = self.rule.as_loss(value)
        if self.rule.improves(loss, self.best_loss):
            self.best_check, self.best_loss = self.check, loss
            self.waited = 0
        else:
            self.waited += 1
        return self.waited >= self.rule.patience


@dataclass(frozen=True)
class Outcome:
    kept: int | None  # the check whose model is kept; None if no value before the stop was usable
    stopped: int | None  # the check at which patience ended; None if the run ran out first
    best: int | None  # the best check of the whole curve, which stopping may never have reached
    trained: int  # the checks that were paid for


def apply_rule(rule: Rule, values: ArrayLike) -> Outcome:
    curve = np.asarray(values, float)
    counter, stopped = PatienceCounter(rule), None
    for value in curve.tolist():
        if counter.should_stop(value):
            stopped = counter.check
            break
    kept = rule.keeps(counter.best_check, counter.check)
    return Outcome(kept or None, stopped, best_check(rule, curve), counter.check)


def early_stop(
    values: ArrayLike, patience: int, min_delta: float = 0.0, maximize: bool = False
) -> Outcome:
    """Stop after `patience` checks in a row that fail to beat the best by more than `min_delta`.

    >>> early_stop([0.9, 0.5, 0.6, 0.5, 0.4], patience=2)
    Outcome(kept=2, stopped=4, best=5, trained=4)
    >>> early_stop([0.9, 0.5, 0.6, 0.5, 0.4], patience=3)
    Outcome(kept=5, stopped=None, best=5, trained=5)
    """
    return apply_rule(Rule(patience, min_delta, maximize), values)


def best_check(rule: Rule, values: np.ndarray) -> int | None:
    """The best of the whole curve after the warm-up, in hindsight."""
    losses = rule.as_loss(values[rule.warm_up :])
    return rule.warm_up + int(np.nanargmin(losses)) + 1 if (losses < math.inf).any() else None


def value_at(values: np.ndarray, check: int | None) -> float:
    return float(values[check - 1]) if check else math.nan


class History:
    """An index of the checks at which a curve improved.

    Those do not depend on patience, so what the counter would do at any patience is a look-up.
    """

    def __init__(self, values: ArrayLike, rule: Rule | None = None) -> None:
        self.values, self.rule = np.asarray(values, float), rule or Rule()
        self.checks = len(self.values)
        self.best = best_check(self.rule, self.values)
        self.improvements = _improvements(self.rule, self.values)
        self._longest_pause = np.maximum.accumulate(self.pauses)

    @property
    def pauses(self) -> np.ndarray:
        """The checks waited before each improvement."""
        return np.diff(self.improvements, prepend=np.int32(self.rule.warm_up)) - 1

    def ends(self, patience: int | np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The kept and the last check: training ends in the first wait that lasts `patience`."""
        leader = self._leader(self._longest_pause.searchsorted(patience))
        waiting_since = np.maximum(leader, self.rule.warm_up)
        last = np.minimum(waiting_since + patience, self.checks)
        return self.rule.keeps(leader, last), last

    def counter_at(self, checks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """At each of these checks: the latest improvement, and the checks waited since."""
        leader = self._leader(self.improvements.searchsorted(checks, side="right"))
        waiting_since = np.maximum(leader, self.rule.warm_up)
        waited = checks - waiting_since
        return leader, np.maximum(waited, 0)

    def _leader(self, improvements_seen: Any) -> np.ndarray:
        """0 until something has improved."""
        return np.asarray(np.insert(self.improvements, 0, 0)[improvements_seen])

    @property
    def last_improvement(self) -> int:
        return int(self.improvements.max(initial=0))

    @property
    def patience_needed(self) -> int:
        """The smallest patience that reaches the last improvement."""
        return int(self._longest_pause.max(initial=0)) + 1


def _improvements(rule: Rule, values: np.ndarray) -> np.ndarray:
    losses = rule.as_loss(values[rule.warm_up :])
    # For speed: only a new lowest loss can improve, so the other checks are passed over.
    lowest_before = np.fmin.accumulate(np.append(math.inf, losses))[:-1]
    candidates = np.flatnonzero(losses < lowest_before)
    checks, best_loss = [], math.inf
    for index, loss in zip(candidates.tolist(), losses[candidates].tolist(), strict=True):
        if rule.improves(loss, best_loss):
            checks.append(rule.warm_up + index + 1)
            best_loss = loss
    return np.array(checks, np.int32)
