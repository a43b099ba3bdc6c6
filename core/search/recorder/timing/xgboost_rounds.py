"""Per-round curves from XGBoost."""

import xgboost as xgb

from ...learners.learner import Sets
from ...learners.xgboost_learner import validation_score
from ...libraries import Parameters
from .clock import cpu_seconds
from .round_log import RoundLog


def log_rounds(parameters: Parameters, sets: Sets, log: RoundLog) -> None:
    started = cpu_seconds()
    # Cached sets are scored one new tree at a time, and only when asked.
    booster = xgb.Booster(parameters, list(sets))
    while not log.ended:
        booster.update(sets.train, len(log.validation))
        updated = cpu_seconds()
        validation = validation_score(booster, sets)
        watched = cpu_seconds()
        predictions = booster.predict(sets.test)
        log.add_round(validation, predictions, updated - started, watched - updated)
        started = cpu_seconds()
