"""Any strategy as a look-up: a model of n rounds is the first n rounds of the recorded one."""

from dataclasses import dataclass

import numpy as np

from ..stopping import History
from ..sweep import sweep
from .pruning import Halving
from .recording import Recording


@dataclass(frozen=True)
class Strategy:
    patience: int | None = None  # None: no stopping; the tree count is drawn like any parameter
    halving: Halving | None = None

    @property
    def description(self) -> str:
        if self.patience is None:
            return "tuned tree count"
        return f"patience {self.patience}" + " with pruning" * bool(self.halving)


ARTICLE_PATIENCE = 100
TUNED = Strategy()
# Chosen on validation results by tests/benchmarks/pruning.py.
RECOMMENDED = Strategy(100, Halving(first_rung=20, factor=3))


def strategies(patience: int = ARTICLE_PATIENCE) -> dict[str, Strategy]:
    return {"tuned": TUNED, "early_stopping": Strategy(patience), "pruned": RECOMMENDED}


@dataclass(frozen=True)
class Searches:
    """One strategy on several searches. Arrays are (searches, trials in the order they ran)."""

    trials: np.ndarray  # rows of the recording
    ended: np.ndarray  # the last round that was trained
    kept: np.ndarray  # the round whose model the trial hands in; 0 if it was pruned
    seconds: np.ndarray
    validation_loss: np.ndarray  # of the kept model; infinite if there is none

    def winners(self) -> tuple[np.ndarray, np.ndarray]:
        """Each search's trial and round, chosen on validation loss. Round 0: it found no model."""
        choice = np.arange(len(self.trials)), self.validation_loss.argmin(axis=1)
        return self.trials[choice], self.kept[choice]


class Replay:
    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self.histories = [History(curve) for curve in recording.validation_loss]

    def run(self, strategy: Strategy, orders: np.ndarray | None = None) -> Searches:
        """Replay one search per row of `orders`; by default, all trials as they were drawn."""
        recording = self.recording
        trials = np.arange(recording.trials)[None] if orders is None else orders
        if strategy.patience is None:
            ended = kept = recording.tuned_rounds[trials]
        else:
            stops = sweep(self.histories, np.array([min(strategy.patience, recording.rounds)]))
            ended, kept = stops.trained[trials, 0], stops.kept[trials, 0]
            if strategy.halving:
                pruned = self._pruned_rounds(strategy.halving, stops.trained[:, 0], trials)
                ended, kept = np.where(pruned, pruned, ended), np.where(pruned, 0, kept)

        seconds = recording.train_seconds[trials, ended - 1].astype(float)
        if strategy.patience is not None:  # a tuned trial watches nothing while it trains
            seconds += recording.monitor_seconds[trials, ended - 1]
        loss = look_up(recording.validation_loss, trials, kept)
        return Searches(trials, ended, kept, seconds, np.where(np.isnan(loss), np.inf, loss))

    def _pruned_rounds(self, halving: Halving, ends: np.ndarray, orders: np.ndarray) -> np.ndarray:
        """The round at which each trial is pruned, or 0. A trial competes with its best so far."""
        rungs = halving.rungs(int(ends.max()))
        losses: list[list[float]] = [[] for _ in ends]
        for rung in rungs:
            (reaching,) = np.nonzero(ends >= rung)
            so_far = np.fmin.reduce(self.recording.validation_loss[reaching, :rung], axis=1)
            for trial, loss in zip(reaching.tolist(), so_far.tolist(), strict=True):
                losses[trial].append(loss)
        verdicts = [halving.prune(losses[trial] for trial in order) for order in orders.tolist()]
        rounds: np.ndarray = np.array([*rungs, 0])[verdicts]
        return rounds


def look_up(curves: np.ndarray, trials: np.ndarray, rounds: np.ndarray) -> np.ndarray:
    return np.where(rounds > 0, curves[trials, rounds - 1].astype(float), np.nan)
