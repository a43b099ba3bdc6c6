"""A player's stop, beside what the rules do on the same run. All of it follows from the score."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from ..network.settings import MOST_PATIENCE
from ..stopping import History, early_stop
from .rounds import Round

RIVAL_PATIENCES = (1, 5, 10)
FIXED_STOP = 60  # about the best one over many rounds; see docs/results.md
CLOSE_ENOUGH = 1.0  # points: what the most patient rival pays for its wait
PLAYER, FIXED, END, HINDSIGHT = "player", "fixed", "end", "hindsight"
type Contestant = str | int  # one of those four, or a patience
type Timing = Literal["too soon", "in time", "too long"]


@dataclass(frozen=True)
class Standing:
    stop: float
    kept: float
    points: float  # to a tenth, as they are shown, so that what looks like a draw is one


def standing(dealt: Round, stop: int) -> Standing:
    return Standing(stop, dealt.kept(stop), round(dealt.score(stop), 1))


def _mean(standings: Sequence[Standing]) -> Standing:
    stop, kept, points = np.mean([astuple(one) for one in standings], axis=0).tolist()
    return Standing(stop, kept, round(points, 1))


@dataclass(frozen=True, eq=False)
class Result:
    """A round that has been played."""

    dealt: Round
    stops: Sequence[int]  # one player's, or a whole room's, which count as their mean

    @cached_property
    def best_stop(self) -> int:
        """What hindsight would choose. It may come before the lowest loss, if that comes late."""
        return max(range(1, len(self.dealt.curve) + 1), key=self.dealt.score)

    @cached_property
    def rules(self) -> dict[Contestant, Standing]:
        curve = self.dealt.curve
        stops: dict[Contestant, int] = {
            patience: early_stop(curve, patience).trained for patience in RIVAL_PATIENCES
        }
        stops |= {FIXED: min(FIXED_STOP, len(curve)), END: len(curve)}
        return {rule: standing(self.dealt, stop) for rule, stop in stops.items()}

    @cached_property
    def standings(self) -> dict[Contestant, Standing]:
        players = [standing(self.dealt, stop) for stop in self.stops]
        table: dict[Contestant, Standing] = {PLAYER: _mean(players)} if players else {}
        return table | self.rules | {HINDSIGHT: standing(self.dealt, self.best_stop)}

    def timing(self, stop: int) -> Timing:
        """A stop is in time if it scores close to hindsight, or as much as every rule."""
        best_rule = max(rule.points for rule in self.rules.values())
        close = round(self.standings[HINDSIGHT].points - CLOSE_ENOUGH, 1)
        if standing(self.dealt, stop).points >= min(best_rule, close):
            return "in time"
        return "too soon" if stop < self.best_stop else "too long"

    @cached_property
    def timings(self) -> list[Timing]:
        return [self.timing(stop) for stop in self.stops]


@dataclass(frozen=True)
class Tally:
    """A contestant's total, and the rounds that the player won, drew and lost against it."""

    points: float
    won: int
    drawn: int
    lost: int


def tally(results: Sequence[Result]) -> dict[Contestant, Tally]:
    """Rounds that nobody answered do not count."""
    tables = [result.standings for result in results if result.stops]

    def against(rival: Contestant) -> Tally:
        leads = [np.sign(table[PLAYER].points - table[rival].points) for table in tables]
        total = round(sum(table[rival].points for table in tables), 1)
        return Tally(total, leads.count(1), leads.count(0), leads.count(-1))

    return {rival: against(rival) for rival in tables[0]} if tables else {}


def closest_patience(results: Sequence[Result]) -> tuple[int, float]:
    """The patience whose stops lie closest to a player's, and their mean distance in checks."""
    patiences = np.arange(1, MOST_PATIENCE + 1)
    by_round = [
        abs(History(result.dealt.curve).ends(patiences)[1] - result.stops[0]) for result in results
    ]
    distances = np.mean(by_round, axis=0)
    return int(patiences[distances.argmin()]), float(distances.min())
