"""What to do next on this table. Nothing here is chosen on a test score."""

import math
from dataclasses import dataclass

from ..libraries import Parameters
from ..replay import Replay, Scouting, Stopping
from ..replay.strategies import ARTICLE_PATIENCE, RECOMMENDED
from .means import TOLERANCE, mean_over_orders, usual_budget
from .patiences import enough_patience, means_by_patience

# With validation rows added to the training rows, the best round count grows by this power of the
# rows' growth. Measured by tests/benchmarks/refit.py.
REFIT_POWER = 1.0


@dataclass(frozen=True)
class Winner:
    trial: int  # its number, from 1
    parameters: Parameters
    rounds: int
    refit_rounds: int  # for training and validation rows together
    validation_loss: float
    test: dict[str, float]


@dataclass(frozen=True)
class Decision:
    recommended: str  # a key of `named_strategies`
    strategy: Scouting | Stopping
    patience: int  # that the winner was trained with
    enough_patience: int | None  # for a plain early-stopping search on this table
    winner: Winner | None  # of the recommended search on all trials; None if every one diverged


def recommended_search(replay: Replay) -> tuple[str, Scouting | Stopping]:
    """Scouting, unless plain early stopping does better on this table for the same CPU."""
    plain = Stopping(ARTICLE_PATIENCE)
    if replay.can_run(RECOMMENDED):
        budget = usual_budget(replay)
        scouted, stopped = (
            mean_over_orders(replay, own, None, budget) for own in (RECOMMENDED, plain)
        )
        if scouted.validation_loss <= stopped.validation_loss * (1 + TOLERANCE):
            return "scouted", RECOMMENDED
    return "early_stopping", plain


def refit_rounds(rounds: int, training_rows: int, validation_rows: int) -> int:
    """
    >>> refit_rounds(300, training_rows=600, validation_rows=200)
    400
    """
    growth = 1 + validation_rows / max(training_rows, 1)
    return round(rounds * math.pow(growth, REFIT_POWER))


def decide(replay: Replay) -> Decision:
    recording, (name, strategy) = replay.recording, recommended_search(replay)
    searches = replay.run(strategy)
    found, winner = searches.winners(), None
    leg, trial, rounds = int(found.leg[0]), int(found.trial[0]), int(found.round[0])
    if rounds:
        rate = searches.legs[leg].track.learning_rate
        winner = Winner(
            int(recording.numbers[trial]),
            recording.parameters[trial] | ({"learning_rate": rate} if rate else {}),
            rounds,
            refit_rounds(rounds, *recording.about.split_rows[:2]),
            float(found.validation_loss[0]),
            dict(zip(recording.about.test_metrics, found.test[:, 0].tolist(), strict=True)),
        )
    stopping = strategy.legs[leg].stopping if isinstance(strategy, Scouting) else strategy
    enough = enough_patience(means_by_patience(replay))
    return Decision(name, strategy, stopping.patience, enough, winner)
