"""The rounds of the game. They vary so much that the best moment to stop cannot be known ahead."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from threading import Lock

import numpy as np

from ..errors import InputError
from ..network.run import run_together
from ..network.settings import LARGEST_SEED, Settings
from ..search.recording import read_recording, shipped_recordings

CHECKS = 100  # in every round, so that its length gives nothing away
FULL_POINTS, COST_OF_A_CHECK = 100, 0.1


@dataclass(frozen=True)
class Trial:
    """A recorded boosting trial, looked at once in so many trees."""

    table: str
    learning_rate: float
    trees_per_check: int


@dataclass(frozen=True, eq=False)
class Round:
    curve: np.ndarray  # the validation loss at each check
    test_loss: np.ndarray  # reported afterwards; it plays no part in the score
    source: Settings | Trial

    @property
    def unit(self) -> str:
        return "check" if isinstance(self.source, Trial) else "epoch"

    def kept(self, stop: int) -> int:
        """Like any rule, a player keeps the best model that they saw."""
        if not 1 <= stop <= len(self.curve):
            raise InputError(f"A stop must be from 1 to {len(self.curve)}, not {stop}.")
        return int(self.curve[:stop].argmin()) + 1

    def model_points(self, stop: int) -> float:
        return float(FULL_POINTS * self.curve.min() / self.curve[self.kept(stop) - 1])

    def score(self, stop: int) -> float:
        """100 times the run's lowest loss over the kept one, less 0.1 for each check trained."""
        return self.model_points(stop) - COST_OF_A_CHECK * stop


@dataclass(frozen=True)
class Learner:
    """The ranges that a network's settings are drawn from."""

    noise: tuple[int, int]
    hidden: tuple[int, int]
    learning_rate: tuple[float, float]
    weight_decay: float = 0.0

    def __call__(self, seed: int) -> Round:
        rng = np.random.default_rng(seed)
        settings = Settings(
            seed,
            noise=int(rng.integers(*self.noise, endpoint=True)),
            hidden=int(rng.integers(*self.hidden, endpoint=True)),
            learning_rate=round(float(np.exp(rng.uniform(*np.log(self.learning_rate)))), 3),
            epochs=CHECKS,
            weight_decay=self.weight_decay,
        )
        (run,) = run_together([settings])
        return Round(run.validation.loss.astype(float), run.test.loss.astype(float), settings)


_RECORDINGS = ["bank-marketing-lightgbm", "dry-bean-lightgbm", "spambase-lightgbm"]
_LEARNING_PER_CHECK = 0.2  # trees times learning rate, so that slow trials get somewhere too
_reading = Lock()  # so that a recording is read once, and only one at a time


@cache
def _recorded_trials(name: str) -> list[Round]:
    recording, rounds = read_recording(shipped_recordings()[name]), []
    curves, about = recording.drawn, recording.about
    for index, parameters in enumerate(recording.parameters):
        rate = float(parameters["learning_rate"])
        step = max(1, round(_LEARNING_PER_CHECK / rate))
        checks = curves.starts[index] + step * np.arange(1, CHECKS + 1) - 1
        curve, test_loss = curves.validation_loss[checks], curves.test[about.metric][checks]
        if curve.min() < 0.9 * curve[0]:  # one that learns nothing after its first check is no game
            rounds.append(Round(curve, test_loss.astype(float), Trial(about.title, rate, step)))
    return rounds


def _boosting(seed: int) -> Round:
    rng = np.random.default_rng(seed)
    with _reading:
        trials = _recorded_trials(_RECORDINGS[rng.integers(len(_RECORDINGS))])
    return trials[rng.integers(len(trials))]


_FAST = Learner(noise=(15, 40), hidden=(32, 64), learning_rate=(0.05, 0.15))
_SLOW = Learner(noise=(5, 30), hidden=(16, 48), learning_rate=(0.004, 0.015))
_CLEAN = Learner(noise=(0, 0), hidden=(16, 64), learning_rate=(0.01, 0.15))
_PLATEAUS = Learner(noise=(10, 30), hidden=(16, 40), learning_rate=(0.05, 0.12), weight_decay=0.01)
_KINDS: list[Callable[[int], Round]] = [_FAST, _SLOW, _CLEAN, _PLATEAUS, _boosting]
ROUNDS_IN_A_GAME = len(_KINDS)


def deal(seed: int) -> Round:
    """The same seed always gives the same round.

    >>> dealt = deal(0)
    >>> len(dealt.curve), dealt.score(20) > dealt.score(100)
    (100, True)
    """
    if not 0 <= seed <= LARGEST_SEED:
        raise InputError(f"The seed must be from 0 to {LARGEST_SEED}, not {seed}.")
    return _KINDS[seed % len(_KINDS)](seed)


def new_seed(played: Sequence[int] = ()) -> int:
    """Of a kind that the game under way has not had yet. `played` are the seeds so far."""
    this_game = played[len(played) - len(played) % ROUNDS_IN_A_GAME :]
    kinds_had = {seed % len(_KINDS) for seed in this_game}
    while (seed := secrets.randbelow(LARGEST_SEED)) % len(_KINDS) in kinds_had:
        pass
    return seed
