"""One trial of one search, run in the order drawn: where it ended, and why."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from .searches import Replay
from .strategies import Scouting, Stopping, Strategy, Tuning

Reason = Literal["drawn", "patience", "ran out", "pruned", "budget", "not begun"]


@dataclass(frozen=True)
class Ending:
    reason: Reason
    ended: int
    kept: int  # 0 if it hands in no model
    loss: float  # its best validation loss by then, or the last one's if it watched nothing
    cut_off: float  # what a pruned trial had to match
    learning_rate: float | None  # None: as drawn


def endings(
    replay: Replay, strategy: Strategy, trial: int, trials: int | None, budget: float | None
) -> list[Ending]:
    """One for each stage of the search."""
    rules = (
        [Stopping(stage.patience) for stage in strategy.stages]
        if isinstance(strategy, Scouting)
        else [strategy]
    )
    results = replay.run_as_drawn(strategy, trials, budget).stage_results
    found = []
    for result, rule in zip(results, rules, strict=True):
        place, index = (0, result.trials[0].tolist().index(trial)), result.index
        ended, kept = int(result.ended[place]), int(result.kept[place])
        best = int(index.best_by(np.array(trial), np.array(ended)))
        cut_off = np.nan if result.cut_offs is None else float(result.cut_offs[place])
        reason: Reason
        if not ended:
            reason = "not begun"
        elif not isinstance(rule, Stopping):
            reason = "drawn" if ended == replay.tuned_rounds(rule.most_trees)[trial] else "budget"
        elif not kept and not np.isnan(cut_off):
            reason = "pruned"
        elif ended - best == rule.patience:
            reason = "patience"
        else:
            reason = "ran out" if ended == replay.recording.rounds else "budget"
        loss = float(index.loss(np.array(trial), np.array(kept or best)))
        found.append(Ending(reason, ended, kept, loss, cut_off, index.learning_rate))
    return found


def winning_trial(
    replay: Replay, strategy: Strategy, trials: int | None, budget: float | None
) -> int:
    return int(replay.run_as_drawn(strategy, trials, budget).winners.trial[0])


@dataclass(frozen=True)
class ExampleTrial:
    losses: np.ndarray
    kept: int
    stopped: int
    tuned: int  # the round count that tuning drew
    overfits: bool  # by then it has lost a twentieth of what it had learned, or more


def example_trial(replay: Replay, patience: int, tuning: Tuning) -> ExampleTrial:
    """The trial that shows a newcomer best why stopping pays: it learns, turns, and overfits."""
    index, trials = replay.drawn, np.arange(replay.recording.trials)
    stops, drawn = index.ends(patience), replay.tuned_rounds(tuning.most_trees)
    kept = index.best_by(trials, stops)
    with np.errstate(all="ignore"):
        lowest = index.loss(trials, kept)
        lost = (index.loss(trials, drawn) - lowest) / (
            index.loss(trials, np.ones_like(kept)) - lowest
        )
    # A curve that loses again about half of what it learned makes the clearest U.
    clarity = np.where((kept >= 10) & (drawn > stops), -np.abs(lost - 0.5), -np.inf)
    best = int(np.nan_to_num(clarity, nan=-np.inf).argmax())
    ends = int(kept[best]), int(stops[best]), int(drawn[best])
    return ExampleTrial(index.histories[best].values, *ends, bool(lost[best] > 0.05))
