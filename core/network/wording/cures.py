"""What is said about stopping beside its rivals."""

import math

from ...phrases import Finding
from ..cures import Cure, Cures, Treatment
from ..findings import has_learned
from ..settings import Settings

NAMES: dict[Cure, str] = {
    "none": "No other cure",
    "weight decay": "Weight decay",
    "dropout": "Dropout",
    "both": "Weight decay and dropout",
    "more data": "Twice the data",
}
WHAT_WEIGHT_DECAY_IS = "Shrinks every weight a little at each step. Try 0.01."
WHAT_DROPOUT_IS = "The share of hidden units that are switched off at random in training. Try 0.5."
TOO_SLOW = "These settings are too slow to train for a comparison. Undo some under What if."


def against_stopping(cures: Cures) -> Finding:
    stopping, decay = cures.stopped["none"], cures.to_the_end["weight decay"]
    together = cures.stopped["weight decay"]
    if not all(has_learned(each.accuracy) for each in (stopping, decay, together)):
        return Finding(
            "These settings allow no fair comparison:", "some networks diverge or barely learn."
        )
    how = {"up": "better than", "same": "about as well as", "down": "worse than"}
    gains = {together.against(alone).direction for alone in (stopping, decay)}
    verdict = "beats either alone" if gains == {"up"} else "is no clear gain on the better one"
    return Finding(
        f"Tuned weight decay does {how[decay.against(stopping).direction]} stopping.",
        f"It scores {decay.accuracy:.1%}, and its three tries take {decay.epochs:.0f} epochs. "
        f"Stopping scores {stopping.accuracy:.1%} in {stopping.epochs:.0f}. Weight decay with "
        f"stopping scores {together.accuracy:.1%}, which {verdict}. {_highest(cures)}",
    )


def _highest(cures: Cures) -> str:
    ways = {"trained to the end": cures.to_the_end, "with stopping": cures.stopped}
    scores = {
        f"{NAMES[cure].lower()}, {way}": treatment.accuracy
        for way, treatments in ways.items()
        for cure, treatment in treatments.items()
        if not math.isnan(treatment.accuracy)
    }
    name = max(scores, key=scores.__getitem__)
    return f"The highest score is {scores[name]:.1%}: {name}."


def how_they_were_compared(cures: Cures, plain: Settings, patience: int) -> str:
    seeds = len(cures.stopped["none"].accuracies)
    method = (
        f"Means over {seeds} seeds, with {plain.noise:g}% of the labels redrawn and patience "
        f"{patience} on validation loss. Each cure is tried at three strengths, keeps the one with "
        "the best validation accuracy, and pays the epochs of all three."
    )
    if "more data" not in cures.stopped:
        return f"{method} There are too few images to double the training set."
    return f"{method} With twice the data an epoch counts double, and the test set may be smaller."


def chosen_strengths(cures: Cures) -> dict[str, list[str]]:
    """A table, by column."""

    def strength(treatment: Treatment) -> str:
        chosen = treatment.chosen
        return " and ".join(
            f"{value:g}" for value in (chosen.weight_decay, chosen.dropout) if value
        )

    tuned = [cure for cure, treatment in cures.stopped.items() if strength(treatment)]
    return {
        "Strength chosen": [NAMES[cure] for cure in tuned],
        "To the end": [strength(cures.to_the_end[cure]) for cure in tuned],
        "With stopping": [strength(cures.stopped[cure]) for cure in tuned],
    }
