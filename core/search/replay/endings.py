"""One trial of one search: where it ended, and why."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from .searches import Replay
from .strategies import Strategy, Tuning

type Reason = Literal["drawn", "patience", "ran out", "pruned", "budget", "not begun"]


@dataclass(frozen=True)
class Ending:
    reason: Reason
    ended: int
    kept: int  # 0 if it hands in no model
    loss: float  # its best validation loss by then, or the last one's if it watched nothing
    cut_off: float  # what a pruned trial had to match
    learning_rate: float | None  # None: as drawn


def endings(
    replay: Replay, strategy: Strategy, trial: int, order: np.ndarray, budget: float | None
) -> list[Ending]:
    """One for each stage of the search, which takes its trials in this order."""
    found = []
    for result in replay.run(strategy, order[None], budget).stage_results:
        place, index = (0, result.trials[0].tolist().index(trial)), result.index
        ended, kept = int(result.ended[place]), int(result.kept[place])
        best = int(index.best_by(np.array(trial), np.array(ended)))
        cut_off = np.nan if result.cut_offs is None else float(result.cut_offs[place])
        reason: Reason
        if not ended:
            reason = "not begun"
        elif isinstance(strategy, Tuning):
            drawn = replay.tuned_rounds(strategy.most_trees)[trial]
            reason = "drawn" if ended == drawn else "budget"
        elif not kept and not np.isnan(cut_off):
            reason = "pruned"
        elif ended - best == result.patience:
            reason = "patience"
        else:
            reason = "ran out" if ended == index.curves.lengths[trial] else "budget"
        loss = float(index.loss(np.array(trial), np.array(kept or best)))
        found.append(Ending(reason, ended, kept, loss, cut_off, index.learning_rate))
    return found


def winning_trial(
    replay: Replay, strategy: Strategy, order: np.ndarray, budget: float | None
) -> int | None:
    """None if the search finds no model."""
    winners = replay.run(strategy, order[None], budget).winners
    return int(winners.trial[0]) if winners.round[0] else None
