"""Each library's rounds, with their test scores, and with training and monitoring timed apart."""

import importlib

from ...learners import Learner
from ...libraries import Parameters
from .round_log import RoundLog


def log_rounds(learner: Learner, parameters: Parameters, log: RoundLog) -> None:
    """Add each round to the log, until it is full or out of patience."""
    module = importlib.import_module(f".{learner.library}_rounds", __name__)
    module.log_rounds(learner.fixed | parameters, learner.sets(parameters), log)
