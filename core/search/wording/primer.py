"""What is said about the primer's small model."""

from ...phrases import counted, describe_stop, joined
from ...stopping import Rule, apply_rule
from ..primer import LEARNING_RATES, TREES, Primer, primer

INTRODUCTION = (
    "A boosted model starts as a flat line. Each round adds a small **tree**: a few steps that "
    "mend part of the error that is left. The **learning rate** is how large a part."
)
HOW_TO_READ_IT = (
    "The trees see only the training points; the validation points judge them. A loss is the mean "
    "squared distance from the line to the points, which are made up: a wave plus noise."
)


def verdict(run: Primer, rule: Rule) -> str:
    return describe_stop(apply_rule(rule, run.validation_loss), rule, "tree")


def too_many_trees(run: Primer) -> str:
    rise = run.validation_loss[-1] / run.validation_loss.min() - 1
    if round(rise, 2) == 0:
        return f"Here even {TREES} trees are not too many."
    return (
        f"By tree {TREES} the line is following the noise, and the validation loss is {rise:.0%} "
        "above its lowest. That is **overfitting**."
    )


def why_the_rate_matters() -> str:
    first, *others = [
        (int(primer(rate).validation_loss.argmin()) + 1, rate) for rate in LEARNING_RATES
    ]
    counts = [f"{counted(first[0], 'tree')} at rate {first[1]:g}"]
    counts += [f"{trees} at {rate:g}" for trees, rate in others]
    return (
        f"The best count moves with the learning rate: {joined(counts)}. Early stopping finds it "
        "for you, and a high rate is a quick way to try other settings."
    )
