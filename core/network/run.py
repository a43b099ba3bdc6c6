"""One run's curves, and what a stopping rule makes of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from time import thread_time

import numpy as np

from ..stopping import History, Outcome, Rule, apply_rule
from .digits import Examples, Split, make_split
from .scoring import Scores, answers, score
from .settings import Settings, Watch
from .training import train, weights_by_network

SECONDS_BETWEEN_YIELDS = 0.15


@dataclass(frozen=True)
class Result:
    """Where a rule ended a run. Accuracies are on the test set."""

    outcome: Outcome
    accuracy_kept: float
    accuracy_best: float
    accuracy_last: float

    @property
    def kept(self) -> int | None:
        return self.outcome.kept


class Stoppable:
    """A trained network's curves, which any rule can be tried on."""

    seed: int
    validation: Scores

    def training_loss(self) -> np.ndarray:
        raise NotImplementedError

    def test_at(self, epochs: np.ndarray) -> Scores:
        """Test scores at these epochs (from 1). NaN at epoch 0, which stands for no model."""
        raise NotImplementedError

    def watched(self, watch: Watch) -> np.ndarray:
        if watch == "training_loss":
            return self.training_loss()
        return self.validation.loss if watch == "validation_loss" else self.validation.accuracy

    def history(self, rule: Rule, watch: Watch = "validation_loss") -> History:
        return History(self.watched(watch), _facing(rule, watch))

    def result(self, rule: Rule, watch: Watch = "validation_loss") -> Result:
        outcome = apply_rule(_facing(rule, watch), self.watched(watch))
        epochs = np.array([outcome.kept or 0, outcome.best or 0, len(self.validation.loss)])
        return Result(outcome, *self.test_at(epochs).accuracy.tolist())


def _facing(rule: Rule, watch: Watch) -> Rule:
    """The watched curve settles which way is better."""
    return replace(rule, maximize=watch == "validation_accuracy")


@dataclass(frozen=True, eq=False)
class Run(Stoppable):
    seed: int
    settings: Settings
    split: Split
    train: Scores  # against the labels as given
    validation: Scores
    test: Scores
    mislabelled: Examples
    answers: np.ndarray  # (epochs, mislabelled images)

    def training_loss(self) -> np.ndarray:
        return self.train.loss

    def test_at(self, epochs: np.ndarray) -> Scores:
        return self.test.at(epochs)

    @property
    def epochs_done(self) -> int:
        return len(self.answers)

    @property
    def memorised(self) -> np.ndarray:
        """Per epoch, how many of the wrong labels the network repeats."""
        repeated: np.ndarray = (self.answers == self.mislabelled.labels).sum(axis=1)
        return repeated

    def followed_by(self, later: Run) -> Run:
        return replace(
            self,
            train=self.train.followed_by(later.train),
            validation=self.validation.followed_by(later.validation),
            test=self.test.followed_by(later.test),
            answers=np.vstack([self.answers, later.answers]),
        )


def scored_run(settings: Settings, split: Split, snapshots: np.ndarray) -> Run:
    """`snapshots` holds a row of weights per epoch: scoring many at once is much faster."""
    wrong = split.train.mislabelled()
    training, validation, test = (
        score(snapshots, examples) for examples in (split.train, split.validation, split.test)
    )
    named = answers(snapshots, wrong)
    return Run(settings.seed, settings, split, training, validation, test, wrong, named)


def run_together(stack: Sequence[Settings]) -> list[Run]:
    """Train runs that have the same `shape` as one stack, which costs far less than one by one."""
    splits = [make_split(settings, settings.seed) for settings in stack]
    seeds = [settings.seed for settings in stack]
    snapshots = weights_by_network(stack[0], seeds, [split.train for split in splits])
    return list(map(scored_run, stack, splits, snapshots, strict=True))


def run(settings: Settings) -> Run:
    """Train one network to the end.

    >>> noisy = run(Settings(seed=3, noise=20))
    >>> result = noisy.result(Rule(patience=10))
    >>> result.accuracy_kept > result.accuracy_last
    True
    """
    return run_together([settings])[0]


def run_in_stages(settings: Settings) -> Iterator[Run]:
    """Train one network, yielding the run so far a few times a second and when it is complete."""
    split = make_split(settings, settings.seed)
    so_far, unscored, started = None, [], thread_time()
    for epoch, weights in enumerate(train(settings, [settings.seed], [split.train]), start=1):
        unscored.append(weights)
        if epoch == settings.epochs or thread_time() - started >= SECONDS_BETWEEN_YIELDS:
            latest = scored_run(settings, split, np.concatenate(unscored))
            so_far = so_far.followed_by(latest) if so_far else latest
            unscored = []  # before yielding, since a paused generator keeps what it holds
            yield so_far
            started = thread_time()
