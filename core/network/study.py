"""Many seeds of one setting: is what one run shows a fluke?"""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from ..stopping import Rule
from .digits import Split, make_split
from .run import Result, Run, Stoppable, scored_run
from .scoring import Scores, score
from .settings import LARGEST_SEED, Settings, Watch
from .training import weights_by_network

MOST_SEEDS = 100
MOST_EFFORT = 130  # in default runs: about 3 s of CPU
_STACK_BYTES = 25_000_000  # every epoch's weights are held until the stack is scored


def affordable_seeds(settings: Settings) -> int:
    return min(MOST_SEEDS, max(2, int(MOST_EFFORT / settings.effort)))


def stacks(settings: Settings, count: int, largest: int = 25) -> list[list[int]]:
    """`count` seeds from `settings.seed` on, in stacks that each take a fraction of a second."""
    by_memory = _STACK_BYTES // (settings.epochs * (settings.hidden * 75 + 10) * 4)
    size = max(1, min(largest, round(largest / settings.effort), by_memory))
    seeds = [(settings.seed + offset) % (LARGEST_SEED + 1) for offset in range(count)]
    return [seeds[start : start + size] for start in range(0, count, size)]


class StudiedRun(Stoppable):
    """One seed of a study.

    Scoring costs as much as training, so only what the study's own kind of rule can keep is
    scored. Asked about anything else, the seed is trained again and scored in full.
    """

    def __init__(
        self, settings: Settings, split: Split, snapshots: np.ndarray, watch: Watch, keep_best: bool
    ) -> None:
        self.seed, self._settings, self._split = settings.seed, settings, split
        self.validation = score(snapshots, split.validation)
        self._training = score(snapshots, split.train) if watch == "training_loss" else None
        if keep_best:
            improvements = self.history(Rule(), watch).improvements
            self._scored = np.array(sorted({*improvements.tolist(), settings.epochs}))
        else:
            self._scored = np.arange(1, settings.epochs + 1)
        self._test = score(snapshots[self._scored - 1], split.test)

    def training_loss(self) -> np.ndarray:
        return (self._training or self._in_full.train).loss

    def test_at(self, epochs: np.ndarray) -> Scores:
        known = np.insert(self._scored, 0, 0)
        places = known.searchsorted(epochs)
        if (known[places] == epochs).all():
            return self._test.at(places)
        return self._in_full.test_at(epochs)

    @cached_property
    def _in_full(self) -> Run:
        (snapshots,) = weights_by_network(self._settings, [self.seed], [self._split.train])
        return scored_run(self._settings, self._split, snapshots)


def train_stack(
    settings: Settings,
    seeds: Sequence[int],
    watch: Watch = "validation_loss",
    keep_best: bool = True,
    same_data: bool = False,
) -> list[StudiedRun]:
    """Train seeds together. With `same_data`, only starting weights and batch order vary."""
    splits = [make_split(settings, settings.seed if same_data else seed) for seed in seeds]
    trained = weights_by_network(settings, seeds, [split.train for split in splits])
    return [
        StudiedRun(replace(settings, seed=seed), split, snapshots, watch, keep_best)
        for seed, split, snapshots in zip(seeds, splits, trained, strict=True)
    ]


def study_in_stages(
    settings: Settings, watch: Watch, keep_best: bool, same_data: bool
) -> Iterator[list[StudiedRun]]:
    """Ever more seeds, a small stack at a time, for as long as the caller asks."""
    runs: list[StudiedRun] = []
    for seeds in stacks(settings, MOST_SEEDS, largest=10):
        runs = runs + train_stack(settings, seeds, watch, keep_best, same_data)
        yield runs


def study(settings: Settings, count: int) -> list[StudiedRun]:
    """Many seeds. A stack spends most of its time outside the GIL, so two run at once."""
    with ThreadPoolExecutor(2) as pool:
        trained = pool.map(partial(train_stack, settings), stacks(settings, count))
        return [run for stack in trained for run in stack]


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
    last_above_kept: int
    diverged: int  # seeds whose loss overflowed; they count in nothing else


def summarise(results: Sequence[Result]) -> Summary | None:
    """None if every seed diverged."""
    sound = [
        result
        for result in results
        if np.isfinite([result.accuracy_kept, result.accuracy_last]).all()
    ]
    if not sound:
        return None
    best = np.array([result.accuracy_best for result in sound])
    kept = np.array([result.accuracy_kept for result in sound])
    last = np.array([result.accuracy_last for result in sound])
    epochs = [result.outcome.best for result in sound if result.outcome.best]
    return Summary(
        seeds=len(sound),
        best_epochs=(min(epochs), max(epochs)),
        accuracy_best=float(best.mean()),
        accuracy_last=float(last.mean()),
        last_below_best=int((last < best).sum()),
        accuracy_kept=float(kept.mean()),
        last_below_kept=int((last < kept).sum()),
        last_above_kept=int((last > kept).sum()),
        diverged=len(results) - len(sound),
    )


def loss_band(runs: Sequence[Stoppable]) -> np.ndarray:
    """The 5th, 50th and 95th percentile of validation loss at each epoch. Diverged is highest."""
    losses = np.nan_to_num([run.validation.loss for run in runs], nan=1e6)
    return np.asarray(np.percentile(losses, [5, 50, 95], axis=0))
