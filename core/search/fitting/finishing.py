"""After the search: score the winner beside the defaults, and refit it on every row."""

from concurrent.futures import Executor
from dataclasses import dataclass
from time import monotonic
from typing import Any

import numpy as np

from ..refitting import refit_rounds
from ..scouting import Trial
from .model import Model
from .search import FEWEST_ROUNDS, RunningSearch
from .summary import Summary, score_on_test


@dataclass(frozen=True)
class _Refit:
    booster: Any
    rounds: int
    cut_short: bool


def finish(search: RunningSearch, untuned: Trial, winner: Trial, pool: Executor) -> Model:
    """The test rows choose nothing. The saved model learns from them, but is never scored."""
    learner, dataset, budget = search.learner, search.learner.dataset, search.budget
    search.is_refitting, deadline = True, budget.refit_deadline()

    def tested(trial: Trial) -> tuple[np.ndarray, bool]:
        refit = _refit(search, trial, dataset.test_start, deadline)
        predictions = learner.predict(refit.booster, dataset.test.features, learner.threads)
        return predictions, refit.cut_short

    # The longest refit goes first.
    saving = pool.submit(_refit, search, winner, len(dataset.rows), deadline)
    rivals = [winner] if winner is untuned else [winner, untuned]
    predictions, cut_short = zip(*pool.map(tested, rivals), strict=True)
    saved, metric = saving.result(), search.settings.metric
    summary = Summary(
        library=learner.library,
        task=dataset.task,
        metric=metric,
        table=dataset.description,
        parameters=winner.parameters,
        rounds=saved.rounds,
        best_round=winner.rounds,
        validation_loss=winner.loss,
        untuned_validation_loss=untuned.loss,
        kept_defaults=winner is untuned,
        **score_on_test(dataset, metric, predictions[0], predictions[-1]),
        folds=len(search.folds),
        trials=search.trials,
        failures=len(search.failures),
        first_failure=next(iter(search.failures), None),
        interrupted=budget.interrupted,
        untuned_cut_short=search.untuned_ran_out_of_time,
        refit_cut_short=saved.cut_short or any(cut_short),
        seconds_asked=float(budget.seconds),
        reading_seconds=budget.reading_seconds,
        seconds=budget.elapsed(),
    )
    return Model(saved.booster, dataset.columns, dataset.decimal_comma, dataset.classes, summary)


def _refit(search: RunningSearch, trial: Trial, rows: int, deadline: float) -> _Refit:
    """On so many of the dataset's first rows."""
    dataset, budget = search.learner.dataset, search.budget
    planned = min(refit_rounds(trial.rounds, len(dataset.train), rows), search.settings.max_rounds)
    done = 0

    def should_stop() -> bool:
        nonlocal done
        done += 1
        return budget.abandoned or (monotonic() > deadline and done >= FEWEST_ROUNDS)

    booster = search.learner.refit(trial.parameters, planned, dataset.rows[:rows], should_stop)
    return _Refit(booster, done, done < planned)
