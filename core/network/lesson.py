"""What is said about a run. Every sentence is computed from the run that it is about."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from ..sentences import counted, describe_stop
from .run import Result, Run
from .settings import Rule

# Chosen because it shows the whole story: patience 5 stops short and scores below patience 10.
STORY_SEED = 602
NOISY = 20
_SMALL = 0.01  # about one standard error of an accuracy on a thousand test images


def verdict(run: Run, rule: Rule) -> str:
    result = run.result(rule)
    if run.diverged:
        return (
            f"This run diverged. A learning rate of {run.settings.learning_rate:g} makes each step "
            "overshoot, so the network ends no better than guessing. Lower it under What if."
        )
    stop = describe_stop(result.outcome, rule.patience, "epoch", rule.keep_best)
    return stop if result.kept == run.epochs_done else f"{stop} {_against_the_end(result)}"


def _against_the_end(result: Result) -> str:
    gain = round(result.accuracy_kept, 3) - round(result.accuracy_last, 3)  # as they are shown
    if abs(gain) < _SMALL:
        saved = "time, not accuracy" if result.outcome.stopped else "nothing"
        return f"Training to the end scores about the same, so stopping saves {saved}."
    if gain > 0:
        return f"Training to the end would lose {100 * gain:.1f} points of test accuracy."
    return f"Here stopping costs accuracy: training to the end would gain {-100 * gain:.1f} points."


@dataclass(frozen=True)
class Exercise:
    question: str
    noise: int
    patience: int
    answer: Callable[[Run], str]


def _find_the_stop(run: Run) -> str:
    result = run.result(Rule(5))
    outcome = result.outcome
    said = describe_stop(outcome, 5, "epoch")
    if outcome.kept == outcome.best:
        return f"{said} On this seed, five was enough."
    return f"{said} The rule cannot see ahead: it gave up during a pause."


def _wait_longer(run: Run) -> str:
    short, long = run.result(Rule(5)), run.result(Rule(10))
    said = describe_stop(long.outcome, 10, "epoch")
    extra = counted(long.outcome.trained - short.outcome.trained, "more epoch")
    if long.kept == short.kept:
        return f"{said} Patience 5 kept the same one, so {extra} bought nothing."
    before, after = short.accuracy_kept, long.accuracy_kept
    moral = "" if after > before else " A lower loss is not always a higher accuracy."
    return (
        f"{said} For {extra}, the validation loss is lower and test accuracy goes from "
        f"{before:.1%} to {after:.1%}.{moral}"
    )


def _clean_labels(run: Run) -> str:
    result = run.result(Rule(10))
    extra = counted(run.epochs_done - result.outcome.trained, "more epoch")
    return (
        f"It costs {extra}, and test accuracy goes from {result.accuracy_kept:.1%} to "
        f"{result.accuracy_last:.1%}. {_against_the_end(result)} Stopping is also insurance, "
        "since real labels are often worse than they look."
    )


EXERCISES = (
    Exercise(
        "Spoil some labels and use patience 5. Where does training stop, which epoch is kept, "
        "and was that the best one?",
        NOISY,
        5,
        _find_the_stop,
    ),
    Exercise(
        "Raise the patience to 10. Which marks move, and what do the extra epochs buy?",
        NOISY,
        10,
        _wait_longer,
    ),
    Exercise(
        "Go back to clean labels. What does training to the end cost now?", 0, 10, _clean_labels
    ),
)


def longer_is_better(run: Run) -> str:
    """The evidence of one run on "training for longer always gives a better model"."""
    result = run.result(Rule(run.epochs_done))
    best = result.outcome.best
    if best is None or math.isnan(result.accuracy_last):
        return "This run diverged, so its last epoch is no model at all."
    fit = f"{run.train.accuracy[best - 1]:.1%} to {run.train.accuracy[-1]:.1%}"
    test = f"{result.accuracy_best:.1%} to {result.accuracy_last:.1%}"
    said = (
        f"From epoch {best} to {run.epochs_done} of this run, training accuracy goes from {fit} "
        f"and test accuracy from {test}."
    )
    if result.accuracy_last < result.accuracy_best - _SMALL:
        return f"{said} Longer training fitted the training data better, and new data worse."
    return f"{said} So on this run longer did little or no harm. Try noisy labels, or more of them."
