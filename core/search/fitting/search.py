"""The search for real: the library's defaults, and beside them configurations drawn at random."""

import itertools
import math
import threading
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from functools import partial
from statistics import fmean
from time import monotonic

from ...errors import InputError, first_line
from ...stopping import PatienceCounter, Rule
from ..learners import Learner
from ..libraries import Parameters
from ..metrics import METRICS
from ..replay.strategies import ARTICLE_PATIENCE
from ..scouting import STAGES, Stage, Trial, scout
from ..spaces import Space, draw_trial, nearest
from .budget import Budget
from .threads import lazy_map

FEWEST_ROUNDS = 10  # of the defaults and of a refit, however short the time: fewer make no model
_LEAST_LEAD = 0.005
_FAILURES_TO_GIVE_UP = 10  # if no draw has trained by then


@dataclass(frozen=True)
class Settings:
    metric: str
    space: Space
    trials: int | None  # None: as many as the time allows
    patience: int | None  # None: scout
    max_rounds: int
    seed: int


def choose_winner(untuned: Trial, best: Trial | None) -> Trial:
    """The best of many trials is partly the luckiest, so a near tie goes to the defaults.

    >>> [choose_winner(Trial({}, 2.0, 1), Trial({}, loss, 1)).loss for loss in (1.98, 1.995)]
    [1.98, 2.0]
    """
    return best if best and best.loss < untuned.loss * (1 - _LEAST_LEAD) else untuned


class RunningSearch:
    def __init__(self, folds: list[Learner], settings: Settings, budget: Budget) -> None:
        """The first of `folds` is the split itself."""
        self.folds, self.learner, self.settings, self.budget = folds, folds[0], settings, budget
        self.leader: Trial | None = None
        self.trials = 0
        self.failures: list[str] = []
        self.untuned_ran_out_of_time = self.is_refitting = False
        self._a_draw_has_trained = False
        self._lock = threading.Lock()

    def run(self, pool: Executor) -> tuple[Trial, Trial]:
        """The defaults' trial, and the winner, which may be the same."""
        started = monotonic()
        self.learner.sets({})
        self.budget.binning_seconds = monotonic() - started

        first_candidate = pool.submit(self._train_defaults)
        best = self._search(pool)
        untuned = first_candidate.result()
        if not untuned.rounds:
            raise InputError(f"The library cannot train on this table: {self._first_failure()}")
        if best and not best.rounds and self.failures:
            raise InputError(f"Every trial failed. The first said: {self.failures[0]}", "space")
        return untuned, choose_winner(untuned, best)

    def _first_failure(self) -> str:
        return self.failures[0] if self.failures else "its validation loss is not a number."

    def _search(self, pool: Executor) -> Trial | None:
        run_each = partial(lazy_map, pool, self.budget.workers)
        if (patience := self.settings.patience) is None:
            return scout(self._train, self._draws(), self.budget.used, self._stages(), run_each)
        in_time = itertools.takewhile(lambda _: self.budget.used() < 1, self._draws())
        trials = run_each(lambda parameters: self._train(parameters, patience, 1), in_time)
        return min(trials, key=lambda trial: trial.loss, default=None)

    def _draws(self) -> Iterator[Parameters]:
        settings = self.settings
        for number in itertools.islice(itertools.count(), settings.trials):
            if len(self.failures) >= _FAILURES_TO_GIVE_UP and not self._a_draw_has_trained:
                return
            yield draw_trial(settings.space, settings.seed, number, settings.max_rounds)[0]

    def _stages(self) -> list[Stage]:
        """Scouting chooses the learning rates, but only from those that the space allows."""
        rates = self.settings.space.get("learning_rate")
        if rates is None:
            return list(STAGES)
        return [
            replace(stage, learning_rate=nearest(rates, stage.learning_rate)) for stage in STAGES
        ]

    def _train_defaults(self) -> Trial:
        return self._train(self.learner.defaults(), ARTICLE_PATIENCE, 1, is_untuned=True)

    def _train(
        self, parameters: Parameters, patience: int, until: float, is_untuned: bool = False
    ) -> Trial:
        budget, counter = self.budget, PatienceCounter(Rule(patience))
        started, seconds_to_best = monotonic(), 0.0
        try:
            for loss in self._losses(parameters):
                if counter.should_stop(loss) or budget.abandoned:
                    break
                seconds = (monotonic() - started) / len(self.folds)  # of one model
                if counter.best_check == counter.check:
                    seconds_to_best = seconds
                out_of_time = budget.used() >= until or not budget.could_refit(seconds)
                if is_untuned:
                    budget.untuned_seconds = seconds_to_best
                    self.untuned_ran_out_of_time = out_of_time
                if out_of_time and (counter.check >= FEWEST_ROUNDS or not is_untuned):
                    break
        except Exception as failure:  # the library refuses some draws
            self.failures.append(first_line(failure))
            return Trial(parameters, math.inf, 0)
        trial = Trial(parameters, counter.best_loss, counter.best_check)
        with self._lock:
            self.trials += 1
            self._a_draw_has_trained |= not is_untuned
            if self.leader is None or trial.loss < self.leader.loss:
                self.leader, budget.leader_seconds = trial, seconds_to_best
        return trial

    def _losses(self, parameters: Parameters) -> Iterator[float]:
        """Each round's validation loss, as a mean over the folds, which train in step."""
        as_loss, rounds = METRICS[self.settings.metric].as_loss, self.settings.max_rounds
        with ExitStack() as stack:
            curves = [
                stack.enter_context(closing(fold.validation_scores(parameters, rounds)))
                for fold in self.folds
            ]
            for scores in zip(*curves, strict=False):
                yield as_loss(fmean(scores))
