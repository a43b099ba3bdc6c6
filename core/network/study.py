"""Many seeds of one setting: is what one run shows a fluke?"""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from .digits import make_split
from .run import Curves, Result
from .scoring import Scores, score, score_some
from .settings import Rule, Settings, Watch
from .training import train

MOST_SEEDS = 100
MOST_EFFORT = 130  # in default runs: about 3 s of CPU
_STACK_BYTES = 25_000_000  # every epoch's weights are held until the stack is scored


def affordable_seeds(settings: Settings) -> int:
    return min(MOST_SEEDS, max(2, int(MOST_EFFORT / settings.effort)))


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
    epochs = list(train(settings, seeds, [split.train for split in splits]))
    unscored = Scores(*np.full((2, settings.epochs), np.nan))
    studied = []
    for row, (seed, split) in enumerate(zip(seeds, splits, strict=True)):
        own = np.array([weights[row] for weights in epochs])
        training = score(own, split.train) if watch == "training_loss" else unscored
        curves = Curves(seed, training, score(own, split.validation), unscored)
        improved = curves.history(Rule(watch=watch)).improved[1:]
        keepable = improved if keep_best else np.arange(1, settings.epochs)
        test = score_some(own, split.test, np.append(keepable, settings.epochs))
        studied.append(replace(curves, test=test))
    return studied


def study_in_stages(
    settings: Settings, watch: Watch, keep_best: bool, same_data: bool
) -> Iterator[list[Curves]]:
    """Ever more seeds, a small stack at a time, for as long as the caller asks."""
    runs: list[Curves] = []
    for seeds in stacks(settings, MOST_SEEDS, largest=10):
        runs = runs + train_stack(settings, seeds, watch, keep_best, same_data)
        yield runs


def study(settings: Settings, count: int) -> list[Curves]:
    """Many seeds. A stack spends most of its time outside the GIL, so two run at once."""
    with ThreadPoolExecutor(2) as pool:
        trained = pool.map(partial(train_stack, settings), stacks(settings, count))
        return [each for stack in trained for each in stack]


@dataclass(frozen=True)
class BestAgainstLast:
    """Accuracies are means on the test set."""

    seeds: int
    best_epochs: tuple[int, int]  # earliest and latest
    accuracy_best: float
    accuracy_last: float
    last_below_best: int


# The published lesson's cross-check: the `sklearn` recipe, 20% noise, seeds 0 to 9.
PUBLISHED_CROSS_CHECK = BestAgainstLast(10, (13, 23), 0.872, 0.764, 10)


@dataclass(frozen=True)
class Summary(BestAgainstLast):
    accuracy_kept: float
    last_below_kept: int
    diverged: int  # seeds whose loss overflowed; they count in nothing else


def summarise(results: Sequence[Result]) -> Summary | None:
    """None if every seed diverged."""
    sound = [r for r in results if np.isfinite([r.accuracy_kept, r.accuracy_last]).all()]
    if not sound:
        return None
    best, kept, last = np.array(
        [(r.accuracy_best, r.accuracy_kept, r.accuracy_last) for r in sound]
    ).T
    epochs = [r.outcome.best for r in sound if r.outcome.best]
    return Summary(
        seeds=len(sound),
        best_epochs=(min(epochs), max(epochs)),
        accuracy_best=float(best.mean()),
        accuracy_last=float(last.mean()),
        last_below_best=int((last < best).sum()),
        accuracy_kept=float(kept.mean()),
        last_below_kept=int((last < kept).sum()),
        diverged=len(results) - len(sound),
    )
