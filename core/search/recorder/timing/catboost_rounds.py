"""Per-round curves from CatBoost."""

from tempfile import TemporaryDirectory

import catboost
import numpy as np

from ...learners.catboost_learner import EachRound, from_margins
from ...learners.learner import Sets
from ...libraries import Parameters
from .clock import cpu_seconds
from .round_log import RoundLog


def log_rounds(parameters: Parameters, sets: Sets, log: RoundLog) -> None:
    # `eval_metrics` writes files whatever it is told, by default into the current folder.
    with TemporaryDirectory() as folder:
        _log_rounds(parameters | {"train_dir": folder}, sets, log)


def _log_rounds(parameters: Parameters, sets: Sets, log: RoundLog) -> None:
    model = catboost.CatBoost(parameters | {"iterations": log.most_rounds})
    # `fit` cannot be stepped, so CatBoost's own stopping ends it where the log will end.
    stopping = {
        "eval_set": sets.validation,
        "early_stopping_rounds": log.patience,
        "use_best_model": False,
    }
    readings = [cpu_seconds()]
    stopwatch = EachRound(lambda _: readings.append(cpu_seconds()))
    model.fit(sets.train, callbacks=[stopwatch], **(stopping if log.patience else {}))

    # Monitoring inside `fit` cannot be timed apart, so the same work is done and timed here.
    started = cpu_seconds()
    scores = model.eval_metrics(sets.validation, parameters["eval_metric"], thread_count=1)
    monitor = (cpu_seconds() - started) / model.tree_count_
    (validation,) = scores.values()
    train = np.maximum(np.diff(readings) - (monitor if log.patience else 0), 0)

    stages = model.staged_predict(sets.test, "RawFormulaVal", thread_count=1)
    for value, margins, seconds in zip(validation, stages, train, strict=True):
        log.add_round(value, from_margins(margins, model), seconds, monitor)
