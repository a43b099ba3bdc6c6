"""One trial of one search, run in the order drawn: where it ended, and why."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..replay import Replay, Scouting, Searches, Stopping, Strategy, Tuning

Reason = Literal["drawn", "patience", "ran out", "pruned", "budget", "not begun"]


@dataclass(frozen=True)
class Ending:
    reason: Reason
    ended: int
    kept: int  # 0 if it hands in no model
    loss: float  # its best validation loss by then, or the last one's if it watched nothing
    cut_off: float  # what a pruned trial had to match
    learning_rate: float | None  # None: as drawn


def search_as_drawn(
    replay: Replay, strategy: Strategy, trials: int | None, budget: float | None
) -> Searches:
    return replay.run(strategy, np.arange(replay.recording.trials)[None, :trials], budget)


def endings(
    replay: Replay, strategy: Strategy, trial: int, trials: int | None, budget: float | None
) -> list[Ending]:
    """One for each leg of the search."""
    rules = (
        [leg.stopping for leg in strategy.legs] if isinstance(strategy, Scouting) else [strategy]
    )
    found = []
    for stint, rule in zip(
        search_as_drawn(replay, strategy, trials, budget).legs, rules, strict=True
    ):
        place, track = (0, stint.trials[0].tolist().index(trial)), stint.track
        ended, kept = int(stint.ended[place]), int(stint.kept[place])
        best = int(track.best_by(np.array(trial), np.array(ended)))
        cut_off = np.nan if stint.cut_offs is None else float(stint.cut_offs[place])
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
        loss = float(track.loss(np.array(trial), np.array(kept or best)))
        found.append(Ending(reason, ended, kept, loss, cut_off, track.learning_rate))
    return found


def winning_trial(
    replay: Replay, strategy: Strategy, trials: int | None, budget: float | None
) -> int:
    return int(search_as_drawn(replay, strategy, trials, budget).winners().trial[0])


@dataclass(frozen=True)
class TellingTrial:
    losses: np.ndarray
    kept: int
    stopped: int
    tuned: int  # the round count that tuning drew
    overfits: bool  # by then it has lost a twentieth of what it had learned, or more


def telling_trial(replay: Replay, patience: int, tuning: Tuning) -> TellingTrial:
    """The trial that shows a newcomer best why stopping pays: it learns, turns, and overfits."""
    track, trials = replay.drawn, np.arange(replay.recording.trials)
    stops, drawn = track.ends(patience), replay.tuned_rounds(tuning.most_trees)
    kept = track.best_by(trials, stops)
    with np.errstate(all="ignore"):
        lowest = track.loss(trials, kept)
        lost = (track.loss(trials, drawn) - lowest) / (
            track.loss(trials, np.ones_like(kept)) - lowest
        )
    # A curve that loses again about half of what it learned makes the clearest U.
    clarity = np.where((kept >= 10) & (drawn > stops), -np.abs(lost - 0.5), -np.inf)
    best = int(np.nan_to_num(clarity, nan=-np.inf).argmax())
    ends = int(kept[best]), int(stops[best]), int(drawn[best])
    return TellingTrial(track.histories[best].values, *ends, bool(lost[best] > 0.05))
