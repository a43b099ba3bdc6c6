"""Many seeds of one setting: is what one run shows a fluke?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from .digits import make_split
from .run import Curves
from .scoring import Scores, score, score_some
from .settings import Rule, Settings, Watch
from .training import train

MOST_EFFORT = 200  # in default runs: about 3 s of CPU
_STACK_BYTES = 25_000_000  # every epoch's weights are held until the stack is scored

# The published lesson's cross-check: the `sklearn` recipe, 20% noise, seeds 0 to 9.
PUBLISHED_CROSS_CHECK = {
    "best_epochs": (13, 23),
    "accuracy_best": 0.872,
    "accuracy_last": 0.764,
    "lower": 10,
    "seeds": 10,
}


def affordable_seeds(settings: Settings) -> int:
    return int(MOST_EFFORT / settings.effort)


def stacks(settings: Settings, count: int, largest: int = 25) -> list[range]:
    """`count` seeds from `settings.seed` on, in stacks that each take a fraction of a second."""
    by_memory = _STACK_BYTES // (settings.epochs * (settings.hidden * 75 + 10) * 4)
    size = max(1, min(largest, round(largest / settings.effort), by_memory))
    seeds = range(settings.seed, settings.seed + count)
    return [seeds[start : start + size] for start in range(0, count, size)]


def train_stack(
    settings: Settings,
    seeds: Sequence[int],
    watch: Watch = "validation_loss",
    keep_best: bool = True,
    same_data: bool = False,
) -> list[Curves]:
    """Train seeds together. With `same_data`, only starting weights and batch order vary.

    Scoring costs as much as training, so the test set is scored only at epochs that some
    patience could keep, and the training set only if it is watched.
    """
    splits = [make_split(settings, settings.seed if same_data else seed) for seed in seeds]
    snapshots = np.stack(list(train(settings, seeds, [split.train for split in splits])), axis=1)
    unscored = Scores(*np.full((2, settings.epochs), np.nan))
    studied = []
    for seed, split, own in zip(seeds, splits, snapshots, strict=True):
        training = score(own, split.train) if watch == "training_loss" else unscored
        curves = Curves(seed, training, score(own, split.validation), unscored)
        improved = curves.history(Rule(watch=watch)).improved[1:]
        keepable = improved if keep_best else np.arange(1, settings.epochs)
        test = score_some(own, split.test, np.append(keepable, settings.epochs))
        studied.append(replace(curves, test=test))
    return studied


def study(settings: Settings, count: int) -> list[Curves]:
    return [each for seeds in stacks(settings, count) for each in train_stack(settings, seeds)]


@dataclass(frozen=True)
class Summary:
    """Accuracies are means on the test set, over the seeds that did not diverge."""

    seeds: int
    diverged: int
    best_epochs: tuple[int, int]  # earliest and latest
    accuracy_best: float
    accuracy_kept: float
    accuracy_last: float
    last_below_best: int
    last_below_kept: int


def summarise(runs: Sequence[Curves], rule: Rule) -> Summary | None:
    """None if every seed diverged."""
    results = [each.result(rule) for each in runs]
    sound = [r for r in results if np.isfinite([r.accuracy_kept, r.accuracy_last]).all()]
    if not sound:
        return None
    best, kept, last = np.array(
        [(r.accuracy_best, r.accuracy_kept, r.accuracy_last) for r in sound]
    ).T
    epochs = [r.outcome.best for r in sound if r.outcome.best]
    return Summary(
        len(sound),
        len(results) - len(sound),
        (min(epochs), max(epochs)),
        float(best.mean()),
        float(kept.mean()),
        float(last.mean()),
        int((last < best).sum()),
        int((last < kept).sum()),
    )
