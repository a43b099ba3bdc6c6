"""What a recording says to do on its table: which search, which patience and which model.

Nothing here is chosen on a test score.
"""

from dataclasses import dataclass

import numpy as np

from .compare import (
    TOLERANCE,
    Difference,
    Means,
    Verdict,
    article_comparison,
    budget_curve,
    judge,
    mean_over_orders,
    means_of,
    times_sooner,
    trial_orders,
    usual_budget,
)
from .libraries import Parameters
from .refitting import refit_rounds
from .replay import Replay, Scouting, Stopping
from .replay.strategies import ARTICLE_PATIENCE, RECOMMENDED

OTHER_CAP = 1000  # trees, against the article's 4,000
_ROUND_PATIENCES = [1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 300, 500, 1000, 2000]


def means_by_patience(
    replay: Replay, trials: int | None = None, budget: float | None = None, including: int = 1
) -> dict[int, Means]:
    """Early stopping alone, from patience 1 to no stopping at all."""
    rounds, orders = replay.recording.rounds, trial_orders(replay, trials)
    patiences = {min(patience, rounds) for patience in [*_ROUND_PATIENCES, including, rounds]}
    return {
        patience: means_of(replay.run(Stopping(patience), orders, budget))
        for patience in sorted(patiences)
    }


def enough_patience(by_patience: dict[int, Means]) -> int | None:
    """The least whose validation loss equals the best that any patience finds."""
    losses = _usable_losses(by_patience)
    level = min(losses.values(), default=np.inf) * (1 + TOLERANCE)
    return next((patience for patience, loss in losses.items() if loss <= level), None)


def best_patience(by_patience: dict[int, Means]) -> int | None:
    losses = _usable_losses(by_patience)
    return min(losses, key=lambda patience: losses[patience], default=None)


def _usable_losses(by_patience: dict[int, Means]) -> dict[int, float]:
    losses = {patience: means.validation_loss for patience, means in by_patience.items()}
    return {patience: loss for patience, loss in losses.items() if np.isfinite(loss)}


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
        scouted = mean_over_orders(replay, RECOMMENDED, budget=budget)
        stopped = mean_over_orders(replay, plain, budget=budget)
        if scouted.validation_loss <= stopped.validation_loss * (1 + TOLERANCE):
            return "scouted", RECOMMENDED
    return "early_stopping", plain


def decide(replay: Replay) -> Decision:
    recording, (name, strategy) = replay.recording, recommended_search(replay)
    searches = replay.run(strategy)  # a single search, so each of its arrays holds one value
    best, winner = searches.winners, None
    stage, trial, rounds = best.stage.item(), best.trial.item(), best.round.item()
    if rounds:
        rate = searches.stage_results[stage].index.learning_rate
        rows = recording.about.split_rows
        winner = Winner(
            int(recording.numbers[trial]),
            recording.parameters[trial] | ({"learning_rate": rate} if rate else {}),
            rounds,
            refit_rounds(rounds, rows.train, rows.train + rows.validation),
            best.validation_loss.item(),
            {metric: score.item() for metric, score in best.test.items()},
        )
    stopping = strategy.stages[stage] if isinstance(strategy, Scouting) else strategy
    enough = enough_patience(means_by_patience(replay))
    return Decision(name, strategy, stopping.patience, enough, winner)


@dataclass(frozen=True)
class Findings:
    """One recording's answers to the questions that the article leaves open."""

    claim: Difference
    claim_at_other_cap: Difference
    enough_patience: int
    scouting_sooner: float  # than patience 100, to its validation loss at the usual budget
    scouting_on_test: Verdict  # against patience 100, at that budget


def findings(replay: Replay) -> Findings:
    recording, budget, metric = (
        replay.recording,
        usual_budget(replay),
        replay.recording.about.metric,
    )
    scouted = mean_over_orders(replay, RECOMMENDED, budget=budget)
    stopped = mean_over_orders(replay, Stopping(), budget=budget)
    curves = budget_curve(replay, RECOMMENDED), budget_curve(replay, Stopping())
    return Findings(
        article_comparison(replay, ARTICLE_PATIENCE),
        article_comparison(replay, ARTICLE_PATIENCE, OTHER_CAP),
        enough_patience(means_by_patience(replay)) or recording.rounds,
        times_sooner(*curves, stopped.validation_loss),
        judge(scouted.test[metric] - stopped.test[metric], metric, recording.test_errors[metric]),
    )
