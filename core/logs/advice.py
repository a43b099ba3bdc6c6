"""A patience for the next run, from hindsight on earlier ones, and what to be wary of."""

import math
from collections.abc import Sequence

import numpy as np

from ..stopping import History, Outcome
from .choosing import never_worsens
from .series import Series

MARGIN = 3
SHARE_OF_BEST = 0.25


def recommend(histories: Sequence[History]) -> int:
    """Three times the patience that was needed, and at least a quarter of the way to the best.

    One run can be lucky and improve without a pause. The second term covers that: pauses grow
    with the time a run takes.

    >>> recommend([History([5, 4, 4, 4, 3, 9, 9])])
    9
    """
    latest = max(int(history.improved[-1]) for history in histories)
    return max(MARGIN * needed_by_all(histories), math.ceil(SHARE_OF_BEST * latest))


def needed_by_all(histories: Sequence[History]) -> int:
    return max(history.patience_needed() for history in histories)


def marks(outcome: Outcome) -> dict[str, int | None]:
    return {"kept": outcome.kept, "stopped": outcome.stopped, "best": outcome.best}


def share_saved(outcome: Outcome, history: History) -> float:
    return 1 - outcome.trained / history.checks


def cautions(series: Series, history: History) -> list[str]:
    said = list(series.notes)
    role = series.meaning.role
    if role == "training":
        said.append("This looks like a training curve, which cannot show overfitting.")
    elif role == "test":
        said.append("This curve is named test. A set that chooses the stop cannot also score it.")
    elif role == "unlabelled":
        like_training = " It never gets worse, like a training curve." * never_worsens(series)
        said.append(f"The log does not say that this is validation data.{like_training}")
    if series.meaning.maximize is None:
        said.append("Its name does not say which way is better. Check the direction.")
    if unusable := int((~np.isfinite(series.values)).sum()):
        said.append(f"{unusable:,} checks are not finite, as when a run diverges.")
    elif still_improving(history):
        said.append(
            "The curve was still improving at its end, or had not waited long enough to tell. "
            "Train longer before you trust any patience."
        )
    if looks_thinned(series):
        said.append(
            "The steps are unevenly spaced, as if the exporter thinned the curve. "
            "Patience here counts the exported points; export the full history."
        )
    return said


def still_improving(history: History) -> bool:
    """The wait since the last improvement is one that the run has come back from before."""
    waited = history.checks - int(history.improved[-1])
    return waited < max(history.patience_needed(), history.checks // 20)


def looks_thinned(series: Series) -> bool:
    """TensorBoard and W&B export a random sample of a long curve, which leaves uneven gaps."""
    steps = [at for at in series.positions.values() if len(at) >= 200 and (np.diff(at) > 0).all()]

    def uneven(gaps: np.ndarray) -> bool:
        odd = np.abs(gaps / np.median(gaps) - 1) > 0.3
        return bool(odd.mean() > (0 if len(gaps) + 1 in (500, 1000, 1500) else 0.2))

    return bool(steps) and all(uneven(np.diff(at)) for at in steps)
