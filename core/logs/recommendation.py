"""A patience for the next run, from earlier ones.

Patience is insurance: it costs checks, and pays when a better check comes after a pause. Pauses
grow with the time that a curve takes to get near its best, and waiting them out is worth more
where its setbacks are deep. Both are steady from seed to seed, as the longest pause is not.
The constants were fitted to loss given up against checks trained; see tests/benchmarks/advice.py.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..stopping import History, value_at
from ..sweep import patience_grid, sweep

NEAR = 0.02  # of the best loss
WORTH_HAVING = 0.01  # of the best loss; a smaller gain changes no advice
COSTLY = 0.10  # no advice may give up this much on most of the runs that it was shown
RANGE = 1.5  # another seed's advice is nearly always within this factor


def excess(history: History) -> np.ndarray:
    """Each check's loss above the best, as a share of the best. Infinite where it is unusable.

    A score's loss is its distance from 1, or from 100 if it is in percent.
    """
    losses = history.rule.as_loss(history.values)
    if history.best is None:
        return np.full(history.checks, np.inf)
    best = float(history.values[history.best - 1])
    size = abs(best)
    if history.rule.maximize and 0 <= best <= 100:
        size = 1 - best if best <= 1 else 100 - best
    finite = losses[np.isfinite(losses)]
    with np.errstate(all="ignore"):
        # A best near 0 would make every wobble look huge.
        size = max(size, 0.01 * abs(finite[0] - finite.min()) if len(finite) else 0) or 1
        above = (losses - losses[history.best - 1]) / size
    above[: history.rule.warm_up] = np.inf
    return np.asarray(np.where(np.isnan(above), np.inf, above))


def patience_from(history: History, apart: int = 1) -> float:
    """`apart` is the rounds between two checks, for a booster that prints only some."""
    above = excess(history)[history.rule.warm_up :]
    if history.best is None:
        return 1
    near_best = int(np.argmax(above <= NEAR)) + 1
    around = above[near_best // 2 : 2 * near_best + 10].clip(max=1e6)
    setback = float(np.mean((around - np.minimum.accumulate(around)).clip(max=0.3)))
    return float(5 + 6 * (near_best * apart + 3) ** (2 / 3) * (setback + 0.0005) ** (1 / 3)) / apart


def patience_to_reach(history: History, check: int) -> int:
    """The least that lasts until the first improvement at or after this check."""
    reached = int(history.improvements.searchsorted(check)) + 1
    return int(history.pauses[:reached].max(initial=0)) + 1


def patience_to_come_within(history: History, share: float) -> int:
    """Of the best loss."""
    good = history.improvements[excess(history)[history.improvements - 1] <= share]
    return patience_to_reach(history, int(good[0])) if len(good) else 1


def recommend(histories: Sequence[History], limit: int | None = None, apart: int = 1) -> int:
    """The runs' geometric mean, so that the advice settles as runs are added.

    `limit` is the next run's checks, by default the longest run's. A patience of more than half of
    them would seldom save anything.

    >>> recommend([History([0.9, 0.6, 0.5, 0.55, 0.52, 0.6, 0.7])], limit=100)
    14
    """
    limit = limit or max(history.checks for history in histories)
    usual = np.exp(np.mean(np.log([patience_from(history, apart) for history in histories])))
    least = np.median([patience_to_come_within(history, COSTLY) for history in histories])
    return int(max(min(round(usual), max(limit // 2, 2), limit - 1), np.ceil(least), 1))


@dataclass(frozen=True)
class TradeOff:
    """Means over the runs, for each patience."""

    patiences: np.ndarray
    saved: np.ndarray  # the share of the checks
    given_up: np.ndarray  # against the best check


def trade_off(histories: Sequence[History], recommended: int, including: int) -> TradeOff:
    """What is given up is in the curve's own units."""
    largest = min(max(2 * recommended, 10), max(history.checks for history in histories))
    swept = sweep(histories, patience_grid(largest, including))
    saved = [
        1 - trained / history.checks
        for history, trained in zip(histories, swept.trained, strict=True)
    ]
    given_up = [
        np.abs(np.append(np.nan, history.values)[kept] - value_at(history.values, history.best))
        for history, kept in zip(histories, swept.kept, strict=True)
    ]
    return TradeOff(swept.patiences, np.mean(saved, axis=0), np.mean(given_up, axis=0))
