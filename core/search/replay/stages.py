"""A stage of a search: trials run in turn, at their recorded cost, until they or the time end."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np

from ...stopping import History
from ...sweep import sweep
from ..recording import Curves
from .pruning import Halving
from .strategies import Stopping


class CurveIndex:
    """Recorded curves, indexed so that stopping any trial anywhere is a look-up."""

    def __init__(self, curves: Curves, learning_rate: float | None = None) -> None:
        self.curves, self.learning_rate = curves, learning_rate
        trials = range(len(curves.lengths))
        self.histories = [
            History(curves.validation_loss[curves.rounds_of(trial)]) for trial in trials
        ]
        self._latest_ends: tuple[int, np.ndarray] = 0, curves.lengths  # by which patience

    @cached_property
    def _improvements(self) -> np.ndarray:
        """The places in the curves, from 1, at which any trial improved."""
        pairs = zip(self.curves.starts, self.histories, strict=True)
        places = [start + history.improvements for start, history in pairs]
        return np.concatenate([[0], *places]).astype(np.int32)

    def ends(self, patience: int) -> np.ndarray:
        """Each trial's last round. The latest answer is remembered: a comparison asks often."""
        known, ends = self._latest_ends
        if known != patience:
            longest = int(self.curves.lengths.max()) + 1
            ends = sweep(self.histories, np.array([min(patience, longest)])).trained[:, 0]
            self._latest_ends = patience, ends
        return ends

    def best_by(self, trials: np.ndarray, rounds: np.ndarray) -> np.ndarray:
        """Each trial's best round among its first `rounds`; 0 if none was usable."""
        starts, places = self.curves.starts[trials], self._improvements
        latest = places[places.searchsorted((starts + rounds).astype(np.int32), side="right") - 1]
        return np.asarray(np.maximum(latest - starts, 0))

    def seconds(self, trials: np.ndarray, rounds: np.ndarray, watched: bool) -> np.ndarray:
        totals = self.curves.watched_seconds if watched else self.curves.train_seconds
        return np.where(rounds > 0, self.curves.at(totals, trials, rounds), 0)

    def loss(self, trials: np.ndarray, rounds: np.ndarray) -> np.ndarray:
        """Infinite where there is no usable model."""
        loss = self.curves.at(self.curves.validation_loss, trials, rounds)
        return np.where(np.isnan(loss), np.inf, loss)


@dataclass(frozen=True)
class StageResult:
    """Arrays are (searches, trials in the order they ran)."""

    index: CurveIndex
    patience: int | None  # None: nothing is watched, and the last round is the model
    trials: np.ndarray  # rows of the recording
    ended: np.ndarray  # the last round that was trained; 0 if the trial never began
    kept: np.ndarray  # the round whose model the trial hands in; 0 if it has none
    seconds: np.ndarray
    validation_loss: np.ndarray  # of the kept model; infinite if there is none
    cut_offs: np.ndarray | None = None  # the loss that a pruned trial had to match; else NaN
    cut_short: np.ndarray | bool = False  # for each search: the time ran out before its trials

    @property
    def watched(self) -> bool:
        return self.patience is not None

    def until(self, allowance: np.ndarray) -> StageResult:
        """Each search for so many seconds. The trial under way then hands in what it has."""
        finishes = self.seconds.cumsum(axis=1)
        in_time = finishes <= allowance[:, None] * (1 + 1e-9)
        ended, kept, seconds = (array * in_time for array in (self.ended, self.kept, self.seconds))
        loss = np.where(in_time, self.validation_loss, np.inf)

        late = ~in_time[:, -1]
        (searches,) = np.nonzero(late)
        cut = searches, in_time[searches].sum(axis=1)
        trials, left = self.trials[cut], allowance[searches] - (finishes[cut] - self.seconds[cut])
        ended[cut] = rounds = self._rounds_within(trials, self.ended[cut], left)
        kept[cut] = self.index.best_by(trials, rounds) if self.watched else rounds
        seconds[cut] = self.index.seconds(trials, rounds, self.watched)
        loss[cut] = self.index.loss(trials, kept[cut])
        return StageResult(
            self.index, self.patience, self.trials, ended, kept, seconds, loss, self.cut_offs, late
        )

    def _rounds_within(self, trials: np.ndarray, most: np.ndarray, left: np.ndarray) -> np.ndarray:
        """A binary search in all these trials' running times at once."""
        curves, rounds = self.index.curves, np.zeros_like(most)
        totals = curves.watched_seconds if self.watched else curves.train_seconds
        before = curves.starts[trials] - 1
        for bit in reversed(range(int(most.max(initial=0)).bit_length())):
            longer = np.minimum(rounds + (1 << bit), most)
            rounds = np.where(totals[before + longer] <= left, longer, rounds)
        return rounds


def _stage_result(
    index: CurveIndex, patience: int | None, orders: np.ndarray, ended: np.ndarray, kept: np.ndarray
) -> StageResult:
    """`ended` and `kept` are by trial, whatever the order."""
    trials, watched = np.arange(len(ended)), patience is not None
    by_trial = ended, kept, index.seconds(trials, ended, watched), index.loss(trials, kept)
    ended, kept, seconds, loss = (array[orders] for array in by_trial)
    return StageResult(index, patience, orders, ended, kept, seconds, loss)


def run_to_fixed_rounds(index: CurveIndex, rounds: np.ndarray, orders: np.ndarray) -> StageResult:
    return _stage_result(index, None, orders, rounds, rounds)


def run_with_stopping(index: CurveIndex, stopping: Stopping, orders: np.ndarray) -> StageResult:
    ends = index.ends(stopping.patience)
    kept = index.best_by(np.arange(len(ends)), ends)
    result = _stage_result(index, stopping.patience, orders, ends, kept)
    return _pruned(result, stopping.halving, ends) if stopping.halving else result


def _pruned(result: StageResult, halving: Halving, ends: np.ndarray) -> StageResult:
    """A trial competes with its best so far. A pruned one hands in no model."""
    index, rungs = result.index, halving.rungs(int(ends.max()))
    losses: list[list[float]] = [[] for _ in ends]
    for rung in rungs:
        (reaching,) = np.nonzero(ends >= rung)
        best = index.best_by(reaching, np.array(rung))
        so_far = index.curves.at(index.curves.validation_loss, reaching, best)
        for trial, loss in zip(reaching.tolist(), so_far.tolist(), strict=True):
            losses[trial].append(loss)
    by_search = (
        halving.prune(losses[trial] for trial in order) for order in result.trials.tolist()
    )
    verdicts = np.fromiter(chain.from_iterable(by_search), [("rung", int), ("cut_off", float)])
    verdicts = verdicts.reshape(result.trials.shape)
    pruned_at = np.array([*rungs, 0])[verdicts["rung"]]
    ended = np.where(pruned_at, pruned_at, result.ended)
    return replace(
        result,
        ended=ended,
        kept=np.where(pruned_at, 0, result.kept),
        seconds=index.seconds(result.trials, ended, watched=True),
        validation_loss=np.where(pruned_at, np.inf, result.validation_loss),
        cut_offs=verdicts["cut_off"],
    )
