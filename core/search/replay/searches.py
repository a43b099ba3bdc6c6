"""One strategy on many orders of the recorded trials, for any amount of CPU."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from ..recording import Recording
from ..spaces import FEWEST_TUNED_ROUNDS
from .stints import Stint, Track, fixed_length_stint, stopped_stint
from .strategies import Scouting, Stopping, Strategy, Tuning


@dataclass(frozen=True)
class Winners:
    """One value per search. Its model is chosen on validation loss alone."""

    leg: np.ndarray
    trial: np.ndarray
    round: np.ndarray  # 0 if the search found no model; its scores are then NaN
    validation_loss: np.ndarray
    test: np.ndarray  # (test metrics, searches)


@dataclass(frozen=True)
class Searches:
    legs: list[Stint]  # several for scouting

    @property
    def seconds(self) -> np.ndarray:
        return np.asarray(sum(leg.seconds.sum(axis=1) for leg in self.legs))

    @property
    def trials_begun(self) -> np.ndarray:
        return np.asarray((self.legs[0].ended > 0).sum(axis=1))

    @property
    def out_of_trials(self) -> bool:
        """Most of these searches had time left when their recorded trials were used up."""
        return bool(np.mean(self.legs[-1].cut_short) < 0.5)

    def winners(self) -> Winners:
        each = np.arange(len(self.legs[0].trials))
        found = []
        for leg in self.legs:
            best, traces = (each, leg.validation_loss.argmin(axis=1)), leg.track.traces
            trial, loss = leg.trials[best], leg.validation_loss[best]
            kept = np.where(loss < np.inf, leg.kept[best], 0)
            found.append((trial, kept, loss, traces.at(traces.test, trial, kept).T))
        trial, kept, loss, test = (np.array(own) for own in zip(*found, strict=True))
        chosen = loss.argmin(axis=0), each
        lowest = np.where(kept[chosen], loss[chosen], np.nan)
        return Winners(chosen[0], trial[chosen], kept[chosen], lowest, test[chosen].T)


class Replay:
    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self.drawn = Track(recording.drawn)
        self._ladder: dict[float, Track] = {}

    def can_run(self, strategy: Strategy) -> bool:
        if not isinstance(strategy, Scouting):
            return True
        recorded = {rate: own.patience or 0 for rate, own in self.recording.ladder.items()}
        return all(
            leg.stopping.patience <= recorded.get(leg.learning_rate, 0) for leg in strategy.legs
        )

    def run(
        self, strategy: Strategy, orders: np.ndarray | None = None, budget: float | None = None
    ) -> Searches:
        """One search per row of `orders`; by default, all trials as they were drawn.

        A search ends when its `budget` of CPU seconds is spent, or when its trials run out.
        """
        return next(self.run_budgets(strategy, orders, [budget]))

    def run_budgets(
        self, strategy: Strategy, orders: np.ndarray | None, budgets: Iterable[float | None]
    ) -> Iterator[Searches]:
        orders = np.arange(self.recording.trials)[None] if orders is None else orders
        opening = self._opening(strategy, orders)
        for budget in budgets:
            allowance = None if budget is None else np.full(len(orders), float(budget))
            if isinstance(strategy, Scouting):
                yield Searches(self._scout(strategy, opening, allowance))
            else:
                yield Searches([opening if allowance is None else opening.until(allowance)])

    def tuned_rounds(self, most_trees: int | None) -> np.ndarray:
        """Each trial's recorded draw, at the same place in a range that ends at `most_trees`."""
        recorded = self.recording.rounds
        most = min(most_trees or recorded, recorded)
        if most == recorded:
            return self.recording.tuned_rounds
        low, recorded_low = min(FEWEST_TUNED_ROUNDS, most), min(FEWEST_TUNED_ROUNDS, recorded)
        place = (self.recording.tuned_rounds - recorded_low) / max(recorded - recorded_low, 1)
        return np.asarray(np.rint(low + place * (most - low)).clip(1), int)

    def _track(self, learning_rate: float) -> Track:
        if learning_rate not in self._ladder:
            self._ladder[learning_rate] = Track(self.recording.ladder[learning_rate], learning_rate)
        return self._ladder[learning_rate]

    def _opening(self, strategy: Strategy, orders: np.ndarray) -> Stint:
        match strategy:
            case Tuning(most_trees):
                return fixed_length_stint(self.drawn, self.tuned_rounds(most_trees), orders)
            case Stopping():
                return stopped_stint(self.drawn, strategy, orders)
            case Scouting(legs):
                return stopped_stint(self._track(legs[0].learning_rate), legs[0].stopping, orders)

    def _scout(self, scouting: Scouting, scouts: Stint, budget: np.ndarray | None) -> list[Stint]:
        first, *later = scouting.legs
        if budget is None:  # as much as it takes to scout every trial
            budget = scouts.seconds.sum(axis=1) / first.until
        legs = [scouts.until(budget * first.until)]
        for leg in later:
            best_first = legs[-1].validation_loss.argsort(axis=1, kind="stable")
            orders = np.take_along_axis(legs[-1].trials, best_first, axis=1)
            stint = stopped_stint(self._track(leg.learning_rate), leg.stopping, orders)
            legs.append(stint.until(budget * leg.until - Searches(legs).seconds))
        return legs
