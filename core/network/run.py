"""One run's curves, and what a stopping rule makes of them."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, fields, replace
from functools import partial
from time import thread_time
from typing import Any

import numpy as np

from ..stopping import History, Outcome, Rule, apply_rule
from .digits import Examples, Split, make_split
from .scoring import Scores, answers, score_images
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


@dataclass(frozen=True)
class LossParts:
    """What lies behind the losses, with one value per epoch."""

    true_labels: np.ndarray  # the training loss of the images whose label is true
    right_answers: np.ndarray  # the validation loss of the images that are answered rightly
    wrong_answers: np.ndarray  # and of the others
    confidence: np.ndarray  # in its answers to the validation images


def _joined[PerEpoch: (Scores, LossParts)](earlier: PerEpoch, later: PerEpoch) -> PerEpoch:
    names = [field.name for field in fields(earlier)]
    curves = (np.append(getattr(earlier, name), getattr(later, name)) for name in names)
    return type(earlier)(*curves)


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
    parts: LossParts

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
            train=_joined(self.train, later.train),
            validation=_joined(self.validation, later.validation),
            test=_joined(self.test, later.test),
            answers=np.vstack([self.answers, later.answers]),
            parts=_joined(self.parts, later.parts),
        )


def scored_run(
    settings: Settings, split: Split, snapshots: np.ndarray, each: Callable[..., Any] = map
) -> Run:
    """`snapshots` holds a row of weights per epoch: scoring many at once is much faster.

    `each` may be a thread pool's `map`, to score the sets side by side.
    """
    sets = split.test, split.validation, split.train  # the largest first
    test, validation, training = each(partial(score_images, snapshots), sets)
    parts = LossParts(
        true_labels=training.loss_among(~split.train.is_wrong),
        right_answers=validation.loss_among(validation.is_right),
        wrong_answers=validation.loss_among(~validation.is_right),
        confidence=validation.confidence(),
    )
    scores = training.means(), validation.means(), test.means()
    wrong = split.train.mislabelled()
    return Run(settings.seed, settings, split, *scores, wrong, answers(snapshots, wrong), parts)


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
    split = make_split(settings, settings.seed)
    (snapshots,) = weights_by_network(settings, [settings.seed], [split.train])
    with ThreadPoolExecutor(2) as pool:
        return scored_run(settings, split, snapshots, pool.map)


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
