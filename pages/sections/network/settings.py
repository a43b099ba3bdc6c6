"""The Learn page's settings, and what they add up to."""

from dataclasses import dataclass

from core.network.exercises import EXERCISES
from core.network.findings import STORY_SEED
from core.network.settings import LIMITS, MOST_PATIENCE, Settings, Watch
from core.network.wording import WATCHED
from core.stopping import Rule

from ...shell.address import Choice, Number, Switch

EXERCISE_NAMES = {f"Exercise {number}": exercise for number, exercise in enumerate(EXERCISES, 1)}
ANSWER = Number("answer", limits=(1, 9))  # the option's place, from 1
EXERCISE = Choice("exercise", "Exercise", list(EXERCISE_NAMES), owns=[ANSWER])
SEED = Number("seed", "Seed", LIMITS["seed"], default=STORY_SEED, owns=[ANSWER])


def _training(name: str, label: str, default: float) -> Number:
    return Number(name, label, LIMITS[name], default=default, owns=[EXERCISE])


# An exercise is about one value of each of these, so a change to any of them ends it.
_USUAL = Settings()
NOISE = _training("noise", "Labels redrawn (%)", 0)
TRAIN_SIZE = _training("train_size", "Training images", _USUAL.training_images)
HIDDEN = _training("hidden", "Hidden units", _USUAL.hidden)
EPOCHS = _training("epochs", "Epochs", _USUAL.epochs)
LEARNING_RATE = _training("learning_rate", "Learning rate", _USUAL.learning_rate)
BATCH_SIZE = _training("batch_size", "Batch size", _USUAL.batch_size)
NOISY_VALIDATION = Switch("noisy_validation", "Noisy validation labels", owns=[EXERCISE])
PATIENCE = Number(
    "patience",
    "Patience (epochs to wait)",
    (1, MOST_PATIENCE),
    default=Rule.patience,
    owns=[EXERCISE],
)
MIN_DELTA = Number("min_delta", "Least gain (min_delta)", (0.0, 1.0), default=0.0, owns=[EXERCISE])
WATCH = Choice("watch", "Watch", list(WATCHED.values()), default="validation loss", owns=[EXERCISE])
KEEP = Choice("keep", "Weights to keep", ["best", "last"], default="best", owns=[EXERCISE])
WHAT_IFS = [TRAIN_SIZE, HIDDEN, EPOCHS, NOISY_VALIDATION, LEARNING_RATE, BATCH_SIZE]
WHAT_IFS += [MIN_DELTA, WATCH, KEEP]

GUESS = Choice("guess", "Training for longer always gives a better model.", [True, False])
SEEDS = Choice("seeds", "Seeds to train", [10, 30, 50, 100])
VARY = Choice(
    "vary", "What each seed changes", ["everything", "weights and order"], default="everything"
)
CROSS_CHECK = Switch("cross_check", "Check against the published lesson")


@dataclass(frozen=True)
class View:
    settings: Settings
    rule: Rule
    watch: Watch = "validation_loss"


def view_in_force() -> View:
    settings = Settings(
        SEED.value,
        NOISE.value,
        noisy_validation=NOISY_VALIDATION.value,
        train_size=TRAIN_SIZE.value if TRAIN_SIZE.is_set else None,
        hidden=HIDDEN.value,
        learning_rate=LEARNING_RATE.value,
        batch_size=BATCH_SIZE.value,
        epochs=EPOCHS.value,
    )
    rule = Rule(PATIENCE.value, MIN_DELTA.value, keep_best=KEEP.value == "best")
    watch = next(watch for watch, name in WATCHED.items() if name == WATCH.value)
    return View(settings, rule, watch)
