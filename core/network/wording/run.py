"""What is said about one run."""

import math
from typing import NamedTuple

from ...phrases import Finding, describe_stop, percent
from ...stopping import Rule
from ..digits import CREDIT
from ..findings import STORY_SEED, Change, has_diverged, has_learned, peak_accuracy
from ..run import Result, Run
from ..settings import Settings, Watch

WATCHED: dict[Watch, str] = {
    "validation_loss": "validation loss",
    "validation_accuracy": "validation accuracy",
    "training_loss": "training loss",
}

THE_IDEA = """\
An **epoch** is one pass over the training images. After each, the network is scored on \
**validation** images that it never trains on. **Loss** is how wrong it is.

A new lowest validation loss saves the weights and resets a counter. When the counter reaches the \
**patience**, training stops and the saved weights are **kept**. The **best** epoch may come \
later, but the rule never sees the thin part of the curve.

Strokes that many images share are learned first, and both losses fall. A wrong label fits no \
pattern, so the network must **memorise** that one image, which comes late. That misleads it about \
new images, so the validation loss turns upward. This is **overfitting**."""
WHAT_A_SEED_IS = (
    f"Picks the images, the wrong labels and the starting weights. Seed {STORY_SEED} was chosen "
    "because it shows the lesson clearly. Try others."
)
ABOUT_THE_STORY_SEED = f"Seed {STORY_SEED} was chosen because it tells the story well."
LOWER_THE_RATE = "Lower the learning rate under What if."


def verdict(run: Run, rule: Rule, watch: Watch = "validation_loss") -> str:
    if not has_learned(peak := peak_accuracy(run)):
        return _never_learned(run, peak)
    result = run.result(rule, watch)
    best = "lowest training loss" if watch == "training_loss" else "best"
    stop = describe_stop(result.outcome, rule, "epoch", best)
    if has_diverged(run):
        return f"{stop} The run diverged: even its training loss went back up. {LOWER_THE_RATE}"
    if watch == "training_loss":
        by_validation = Change(result.accuracy_kept, run.result(rule).accuracy_kept)
        if by_validation.direction == "up":
            return (
                f"{stop} Watching validation loss would gain {by_validation.points:.1f} points "
                "of test accuracy."
            )
    return stop if result.kept == run.epochs_done else f"{stop} {against_the_end(result)}"


def _never_learned(run: Run, peak: float) -> str:
    if math.isnan(peak):
        return f"This run diverged in its first epoch. {LOWER_THE_RATE}"
    score = f"its best test accuracy is {peak:.1%}, and a guess gets 10%."
    if has_diverged(run):
        return f"This run diverged: {score} {LOWER_THE_RATE}"
    settings = run.settings
    if settings.noise >= 80:
        cause = f"With {settings.noise:g}% of the labels redrawn, there is little to learn."
    elif cures := _cures_in_use(settings):
        cause = f"Try less {' or '.join(cures)}, or another learning rate."
    else:
        cause = "Try another learning rate, or more hidden units."
    return f"This network barely learns: {score} {cause}"


def _cures_in_use(settings: Settings) -> dict[str, float]:
    strengths = {"weight decay": settings.weight_decay, "dropout": settings.dropout}
    return {name: strength for name, strength in strengths.items() if strength}


def against_the_end(result: Result) -> str:
    change = Change(result.accuracy_kept, result.accuracy_last)
    if change.direction == "same":
        saves = "time, not accuracy" if result.outcome.stopped else "nothing"
        return f"Training to the end scores about the same, so stopping saves {saves}."
    if change.direction == "down":
        return f"Training to the end would lose {-change.points:.1f} points of test accuracy."
    return (
        f"Here stopping costs accuracy: training to the end would gain {change.points:.1f} points."
    )


def against_the_pinned(result: Result, pinned: Result, differences: str) -> Finding:
    """`differences` names the pinned run's settings that are not this run's."""
    if not differences:
        return Finding("This run is pinned.", "Change a setting to see the next run over it.")
    headline = f"The pinned run has {differences}."
    if math.isnan(pinned.accuracy_kept):
        return Finding(headline, "It diverged before the rule could keep anything.")
    detail = f"It keeps epoch {pinned.kept}, with a test accuracy of {pinned.accuracy_kept:.1%}"
    if not math.isnan(pinned.accuracy_last):
        detail += f" ({pinned.accuracy_last:.1%} at the end)"
    if math.isnan(result.accuracy_kept):
        return Finding(headline, f"{detail}.")
    change = Change(pinned.accuracy_kept, result.accuracy_kept)
    how = {
        "up": f"{change.points:.1f} points higher",
        "same": "about the same",
        "down": f"{-change.points:.1f} points lower",
    }
    return Finding(headline, f"{detail}. This run scores {how[change.direction]}.")


class Figure(NamedTuple):
    name: str
    value: str
    note: str


def figures(run: Run, result: Result) -> list[Figure]:
    accuracy_last = f"{percent(result.accuracy_last)} at the end"
    saved = run.epochs_done - result.outcome.trained
    return [
        Figure("Test accuracy", percent(result.accuracy_kept), accuracy_last),
        _memorised(run, result.kept),
        Figure("Epochs saved", str(saved), f"of {run.epochs_done}"),
    ]


def _memorised(run: Run, kept: int | None) -> Figure:
    wrong = len(run.mislabelled.rows)
    if not wrong:
        return Figure("Memorised", "0", "no wrong labels")
    at_kept = run.memorised[kept - 1] if kept else 0
    return Figure("Memorised", f"{at_kept} of {wrong}", f"{run.memorised[-1]} at the end")


def method(run: Run) -> str:
    split, settings = run.split, run.settings
    steps = [
        f"step {settings.learning_rate:g}",
        "momentum 0.9",
        f"batches of {settings.batch_size}",
    ]
    steps += [f"{name} {strength:g}" for name, strength in _cures_in_use(settings).items()]
    return (
        f"{len(split.train.rows)} images train, {len(split.validation.rows)} choose the stop, and "
        f"{len(split.test.rows)} others give the test score. Each training label is redrawn from "
        f"all ten digits with probability {settings.noise:g}%; {len(run.mislabelled.rows)} "
        f"changed. The network is 64 → {settings.hidden} → 10 with ReLU, trained just now by SGD "
        f"({', '.join(steps)}). It runs to the end so that you can see what stopping gave up. "
        f"Images: {CREDIT}."
    )
