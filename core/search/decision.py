"""What a race says to do on its table: which search, and which model.

Nothing here is chosen on a test score.
"""

from dataclasses import dataclass

import numpy as np

from .compare import first_of_the_best, trial_orders
from .libraries import Parameters
from .race import Race
from .refitting import refit_rounds
from .replay import Replay, Scouting, Stopping, Untuned
from .replay.endings import endings

# Among equal losses: the untuned model costs least, and scouting does best on the shipped tables.
PREFERENCE = ["untuned", "scouted", "early_stopping", "pruned", "tuned"]


@dataclass(frozen=True)
class Winner:
    trial: int | None  # its number, from 1; None for the untuned defaults
    parameters: Parameters
    rounds: int  # that are kept
    rounds_trained: int
    is_cut_short: bool  # the budget ended its training
    refit_rounds: int  # for training and validation rows together
    validation_loss: float
    test: dict[str, float]


@dataclass(frozen=True)
class Decision:
    recommended: str | None  # a strategy of the race; None if none found a model
    to_run: Scouting | Stopping  # on another table; `fit` tries the untuned defaults beside it
    order: np.ndarray  # of the trials, in the one search that stands for the race's many
    winner: Winner | None  # of that search
    patience: int | None  # that the winner was trained with


def decide(replay: Replay, race: Race) -> Decision:
    recommended = _best_of(race, PREFERENCE)
    to_run = race.strategies[_best_of(race, ["scouted", "early_stopping"]) or "early_stopping"]
    assert isinstance(to_run, Scouting | Stopping)
    if recommended is None:
        return Decision(None, to_run, np.arange(race.trials), None, None)
    order = _typical_order(replay, race, recommended)
    return Decision(recommended, to_run, order, *_winner(replay, race, recommended, order))


def _best_of(race: Race, preference: list[str]) -> str | None:
    return first_of_the_best({name: race.means[name] for name in preference if name in race.means})


def _typical_order(replay: Replay, race: Race, name: str) -> np.ndarray:
    """The order whose validation loss is nearest the mean. On a tie, it is the order drawn."""
    orders = np.vstack([np.arange(race.trials), trial_orders(replay, race.trials)])
    losses = replay.run(race.strategies[name], orders, race.budget).winners.validation_loss
    return np.asarray(orders[np.nanargmin(np.abs(losses - race.means[name].validation_loss))])


def _winner(replay: Replay, race: Race, name: str, order: np.ndarray) -> tuple[Winner, int | None]:
    recording, strategy = replay.recording, race.strategies[name]
    search = replay.run(strategy, order[None], race.budget)  # so each array holds one value
    best, rows = search.winners, recording.about.split_rows
    stage, trial = best.stage.item(), best.trial.item()
    ending = endings(replay, strategy, trial, order, race.budget)[stage]
    if isinstance(strategy, Untuned):
        number, parameters = None, recording.untuned_parameters
    else:
        number, rate = int(recording.numbers[trial]), ending.learning_rate
        parameters = recording.parameters[trial] | ({"learning_rate": rate} if rate else {})
    winner = Winner(
        number,
        parameters,
        ending.kept,
        ending.ended,
        ending.reason == "budget",
        refit_rounds(ending.kept, rows.train, rows.train + rows.validation),
        best.validation_loss.item(),
        {metric: score.item() for metric, score in best.test.items()},
    )
    return winner, search.stage_results[stage].patience
