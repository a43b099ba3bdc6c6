"""Trials run one after another at their recorded cost, until they or the time run out."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...stopping import History
from ...sweep import sweep
from ..recording import Traces
from .pruning import Halving
from .strategies import Stopping


class Track:
    """One set of traces, indexed so that stopping any trial anywhere is a look-up."""

    def __init__(self, traces: Traces, learning_rate: float | None = None) -> None:
        self.traces, self.learning_rate = traces, learning_rate
        trials = range(len(traces.lengths))
        self.histories = [History(traces.validation_loss[traces.of(own)]) for own in trials]
        self._ends: tuple[int, np.ndarray] = 0, traces.lengths

    @cached_property
    def _improvements(self) -> np.ndarray:
        """The places in the traces, from 1, at which any trial improved."""
        pairs = zip(self.traces.starts, self.histories, strict=True)
        places = [start + history.improvements for start, history in pairs]
        return np.concatenate([[0], *places]).astype(np.int32)

    def ends(self, patience: int) -> np.ndarray:
        """Each trial's last round. The latest answer is remembered: a comparison asks often."""
        known, ends = self._ends
        if known != patience:
            longest = int(self.traces.lengths.max()) + 1
            ends = sweep(self.histories, np.array([min(patience, longest)])).trained[:, 0]
            self._ends = patience, ends
        return ends

    def best_by(self, trials: np.ndarray, rounds: np.ndarray) -> np.ndarray:
        """Each trial's best round among its first `rounds`; 0 if none was usable."""
        starts, places = self.traces.starts[trials], self._improvements
        latest = places[places.searchsorted((starts + rounds).astype(np.int32), side="right") - 1]
        return np.asarray(np.maximum(latest - starts, 0))

    def seconds(self, trials: np.ndarray, rounds: np.ndarray, watched: bool) -> np.ndarray:
        totals = self.traces.watched_seconds if watched else self.traces.train_seconds
        return np.where(rounds > 0, self.traces.at(totals, trials, rounds), 0)

    def loss(self, trials: np.ndarray, rounds: np.ndarray) -> np.ndarray:
        """Infinite where there is no usable model."""
        loss = self.traces.at(self.traces.validation_loss, trials, rounds)
        return np.where(np.isnan(loss), np.inf, loss)


@dataclass(frozen=True)
class Stint:
    """Arrays are (searches, trials in the order they ran)."""

    track: Track
    watched: bool  # False: nothing is monitored, and the last round is the model
    trials: np.ndarray  # rows of the recording
    ended: np.ndarray  # the last round that was trained; 0 if the trial never began
    kept: np.ndarray  # the round whose model the trial hands in; 0 if it has none
    seconds: np.ndarray
    validation_loss: np.ndarray  # of the kept model; infinite if there is none
    cut_offs: np.ndarray | None = None  # the loss that a pruned trial had to match; else NaN
    cut_short: np.ndarray | bool = False  # for each search: the time ran out before its trials

    def until(self, allowance: np.ndarray) -> "Stint":
        """Each search for so many seconds. The trial under way then hands in what it has."""
        finishes = self.seconds.cumsum(axis=1)
        in_time = finishes <= allowance[:, None] * (1 + 1e-9)
        ended, kept, seconds = (own * in_time for own in (self.ended, self.kept, self.seconds))
        loss = np.where(in_time, self.validation_loss, np.inf)

        late = ~in_time[:, -1]
        (searches,) = np.nonzero(late)
        cut = searches, in_time[searches].sum(axis=1)
        trials, left = self.trials[cut], allowance[searches] - (finishes[cut] - self.seconds[cut])
        ended[cut] = rounds = self._rounds_within(trials, self.ended[cut], left)
        kept[cut] = self.track.best_by(trials, rounds) if self.watched else rounds
        seconds[cut] = self.track.seconds(trials, rounds, self.watched)
        loss[cut] = self.track.loss(trials, kept[cut])
        return Stint(
            self.track, self.watched, self.trials, ended, kept, seconds, loss, self.cut_offs, late
        )

    def _rounds_within(self, trials: np.ndarray, most: np.ndarray, left: np.ndarray) -> np.ndarray:
        """A binary search in all these trials' running times at once."""
        traces, rounds = self.track.traces, np.zeros_like(most)
        totals = traces.watched_seconds if self.watched else traces.train_seconds
        before = traces.starts[trials] - 1
        for bit in reversed(range(int(most.max(initial=0)).bit_length())):
            longer = np.minimum(rounds + (1 << bit), most)
            rounds = np.where(totals[before + longer] <= left, longer, rounds)
        return rounds


def _stint(
    track: Track, watched: bool, orders: np.ndarray, ended: np.ndarray, kept: np.ndarray
) -> Stint:
    """`ended` and `kept` are by trial, whatever the order."""
    trials = np.arange(len(ended))
    by_trial = ended, kept, track.seconds(trials, ended, watched), track.loss(trials, kept)
    ended, kept, seconds, loss = (own[orders] for own in by_trial)
    return Stint(track, watched, orders, ended, kept, seconds, loss)


def fixed_length_stint(track: Track, rounds: np.ndarray, orders: np.ndarray) -> Stint:
    return _stint(track, False, orders, rounds, rounds)


def stopped_stint(track: Track, stopping: Stopping, orders: np.ndarray) -> Stint:
    ends = track.ends(stopping.patience)
    stint = _stint(track, True, orders, ends, track.best_by(np.arange(len(ends)), ends))
    return _pruned(stint, stopping.halving, ends) if stopping.halving else stint


def _pruned(stint: Stint, halving: Halving, ends: np.ndarray) -> Stint:
    """A trial competes with its best so far. A pruned one hands in no model."""
    track, rungs = stint.track, halving.rungs(int(ends.max()))
    losses: list[list[float]] = [[] for _ in ends]
    for rung in rungs:
        (reaching,) = np.nonzero(ends >= rung)
        best = track.best_by(reaching, np.array(rung))
        so_far = track.traces.at(track.traces.validation_loss, reaching, best)
        for trial, loss in zip(reaching.tolist(), so_far.tolist(), strict=True):
            losses[trial].append(loss)
    verdicts = np.array(
        [np.array(halving.prune(losses[own] for own in order.tolist())) for order in stint.trials]
    )
    pruned_at = np.array([*rungs, 0])[verdicts[..., 0].astype(int)]
    ended = np.where(pruned_at, pruned_at, stint.ended)
    return replace(
        stint,
        ended=ended,
        kept=np.where(pruned_at, 0, stint.kept),
        seconds=track.seconds(stint.trials, ended, watched=True),
        validation_loss=np.where(pruned_at, np.inf, stint.validation_loss),
        cut_offs=verdicts[..., 1],
    )
