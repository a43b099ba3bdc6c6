"""Asynchronous successive halving: end a trial that trails the earlier ones at a checkpoint."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass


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

    def prune(self, trials: Iterable[Sequence[float]]) -> list[int]:
        """Given each trial's loss at the rungs it would reach, the rung that ends it, or -1.

        >>> Halving(20, 2).prune([[0.5, 0.4], [0.6, 0.1], [0.4, 0.45]])
        [-1, 0, 1]
        """
        rankings: dict[int, list[float]] = {}

        def pruned_at(losses: Sequence[float]) -> int:
            for rung, loss in enumerate(losses):
                if math.isnan(loss):
                    return rung
                ranking = rankings.setdefault(rung, [])
                ahead = bisect_left(ranking, loss)
                ranking.insert(ahead, loss)
                if ahead and ahead >= len(ranking) // self.factor:
                    return rung
            return -1

        return [pruned_at(losses) for losses in trials]
