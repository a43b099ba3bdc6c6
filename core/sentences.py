"""Phrases that more than one verdict needs."""

from .stopping import Outcome


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'s' * (number != 1)}"


def duration(seconds: float) -> str:
    """
    >>> duration(0.0423), duration(58.2), duration(493), duration(12180)
    ('0.04 s', '58 s', '8.2 min', '3.4 h')
    """
    if seconds >= 120:
        return f"{seconds / 3600:.1f} h" if seconds >= 7200 else f"{seconds / 60:.1f} min"
    return f"{seconds:.{2 if seconds < 1 else 1 if seconds < 10 else 0}f} s"


def describe_stop(outcome: Outcome, patience: int, unit: str, keep_best: bool = True) -> str:
    """
    >>> describe_stop(Outcome(kept=18, stopped=23, best=25, trained=23), 5, "epoch")
    'Patience 5 stops at epoch 23 and keeps epoch 18, missing the best at 25.'
    """
    kept = outcome.kept if keep_best else outcome.trained
    if outcome.stopped:
        ending = f"Patience {patience:,} stops at {unit} {outcome.stopped:,}"
    else:
        ending = f"Patience {patience:,} never stops: the run ends at {unit} {outcome.trained:,}"
    if kept is None or outcome.best is None:
        return f"{ending}, with no usable {unit} to keep."
    if kept == outcome.best:
        return f"{ending} and keeps {unit} {kept:,}, the best of the whole run."
    if outcome.best > outcome.trained:
        return f"{ending} and keeps {unit} {kept:,}, missing the best at {outcome.best:,}."
    reason = "min_delta hid the best" if keep_best else "the best was"
    return f"{ending} and keeps {unit} {kept:,}; {reason} at {outcome.best:,}."
