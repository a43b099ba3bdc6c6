"""A player's stop, beside what the rules do on the same run."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from typing import Literal

import numpy as np

from ..network.findings import NOISY
from ..network.run import Run
from ..network.settings import Settings
from ..stopping import Rule, apply_rule, value_at

RIVAL_PATIENCES = (1, 5, 10)
PLAYER, END, HINDSIGHT = "player", "end", "hindsight"
type Contestant = str | int  # one of those three, or a patience
type Timing = Literal["too soon", "in time", "too long"]


def round_settings(seed: int) -> Settings:
    return Settings(seed, NOISY)


@dataclass(frozen=True)
class Standing:
    epochs: float  # trained
    kept: float
    accuracy: float  # on the test set

    def beats(self, other: Standing) -> bool:
        """A higher accuracy as it is shown, or the same for fewer epochs."""
        return (round(self.accuracy, 3), -self.epochs) > (round(other.accuracy, 3), -other.epochs)


def _standing(run: Run, rule: Rule, epochs: int) -> Standing:
    outcome = apply_rule(rule, run.validation.loss[:epochs])
    return Standing(outcome.trained, outcome.kept or 0, value_at(run.test.accuracy, outcome.kept))


def stopped_by_hand(run: Run, epoch: int) -> Standing:
    """Like any rule, a player keeps the best weights that they saw."""
    return _standing(run, Rule(patience=run.epochs_done), epoch)


def mean_standing(standings: Sequence[Standing]) -> Standing:
    return Standing(*np.mean([astuple(standing) for standing in standings], axis=0).tolist())


def standings(run: Run, stops: Sequence[int]) -> dict[Contestant, Standing]:
    """`stops` are one player's epoch, or a whole room's, which count as their mean."""
    end, table = run.epochs_done, dict[Contestant, Standing]()
    if stops:
        table[PLAYER] = mean_standing([stopped_by_hand(run, epoch) for epoch in stops])
    table |= {patience: _standing(run, Rule(patience), end) for patience in RIVAL_PATIENCES}
    table[END] = _standing(run, Rule(end, keep_best=False), end)
    table[HINDSIGHT] = stopped_by_hand(run, best_epoch(run))
    return table


def best_epoch(run: Run) -> int:
    return run.history(Rule()).best or 1


def timing(stop: int, best: int) -> Timing:
    """Too long is longer than the most patient rival would wait after the best epoch."""
    if stop < best:
        return "too soon"
    return "too long" if stop - best > max(RIVAL_PATIENCES) else "in time"


@dataclass(frozen=True)
class Tally:
    won: int  # rounds in which the player beat this contestant
    lost: int


def tally(rounds: Sequence[dict[Contestant, Standing]]) -> dict[Contestant, Tally]:
    return {
        who: Tally(
            won=sum(played[PLAYER].beats(played[who]) for played in rounds),
            lost=sum(played[who].beats(played[PLAYER]) for played in rounds),
        )
        for who in rounds[0]
    }
