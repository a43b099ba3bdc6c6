"""One run's curves, and what a stopping rule makes of them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from time import thread_time

import numpy as np

from ..stopping import History, Outcome, value_at
from .digits import CLASSES, Examples, Split, make_split
from .scoring import Scores, answers, score
from .settings import Rule, Settings, Watch
from .training import train

SECONDS_BETWEEN_YIELDS = 0.15


@dataclass(frozen=True)
class Result:
    """Where a rule ended a run. Accuracies are on the test set."""

    outcome: Outcome
    kept: int | None  # the epoch whose weights you get, which is the last one if the rule says so
    accuracy_kept: float
    accuracy_best: float
    accuracy_last: float


@dataclass(frozen=True)
class Curves:
    seed: int
    train: Scores  # against the labels as given
    validation: Scores
    test: Scores

    def watched(self, watch: Watch) -> np.ndarray:
        return {
            "validation_loss": self.validation.loss,
            "validation_accuracy": self.validation.accuracy,
            "training_loss": self.train.loss,
        }[watch]

    def history(self, rule: Rule) -> History:
        return History(self.watched(rule.watch), rule.min_delta, rule.maximize)

    def result(self, rule: Rule) -> Result:
        outcome = self.history(rule).stop(rule.patience)
        kept = outcome.kept if rule.keep_best else outcome.trained
        epochs = (kept, outcome.best, len(self.test.accuracy))
        return Result(outcome, kept, *(value_at(self.test.accuracy, epoch) for epoch in epochs))


@dataclass(frozen=True)
class Run(Curves):
    settings: Settings
    split: Split
    mislabelled: Examples
    answers: np.ndarray  # (epochs, mislabelled images)

    @property
    def epochs_done(self) -> int:
        return len(self.answers)

    @property
    def diverged(self) -> bool:
        """The steps were too large: the loss overflowed, or ended no better than guessing."""
        last = self.train.loss[-1]
        guessing = last > 0.95 * math.log(CLASSES) and self.settings.learning_rate > 0.1
        return bool(math.isnan(last) or guessing)

    @property
    def memorised(self) -> np.ndarray:
        """Per epoch, how many of the wrong labels the network repeats."""
        repeated: np.ndarray = (self.answers == self.mislabelled.labels).sum(axis=1)
        return repeated


def run_in_stages(settings: Settings) -> Iterator[Run]:
    """Train one network, yielding the run so far a few times a second and when it is complete."""
    split = make_split(settings, settings.seed)
    mislabelled = split.train.mislabelled()
    sets = split.train, split.validation, split.test
    scored: list[list[Scores]] = []
    named: list[np.ndarray] = []
    unscored: list[np.ndarray] = []

    def run_so_far() -> Run:
        snapshots = np.concatenate(unscored)  # scoring many epochs at once is much faster
        unscored.clear()
        scored.append([score(snapshots, examples) for examples in sets])
        named.append(answers(snapshots, mislabelled))
        training, validation, test = map(Scores.joined, zip(*scored, strict=True))
        curves = settings.seed, training, validation, test
        return Run(*curves, settings, split, mislabelled, np.vstack(named))

    started = thread_time()
    for epoch, weights in enumerate(train(settings, [settings.seed], [split.train]), start=1):
        unscored.append(weights)
        if epoch < settings.epochs and thread_time() - started >= SECONDS_BETWEEN_YIELDS:
            yield run_so_far()
            started = thread_time()
    yield run_so_far()


def run(settings: Settings) -> Run:
    """Train one network to the end.

    >>> noisy = run(Settings(seed=3, noise=20))
    >>> result = noisy.result(Rule(patience=10))
    >>> result.accuracy_kept > result.accuracy_last
    True
    """
    *_, complete = run_in_stages(settings)
    return complete
