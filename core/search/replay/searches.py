"""One strategy on many orders of the recorded trials, for any amount of CPU."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..recording import Recording
from ..recording.format import UNTUNED_PATIENCE
from ..scouting import Stage
from ..spaces import FEWEST_TUNED_ROUNDS
from .stages import CurveIndex, StageResult, run_to_fixed_rounds, run_with_stopping
from .strategies import Scouting, Stopping, Strategy, Tuning, Untuned


@dataclass(frozen=True)
class Winners:
    """One value per search. Its model is chosen on validation loss alone."""

    stage: np.ndarray
    trial: np.ndarray
    round: np.ndarray  # the kept one; 0 if the search found no model, whose scores are then NaN
    validation_loss: np.ndarray
    test: dict[str, np.ndarray]  # by metric


@dataclass(frozen=True)
class Searches:
    """One strategy, run on each of several orders of the trials."""

    stage_results: list[StageResult]  # several for scouting

    @property
    def seconds(self) -> np.ndarray:
        return np.asarray(sum(stage.seconds.sum(axis=1) for stage in self.stage_results))

    @property
    def trials_begun(self) -> np.ndarray:
        """A later stage has more only where the first had no time."""
        by_stage = [(stage.ended > 0).sum(axis=1) for stage in self.stage_results]
        return np.asarray(np.max(by_stage, axis=0))

    @property
    def out_of_trials(self) -> bool:
        """Most of these searches had time left when their recorded trials were used up."""
        return bool(np.mean(self.stage_results[-1].cut_short) < 0.5)

    @cached_property
    def winners(self) -> Winners:
        searches = np.arange(len(self.stage_results[0].trials))
        trials, rounds, losses, test_scores = [], [], [], []
        for stage in self.stage_results:
            best = searches, stage.validation_loss.argmin(axis=1)
            trials.append(stage.trials[best])
            losses.append(stage.validation_loss[best])
            rounds.append(np.where(losses[-1] < np.inf, stage.kept[best], 0))
            test_scores.append(stage.index.curves.test_at(trials[-1], rounds[-1]))
        best_stage = np.argmin(losses, axis=0)

        def of_best_stage(by_stage: list[np.ndarray]) -> np.ndarray:
            return np.asarray(np.array(by_stage)[best_stage, searches])

        kept = of_best_stage(rounds)
        loss = np.where(kept, of_best_stage(losses), np.nan)
        test = {
            metric: of_best_stage([scores[metric] for scores in test_scores])
            for metric in test_scores[0]
        }
        return Winners(best_stage, of_best_stage(trials), kept, loss, test)


class Replay:
    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self.drawn = CurveIndex(recording.drawn)
        self._untuned = recording.untuned and CurveIndex(recording.untuned)
        self._ladder: dict[float, CurveIndex] = {}

    def can_run(self, strategy: Strategy) -> bool:
        if isinstance(strategy, Untuned):
            return self._untuned is not None
        if not isinstance(strategy, Scouting):
            return True
        recorded = {rate: curves.patience or 0 for rate, curves in self.recording.ladder.items()}
        return all(
            stage.patience <= recorded.get(stage.learning_rate, 0) for stage in strategy.stages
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
        first_stage = self._first_stage(strategy, orders)
        for budget in budgets:
            allowance = None if budget is None else np.full(len(orders), float(budget))
            if isinstance(strategy, Scouting):
                yield Searches(self._scout(strategy, first_stage, allowance))
            else:
                yield Searches([first_stage if allowance is None else first_stage.until(allowance)])

    def tuned_rounds(self, most_trees: int | None) -> np.ndarray:
        """Each trial's recorded draw, at the same place in a range that ends at `most_trees`."""
        recorded = self.recording.rounds
        most = min(most_trees or recorded, recorded)
        if most == recorded:
            return self.recording.tuned_rounds
        low, recorded_low = min(FEWEST_TUNED_ROUNDS, most), min(FEWEST_TUNED_ROUNDS, recorded)
        place = (self.recording.tuned_rounds - recorded_low) / max(recorded - recorded_low, 1)
        return np.asarray(np.rint(low + place * (most - low)).clip(1), int)

    def _run_stage(self, stage: Stage, orders: np.ndarray) -> StageResult:
        rate = stage.learning_rate
        if rate not in self._ladder:
            self._ladder[rate] = CurveIndex(self.recording.ladder[rate], rate)
        return run_with_stopping(self._ladder[rate], Stopping(stage.patience), orders)

    def _first_stage(self, strategy: Strategy, orders: np.ndarray) -> StageResult:
        match strategy:
            case Tuning(most_trees):
                return run_to_fixed_rounds(self.drawn, self.tuned_rounds(most_trees), orders)
            case Stopping():
                return run_with_stopping(self.drawn, strategy, orders)
            case Scouting():
                return self._run_stage(strategy.stages[0], orders)
            case Untuned():
                assert self._untuned
                its_one_curve = np.zeros_like(orders[:, :1])
                return run_with_stopping(self._untuned, Stopping(UNTUNED_PATIENCE), its_one_curve)

    def _scout(
        self, scouting: Scouting, scouts: StageResult, budget: np.ndarray | None
    ) -> list[StageResult]:
        first, *later = scouting.stages
        if budget is None:  # as much as it takes to scout every trial
            budget = scouts.seconds.sum(axis=1) / first.until
        results = [scouts.until(budget * first.until)]
        for stage in later:
            best_first = results[-1].validation_loss.argsort(axis=1, kind="stable")
            orders = np.take_along_axis(results[-1].trials, best_first, axis=1)
            uncut = self._run_stage(stage, orders)
            results.append(uncut.until(budget * stage.until - Searches(results).seconds))
        return results
