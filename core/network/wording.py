"""What is said about the network's runs. Every claim is computed from the figures beside it."""

import math

from ..phrases import describe_stop, percent
from ..stopping import Rule
from .digits import CREDIT
from .findings import NOISY, Change, Choices, Longer, has_learned, peak_accuracy
from .run import Result, Run
from .settings import Watch
from .study import Summary

WATCHED: dict[Watch, str] = {
    "validation_loss": "validation loss",
    "validation_accuracy": "validation accuracy",
    "training_loss": "training loss",
}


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
    said = (
        f"This network barely learns: its best test accuracy is {peak:.1%}, and a guess gets 10%."
    )
    if run.settings.noise >= 80:
        return (
            f"{said} With {run.settings.noise:g}% of the labels redrawn, there is little to learn."
        )
    return f"{said} Try another learning rate, or more hidden units."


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


def longer_is_better(longer: Longer | None, noise: float) -> str:
    """The evidence of one run on "training for longer always gives a better model"."""
    if longer is None:
        return "This run diverged, so its last epoch is no model at all."
    training, test = longer.training, longer.test
    how = {"up": "better", "same": "about as well", "down": "worse"}
    said = (
        f"From epoch {longer.start} to {longer.end} of this run, training accuracy goes from "
        f"{training.before:.1%} to {training.after:.1%} and test accuracy from {test.before:.1%} "
        f"to {test.after:.1%}. Longer training fitted the training data "
        f"{how[training.direction]}, and new data {how[test.direction]}."
    )
    if test.direction != "down" and noise < NOISY:
        return f"{said} Noisy labels give a counterexample."
    return said if test.direction == "down" else f"{said} So this run is no counterexample."


def loss_against_accuracy(choices: Choices | None) -> tuple[str, str]:
    """The finding, and the figures that it stands on."""
    if choices is None:
        return (
            "No patience helps here:",
            "none leaves a network that does much better than a guess.",
        )
    validation, test = choices.validation_accuracy, choices.test_accuracy
    by_loss = (
        f"Patience {choices.by_loss} gives the lowest validation loss, with a validation accuracy "
        f"of {validation.before:.1%}"
    )
    if validation.direction == "same":
        return (
            "Here loss and accuracy agree.",
            f"{by_loss}, about as high as any patience gives. It scores {test.before:.1%} on test.",
        )
    return (
        "The lowest loss is not the best accuracy here.",
        f"{by_loss}; patience {choices.by_accuracy} gives {validation.after:.1%}. "
        f"On test they score {test.before:.1%} and {test.after:.1%}.",
    )


def study_finding(summary: Summary | None) -> tuple[str, str]:
    if summary is None:
        return "Every seed diverged.", "Lower the learning rate."
    if not has_learned(summary.accuracy_kept):
        return "These networks barely learn:", f"they score {summary.accuracy_kept:.1%} on average."
    first, last = summary.best_epochs
    epochs = f"is {first} in all" if first == last else f"ranges from {first} to {last}"
    figures = (
        f"{summary.accuracy_last:.1%} against {summary.accuracy_kept:.1%} on average. "
        f"The best epoch {epochs}."
    )
    if summary.diverged:
        figures += f" {summary.diverged} more diverged."
    share = f"{summary.last_below_kept} of {summary.seeds}"
    return f"Training to the end scores lower than stopping in {share} seeds:", figures


def figures(run: Run, result: Result) -> list[tuple[str, str, str]]:
    """Each figure's name, value and note."""
    wrong, memorised = len(run.mislabelled.rows), run.memorised
    at_kept = memorised[result.kept - 1] if result.kept else 0
    return [
        (
            "Test accuracy",
            percent(result.accuracy_kept),
            f"{percent(result.accuracy_last)} at the end",
        ),
        ("Memorised", f"{at_kept} of {wrong}", f"{memorised[-1]} at the end")
        if wrong
        else ("Memorised", "0", "no wrong labels"),
        ("Epochs saved", str(run.epochs_done - result.outcome.trained), f"of {run.epochs_done}"),
    ]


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
