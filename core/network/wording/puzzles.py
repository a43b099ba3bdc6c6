"""What is said about the two puzzles."""

from ...phrases import Finding
from ..findings import has_diverged
from ..puzzles import HigherTrainingLoss, TwoBests
from ..run import Run

WHY_HIGHER = "Why can the training loss be the higher one?"
WHY_TWO_BESTS = "Why is the lowest loss not the best accuracy?"


def why_higher(run: Run, found: HigherTrainingLoss | None) -> Finding:
    if has_diverged(run):
        return Finding("This run diverged,", "so its losses say nothing about its labels.")
    if found is None:
        return Finding(
            "In this run it is never clearly higher.",
            "That takes training images that are harder than the validation images, such as some "
            "with a wrong label.",
        )
    gap = (
        f"At epoch {found.epoch} the training loss is {found.training:.2f}, and the validation "
        f"loss {found.validation:.2f}."
    )
    if not found.share_of_images:
        return Finding("No label is wrong here, but the two sets are different images.", gap)
    if found.share_of_images == 1:
        return Finding("Every training label is wrong here.", gap)
    shares = (
        f"{gap} The wrong labels are {found.share_of_images:.0%} of the training images and "
        f"{found.share_of_loss:.0%} of their loss. Without them it is {found.true_labels:.2f}."
    )
    if round(found.true_labels, 2) <= round(found.validation, 2):
        return Finding("The network is charged for disagreeing with wrong labels.", shares)
    if round(found.true_labels, 2) < round(found.training, 2):
        return Finding("Wrong labels explain part of it.", shares)
    return Finding("Here the wrong labels do not explain it.", shares)


def why_two_bests(found: TwoBests | None) -> Finding:
    if found is None:
        return Finding("This run has neither:", "it diverged in its first epoch.")
    accurate, lowest = found.most_accurate, found.lowest_loss
    if found.agree:
        return Finding(
            "In this run the two agree.",
            f"Epoch {lowest.epoch} has the lowest validation loss, and no epoch beats its accuracy "
            f"of {lowest.accuracy:.1%}. They can differ, since the loss also counts confidence.",
        )
    both = (
        f"Epoch {accurate.epoch} is right most often, on {accurate.accuracy:.1%} of the validation "
        f"images, and is {accurate.confidence:.0%} sure of its answers. Epoch {lowest.epoch} has "
        f"the lowest loss: it is right on {lowest.accuracy:.1%}, and {lowest.confidence:.0%} sure."
    )
    if found.is_down_to_doubt:
        fault, kind = "doubt", "right"
        costs = accurate.right_answer, lowest.right_answer
    else:
        fault, kind = "confident mistakes", "wrong"
        costs = accurate.wrong_answer, lowest.wrong_answer
    return Finding(
        f"Accuracy only counts answers. The loss also charges for {fault}.",
        f"{both} A {kind} answer costs {costs[0]:.2f} of loss at epoch {accurate.epoch}, and "
        f"{costs[1]:.2f} at epoch {lowest.epoch}.",
    )
