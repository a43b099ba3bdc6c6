"""What is said about the network's runs. Every claim is computed from the figures beside it."""

import math
from typing import NamedTuple

from ..phrases import Finding, describe_stop, percent
from ..stopping import Rule
from .digits import CREDIT
from .findings import (
    NOISY,
    STORY_SEED,
    Change,
    LongerTraining,
    PatienceChoices,
    has_learned,
    peak_accuracy,
    training_longer,
)
from .run import Result, Run
from .settings import Watch
from .study import BestAgainstLast, Summary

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
new images, so the validation loss turns upward."""
WHAT_A_SEED_IS = (
    f"Picks the images, the wrong labels and the starting weights. Seed {STORY_SEED} was chosen "
    "because it shows the lesson clearly. Try others."
)
ABOUT_THE_STORY_SEED = f"Seed {STORY_SEED} was chosen because it tells the story well."


def verdict(run: Run, rule: Rule, watch: Watch = "validation_loss") -> str:
    if not has_learned(peak := peak_accuracy(run)):
        return _never_learned(run, peak)
    result = run.result(rule, watch)
    best = "lowest training loss" if watch == "training_loss" else "best"
    stop = describe_stop(result.outcome, rule, "epoch", best)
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
        return "This run diverged in its first epoch. Lower the learning rate under What if."
    sentence = (
        f"This network barely learns: its best test accuracy is {peak:.1%}, and a guess gets 10%."
    )
    if run.settings.noise >= 80:
        cause = f"With {run.settings.noise:g}% of the labels redrawn, there is little to learn."
        return f"{sentence} {cause}"
    return f"{sentence} Try another learning rate, or more hidden units."


def against_the_end(result: Result) -> str:
    if math.isnan(result.accuracy_kept):
        return "By then the run had diverged."
    if math.isnan(result.accuracy_last):
        return "Training to the end would diverge."
    change = Change(result.accuracy_kept, result.accuracy_last)
    if change.direction == "same":
        saves = "time, not accuracy" if result.outcome.stopped else "nothing"
        return f"Training to the end scores about the same, so stopping saves {saves}."
    if change.direction == "down":
        return f"Training to the end would lose {-change.points:.1f} points of test accuracy."
    return (
        f"Here stopping costs accuracy: training to the end would gain {change.points:.1f} points."
    )


def longer_is_better(longer: LongerTraining | None, noise: float) -> str:
    """The evidence of one run on "training for longer always gives a better model"."""
    if longer is None:
        return "This run diverged, so its last epoch is no model at all."
    training, test = longer.training, longer.test
    how = {"up": "better", "same": "about as well", "down": "worse"}
    sentence = (
        f"From epoch {longer.start} to {longer.end} of this run, training accuracy goes from "
        f"{training.before:.1%} to {training.after:.1%} and test accuracy from {test.before:.1%} "
        f"to {test.after:.1%}. Longer training fitted the training data "
        f"{how[training.direction]}, and new data {how[test.direction]}."
    )
    if test.direction != "down" and noise < NOISY:
        return f"{sentence} Noisy labels give a counterexample."
    return sentence if test.direction == "down" else f"{sentence} So this run is no counterexample."


def true_or_false(guess: bool, run: Run) -> Finding:
    """The reply to a guess at "training for longer always gives a better model"."""
    evidence = longer_is_better(training_longer(run), run.settings.noise)
    return Finding("It is false." if guess else "Right, it is false.", evidence)


def loss_against_accuracy(choices: PatienceChoices | None) -> Finding:
    if choices is None:
        return Finding(
            "No patience helps here:",
            "none leaves a network that does much better than a guess.",
        )
    validation, test = choices.validation_accuracy, choices.test_accuracy
    by_loss = (
        f"Patience {choices.by_loss} gives the lowest validation loss, with a validation accuracy "
        f"of {validation.before:.1%}"
    )
    if validation.direction == "same":
        return Finding(
            "Here loss and accuracy agree.",
            f"{by_loss}, about as high as any patience gives. It scores {test.before:.1%} on test.",
        )
    return Finding(
        "The lowest loss is not the best accuracy here.",
        f"{by_loss}; patience {choices.by_accuracy} gives {validation.after:.1%}. "
        f"On test they score {test.before:.1%} and {test.after:.1%}.",
    )


def study_finding(summary: Summary | None) -> Finding:
    if summary is None:
        return Finding("Every seed diverged.", "Lower the learning rate.")
    if not has_learned(summary.accuracy_kept):
        return Finding(
            "These networks barely learn:", f"they score {summary.accuracy_kept:.1%} on average."
        )
    first, last = summary.best_epochs
    epochs = f"is {first} in all" if first == last else f"ranges from {first} to {last}"
    figures = (
        f"{summary.accuracy_last:.1%} against {summary.accuracy_kept:.1%} on average. "
        f"The best epoch {epochs}."
    )
    if summary.diverged:
        figures += f" {summary.diverged} more diverged."
    share = f"{summary.last_below_kept} of {summary.seeds}"
    return Finding(f"Training to the end scores lower than stopping in {share} seeds:", figures)


def best_against_last(summary: BestAgainstLast) -> str:
    first, last = summary.best_epochs
    return (
        f"Best epoch {first} to {last}. Mean test accuracy {summary.accuracy_best:.1%} there and "
        f"{summary.accuracy_last:.1%} at the end, lower in {summary.last_below_best} of "
        f"{summary.seeds}."
    )


def study_cut_short(seeds: int) -> str:
    return f"These settings are slow to train, so the study stops at {seeds} seeds."


def how_to_read_the_sweep(seeds: int, missing_the_best: int) -> str:
    """With no `seeds`, the sweep is of one run."""
    lines = "This run only; train more seeds above."
    if seeds:
        lines = (
            f"Solid: mean of {seeds} seeds, in {missing_the_best} of which your patience misses "
            "the best epoch. Dashed: this run."
        )
    return f"{lines} The dot is your patience. Choose on validation; test scores are for hindsight."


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
    return (
        f"{len(split.train.rows)} images train, {len(split.validation.rows)} choose the stop, and "
        f"{len(split.test.rows)} others give the test score. Each training label is redrawn from "
        f"all ten digits with probability {settings.noise:g}%; {len(run.mislabelled.rows)} "
        f"changed. The network is 64 → {settings.hidden} → 10 with ReLU, trained just now by SGD "
        f"(step {settings.learning_rate:g}, momentum 0.9, batches of {settings.batch_size}). It "
        f"runs to the end so that you can see what stopping gave up. Images: {CREDIT}."
    )
