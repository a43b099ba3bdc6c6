"""The Learn page's settings, and what they add up to."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from core.network.findings import STORY_SEED
from core.network.path import STEPS
from core.network.settings import LIMITS, MOST_PATIENCE, RECIPES, Settings, Watch
from core.network.wording.run import WATCHED
from core.stopping import Rule

from ...shell.address import Choice, Number, Setting, Snapshot, Switch

ANSWER = Number("answer", limits=(1, 9))  # the option's place, from 1
STEP = Number("step", limits=(1, len(STEPS)), owns=[ANSWER])  # in the lab: the one to return to
EXERCISE = Choice("exercise", options=[step.exercise for step in STEPS if step.exercise])
LAB = Switch("lab", owns=[ANSWER])  # the visitor has left the path


def _number(name: str, label: str, default: float, limits: tuple[Any, Any] | None = None) -> Number:
    return Number(name, label, limits or LIMITS[name], default=default, switches_on=LAB)


def _choice(name: str, label: str, options: list[str]) -> Choice:
    return Choice(name, label, options, default=options[0], switches_on=LAB)


_USUAL = Settings()
SEED = _number("seed", "Seed", STORY_SEED)
NOISE = _number("noise", "Labels redrawn (%)", 0)
PATIENCE = _number("patience", "Patience (epochs to wait)", Rule.patience, (1, MOST_PATIENCE))
TRAIN_SIZE = _number("train_size", "Training images", _USUAL.training_images)
VALIDATION_SIZE = _number("validation_size", "Validation images", RECIPES["lesson"].validation_size)
HIDDEN = _number("hidden", "Hidden units", _USUAL.hidden)
EPOCHS = _number("epochs", "Epochs", _USUAL.epochs)
LEARNING_RATE = _number("learning_rate", "Learning rate", _USUAL.learning_rate)
BATCH_SIZE = _number("batch_size", "Batch size", _USUAL.batch_size)
WEIGHT_DECAY = _number("weight_decay", "Weight decay", _USUAL.weight_decay)
DROPOUT = _number("dropout", "Dropout", _USUAL.dropout)
NOISY_VALIDATION = Switch("noisy_validation", "Noisy validation labels", switches_on=LAB)
MIN_DELTA = _number("min_delta", "Least gain (min_delta)", 0.0, (0.0, 1.0))
WATCH = _choice("watch", "Watch", list(WATCHED.values()))
KEEP = _choice("keep", "Weights to keep", ["best", "last"])
WHAT_IFS: list[Setting] = [TRAIN_SIZE, VALIDATION_SIZE, HIDDEN, EPOCHS, NOISY_VALIDATION]
WHAT_IFS += [LEARNING_RATE, BATCH_SIZE, WEIGHT_DECAY, DROPOUT, MIN_DELTA, WATCH, KEEP]
OF_A_RUN = [SEED, NOISE, PATIENCE, *WHAT_IFS]

PIN = Snapshot("pin", of=OF_A_RUN, switches_on=LAB)
SEEDS = Choice("seeds", "Seeds to train", [10, 30, 50, 100], switches_on=LAB)
VARY = _choice("vary", "What each seed changes", ["everything", "weights and order"])
CROSS_CHECK = Switch("cross_check", "Check against the published lesson", switches_on=LAB)
CURES = Switch("cures", "Compare with weight decay, dropout and more data", switches_on=LAB)
OF_THE_LAB = [*OF_A_RUN, PIN, SEEDS, VARY, CROSS_CHECK, CURES]


@dataclass(frozen=True)
class View:
    settings: Settings
    rule: Rule
    watch: Watch = "validation_loss"


def view_of(values: Mapping[Setting, Any]) -> View:
    def size(setting: Setting) -> int | None:
        return None if values[setting] == setting.default else int(values[setting])

    settings = Settings(
        values[SEED],
        values[NOISE],
        noisy_validation=values[NOISY_VALIDATION],
        train_size=size(TRAIN_SIZE),
        hidden=values[HIDDEN],
        learning_rate=values[LEARNING_RATE],
        batch_size=values[BATCH_SIZE],
        epochs=values[EPOCHS],
        weight_decay=values[WEIGHT_DECAY],
        dropout=values[DROPOUT],
        validation_size=size(VALIDATION_SIZE),
    )
    rule = Rule(values[PATIENCE], values[MIN_DELTA], keep_best=values[KEEP] == "best")
    watch = next(watch for watch, name in WATCHED.items() if name == values[WATCH])
    return View(settings, rule, watch)


def view_in_force() -> View:
    return view_of({setting: setting.value for setting in OF_A_RUN})
