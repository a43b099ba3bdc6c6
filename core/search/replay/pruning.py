"""Asynchronous successive halving: end a trial that trails the earlier ones at a checkpoint."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from heapq import heappop, heappush, heappushpop


@dataclass(frozen=True)
class Halving:
    first_rung: int  # the round of the first comparison
    factor: int  # one trial in this many goes on, and each rung is this many times later

    def rungs(self, rounds: int) -> list[int]:
        """The rounds at which trials are compared.

        >>> Halving(first_rung=20, factor=3).rungs(rounds=500)
        [20, 60, 180]
        """
        rungs, rung = [], self.first_rung
        while rung <= rounds:
            rungs.append(rung)
            rung *= self.factor
        return rungs

    def prune(self, trials: Iterable[Sequence[float]]) -> list[tuple[int, float]]:
        """Given each trial's loss at the rungs it would reach: the rung that ends it, or -1, and
        the loss that it had to match there.

        >>> Halving(20, 2).prune([[0.5, 0.4], [0.6, 0.1], [0.4, 0.45]])
        [(-1, nan), (0, 0.5), (1, 0.4)]
        """
        rungs: list[_Rung] = []

        def verdict(losses: Sequence[float]) -> tuple[int, float]:
            for rung, loss in enumerate(losses):
                if rung == len(rungs):
                    rungs.append(_Rung(self.factor))
                cut_off = math.inf if math.isnan(loss) else rungs[rung].enter(loss)
                if not loss <= cut_off:
                    return rung, cut_off
            return -1, math.nan

        return [verdict(losses) for losses in trials]


class _Rung:
    """The losses seen at one rung. Two heaps keep the best share apart, without ever sorting."""

    def __init__(self, factor: int) -> None:
        self._factor = factor
        self._leaders: list[float] = []  # negated, so that the worst of them is on top
        self._others: list[float] = []

    def enter(self, loss: float) -> float:
        """Returns the worst loss that now goes on."""
        leaders, others = self._leaders, self._others
        heappush(others, -heappushpop(leaders, -loss))
        if not leaders or (len(leaders) + 1) * self._factor <= len(leaders) + len(others):
            heappush(leaders, -heappop(others))
        return -leaders[0]
