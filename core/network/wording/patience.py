"""What is said about the choice of patience."""

import math
from collections.abc import Sequence

from ...phrases import Finding, counted
from ...stopping import Rule
from ..findings import PatienceChoices
from ..next_patience import Effect, Obstacle, next_patience
from ..run import Run, Stoppable
from ..settings import Watch
from .run import LOWER_THE_RATE

_FEW_IMAGES = 50  # below this, one image is over two points of accuracy
_FIRST_THINGS_FIRST: dict[Obstacle, Finding] = {
    "diverged": Finding("No patience mends a run that diverged.", LOWER_THE_RATE),
    "barely learns": Finding("Choose a patience later.", "First find settings that learn."),
    "watches training": Finding(
        "Watch a validation curve first.",
        "The training loss cannot show overfitting, so no patience can be chosen from it.",
    ),
}


def loss_against_accuracy(choices: PatienceChoices | None) -> Finding:
    if choices is None:
        return Finding(
            "No patience helps here:",
            "none leaves a network that does much better than a guess.",
        )
    validation, test = choices.validation_accuracy, choices.test_accuracy
    by_loss = (
        f"In hindsight, patience {choices.by_loss} gives the lowest validation loss, with a "
        f"validation accuracy of {validation.before:.1%}"
    )
    if validation.direction == "same":
        return Finding(
            "Here the patience with the lowest loss is also about the most accurate.",
            f"{by_loss}. It scores {test.before:.1%} on test.",
        )
    return Finding(
        "The lowest loss is not the best accuracy here.",
        f"{by_loss}; patience {choices.by_accuracy} gives {validation.after:.1%}. "
        f"On test they score {test.before:.1%} and {test.after:.1%}.",
    )


def how_to_read_the_sweep(seeds: int, missing_the_best: int) -> str:
    """With no `seeds`, the sweep is of one run."""
    lines = "This run only; train more seeds above."
    if seeds:
        lines = (
            f"Solid: mean of {seeds} seeds, in {missing_the_best} of which your patience misses "
            "the best epoch. Dashed: this run."
        )
    return f"{lines} The dot is your patience. Choose on validation; test scores are for hindsight."


def which_to_use(run: Run, seeds: Sequence[Stoppable], rule: Rule, watch: Watch) -> Finding:
    advice = next_patience(run, seeds, rule, watch)
    if advice.obstacle:
        return _FIRST_THINGS_FIRST[advice.obstacle]
    advised, (low, high) = advice.advised, advice.reasonable
    within = f", and any from {low} to {high} is reasonable" if low < high else ""
    whose = f"On average over {len(seeds)} seeds" if seeds else "On this run"
    sentences = [
        f"The page Your run gives the same advice{within}. It is insurance against a next run "
        "that pauses for longer than this one.",
        f"{whose} it {_does(advised)}.",
    ]
    if advice.in_force != advised and not math.isnan(advice.in_force.test_accuracy):
        sentences.append(f"Your patience of {rule.patience} {_does(advice.in_force)}.")
    if advice.is_still_improving:
        sentences.append("This run was still improving at its end, so allow more epochs too.")
    if (images := len(run.split.validation.rows)) < _FEW_IMAGES:
        sentences.append(f"With only {images} validation images, any choice is largely luck.")
    elif watch == "validation_loss":
        sentences.append("If only accuracy counts, watch validation accuracy instead of the loss.")
    keep = "" if rule.keep_best else ", and keep the best weights"
    return Finding(f"Use patience {advised.patience}{keep}.", " ".join(sentences))


def _does(effect: Effect) -> str:
    epochs = counted(round(effect.epochs), "epoch")
    return f"trains {epochs} and scores {effect.test_accuracy:.1%} on test"
