"""One search on the clock: what its best model so far would score on the test set."""

from dataclasses import dataclass

import numpy as np

from .replay import Replay, Strategy, look_up


@dataclass(frozen=True)
class Progress:
    """One value per trial, at the moment it finished."""

    seconds: np.ndarray
    test_loss: np.ndarray  # of the leader, which is chosen on validation loss
    test_recall: np.ndarray


def progress(replay: Replay, strategy: Strategy, budget: int) -> Progress:
    """The first `budget` trials, in the order they were drawn."""
    recording = replay.recording
    search = replay.run(strategy, np.arange(recording.trials)[None, :budget])
    losses = search.validation_loss[0]
    best_before = np.minimum.accumulate(np.append(np.inf, losses[:-1]))
    leader = np.maximum.accumulate(np.where(losses < best_before, np.arange(len(losses)), 0))
    model = search.trials[0, leader], search.kept[0, leader]
    return Progress(
        search.seconds[0].cumsum(),
        look_up(recording.test_loss, *model),
        look_up(recording.test_recall, *model),
    )


@dataclass(frozen=True)
class Ending:
    ended: int
    kept: int  # 0 if the trial was pruned
    trees: int
    wasted: int  # trees after the best round that was reached; all of them if it was pruned


def trial_endings(replay: Replay, strategy: Strategy, trial: int) -> Ending:
    """What a strategy does with one trial, when all run in the order they were drawn."""
    search, trees = replay.run(strategy), np.insert(replay.recording.trees[trial], 0, 0)
    ended, kept = int(search.ended[0, trial]), int(search.kept[0, trial])
    useful = replay.histories[trial].best_so_far()[ended - 1] if kept else 0
    return Ending(ended, kept, int(trees[ended]), int(trees[ended] - trees[useful]))
