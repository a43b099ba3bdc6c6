"""Phrases that more than one subject needs."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from .stopping import Outcome, Rule


class Finding(NamedTuple):
    headline: str
    detail: str  # the figures that it stands on

    def __str__(self) -> str:
        return f"{self.headline} {self.detail}".strip()


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}" if number == 1 else f"{number:,} {thing}s"


def joined(things: Sequence[str]) -> str:
    """
    >>> joined(["a", "b", "c"])
    'a, b and c'
    """
    return " and ".join(filter(None, [", ".join(things[:-1]), things[-1]]))


def percent(share: float) -> str:
    return "none" if math.isnan(share) else f"{share:.1%}"


def duration(seconds: float) -> str:
    """
    >>> duration(0.0423), duration(58.2), duration(493), duration(12180)
    ('0.042 s', '58 s', '8.2 min', '3.4 h')
    """
    if seconds >= 120:
        return f"{seconds / 3600:.1f} h" if seconds >= 7200 else f"{seconds / 60:.1f} min"
    return f"{seconds:.2g} s" if seconds < 10 else f"{seconds:.0f} s"


def describe_stop(outcome: Outcome, rule: Rule, unit: str, best: str = "best") -> str:
    """
    >>> describe_stop(Outcome(kept=18, stopped=23, best=25, trained=23), Rule(5), "epoch")
    'Patience 5 stops at epoch 23 and keeps epoch 18, missing the best at 25.'
    """
    kept = outcome.kept
    if outcome.stopped:
        ending = f"Patience {rule.patience:,} stops at {unit} {outcome.stopped:,}"
    else:
        ending = (
            f"Patience {rule.patience:,} never stops: the run ends at {unit} {outcome.trained:,}"
        )
    if kept is None or outcome.best is None:
        return f"{ending}, with no usable {unit} to keep."
    if kept == outcome.best:
        return f"{ending} and keeps {unit} {kept:,}, the {best} of the whole run."
    if outcome.best > outcome.trained:
        return f"{ending} and keeps {unit} {kept:,}, missing the {best} at {outcome.best:,}."
    reason = f"min_delta hid the {best}" if rule.keep_best else f"the {best} was"
    return f"{ending} and keeps {unit} {kept:,}; {reason} at {outcome.best:,}."


def printable(text: str) -> str:
    """Names from a user's file must not break the line or steer the terminal."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)
