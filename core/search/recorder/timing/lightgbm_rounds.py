"""Per-round curves from LightGBM."""

import lightgbm as lgb
import numpy as np

from ...learners.learner import Sets
from ...learners.lightgbm_learner import validation_score
from ...libraries import Parameters
from .clock import cpu_seconds
from .round_log import RoundLog


def log_rounds(parameters: Parameters, sets: Sets, log: RoundLog) -> None:
    started = cpu_seconds()
    booster = lgb.Booster(parameters, sets.train)
    set_up = cpu_seconds() - started
    booster.add_valid(sets.validation, "validation").add_valid(sets.test, "test")

    trees = 0
    while not log.ended:
        started = cpu_seconds()
        booster.update()
        updated = cpu_seconds()
        validation = validation_score(booster, sets)
        watched = cpu_seconds()
        predictions = _test_predictions(booster, sets) if booster.num_trees() > trees else None
        trees = booster.num_trees()
        log.add_round(validation, predictions, updated - started, watched - updated)

    _take_scoring_out_of_training(booster, sets, log)
    log.train_seconds[0] += set_up


def _test_predictions(booster: lgb.Booster, sets: Sets) -> np.ndarray:
    """A custom metric is handed LightGBM's running scores; `predict` would redo every tree."""
    handed = []

    def keep(predictions: np.ndarray, _: lgb.Dataset) -> tuple[str, float, bool]:
        handed.append(predictions)
        return "", 0.0, False

    booster.eval(sets.test, "test", keep)
    return handed[0]


def _take_scoring_out_of_training(booster: lgb.Booster, sets: Sets, log: RoundLog) -> None:
    """`update()` also runs each new tree over both attached sets.

    Attaching a set to the finished model repeats exactly that work, so it can be timed. The
    validation set's part becomes monitoring, and nobody pays for the test set's.
    """
    started = cpu_seconds()
    booster.add_valid(sets.validation, "again")
    scoring = cpu_seconds() - started
    growing = np.where(log.adds_tree, log.train_seconds, 0)
    validation = scoring * growing / (growing.sum() or 1)
    test = validation * sets.test.num_data() / sets.validation.num_data()
    log.monitor_seconds = (log.monitor_seconds + validation).tolist()
    log.train_seconds = np.maximum(log.train_seconds - validation - test, 0).tolist()
