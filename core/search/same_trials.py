"""The article's question: do the same trials cost less with early stopping than with a tuned tree
count, and is the model as good? No search has a budget here."""

from dataclasses import dataclass

import numpy as np

from .compare import Difference, Means, compare_these, trial_orders
from .replay import Replay, Stopping, Strategy, Tuning
from .replay.strategies import ARTICLE_PATIENCE

PUBLISHED_SECONDS = {"tuned": 122, "early_stopping": 58}  # for each trial, on the article's data


@dataclass(frozen=True)
class SameTrials:
    patience: int
    most_trees: int | None  # for tuning; None: as many as were recorded
    means: dict[str, Means]  # "tuned" and "early_stopping"
    seconds: dict[str, np.ndarray]  # of each trial in turn; they add up to the means' seconds
    stopping: Difference  # against tuning

    @property
    def trials(self) -> int:
        return len(self.seconds["tuned"])


def run_same_trials(
    replay: Replay,
    patience: int = ARTICLE_PATIENCE,
    most_trees: int | None = None,
    trials: int | None = None,
) -> SameTrials:
    both: dict[str, Strategy] = {"tuned": Tuning(most_trees), "early_stopping": Stopping(patience)}
    comparison = compare_these(replay, both, None, trials)
    # Every order of all the trials has the same total, so they can be shown as they were drawn.
    is_a_part = trials is not None and trials < replay.recording.trials
    orders = trial_orders(replay, trials) if is_a_part else None
    seconds = {
        name: replay.run(strategy, orders).stage_results[0].seconds.mean(axis=0)
        for name, strategy in both.items()
    }
    stopping = comparison.against_tuned["early_stopping"]
    return SameTrials(patience, most_trees, comparison.means, seconds, stopping)
