"""What is said about the choice of patience."""

from ...phrases import Finding, counted
from ..findings import PatienceChoices
from ..next_patience import NextPatience
from .run import LOWER_THE_RATE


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
            "Here loss and accuracy agree.",
            f"{by_loss}, about as high as any patience gives. It scores {test.before:.1%} on test.",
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


def which_to_use(advice: NextPatience) -> Finding:
    match advice.obstacle:
        case "diverged":
            return Finding("No patience mends a run that diverged.", LOWER_THE_RATE)
        case "barely learns":
            return Finding("Choose a patience later.", "First find settings with which it learns.")
        case "watches training":
            return Finding(
                "Watch a validation curve first.",
                "The training loss cannot show overfitting, so no patience can be chosen from it.",
            )
    low, high = advice.reasonable
    sentences = ["The page Your run gives the same advice for a next run like this one."]
    if low < high:
        sentences.append(f"Any from {low} to {high} is reasonable.")
    whose = f"On average over {advice.seeds} seeds" if advice.seeds > 1 else "On this run"
    epochs = counted(round(advice.epochs), "epoch")
    sentences.append(f"{whose} it trains {epochs}, and scores {advice.test_accuracy:.1%} on test.")
    if advice.is_still_improving:
        sentences.append("This run was still improving at its end, so allow more epochs too.")
    elif advice.watch == "validation_loss":
        sentences.append(
            "It aims at the lowest loss. If only accuracy counts, watch validation accuracy."
        )
    return Finding(f"Use patience {advice.patience}.", " ".join(sentences))
