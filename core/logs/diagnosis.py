"""What happened in a run."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..stopping import History
from .ending import Ending
from .recommendation import excess

type Kind = Literal[
    "overfits", "levels off", "still improving", "diverged", "already stopped early"
]
_BLOWN_UP = 10  # times the best loss, and times all that was gained


@dataclass(frozen=True)
class Diagnosis:
    kind: Kind
    check: int  # the best one; for "levels off", the first that is about as good
    worsens: bool = False  # the curve ends clearly worse than it had been


def diagnose(
    history: History, training: np.ndarray | None, ending: Ending, has_peaked: bool
) -> Diagnosis:
    """`has_peaked` is for a log that does not show the checks that went on to fail."""
    best, above = history.best or 0, excess(history)[history.rule.warm_up :]
    if not best or _blew_up(history, above):
        return Diagnosis("diverged", best)
    rise, fall = _trend(above)
    if ending == "stopped early":
        return Diagnosis("already stopped early", best, worsens=rise)
    if rise:
        is_fitting = training is None or _keeps_fitting(history, training)
        return Diagnosis("overfits" if is_fitting else "diverged", best, worsens=True)
    if fall and not has_peaked:
        return Diagnosis("still improving", best)
    return Diagnosis("levels off", history.rule.warm_up + int(np.argmax(above <= 0.01)) + 1)


def _blew_up(history: History, above: np.ndarray) -> bool:
    first = above[np.isfinite(above)][:1].sum()
    best, last = history.values[(history.best or 1) - 1], history.values[-1]
    collapsed = history.rule.maximize and 0 <= last < best / 2 and above[-1] >= first
    return bool(above[-1] > _BLOWN_UP * max(first, 1) or collapsed)


def _trend(above: np.ndarray) -> tuple[bool, bool]:
    """Whether the last stretch is clearly worse than an earlier one, or better than all of them."""
    above, size = above.clip(max=1e6), max(1, len(above) // 8)
    stretches = np.median(above[len(above) % size :].reshape(-1, size), axis=1)
    if len(stretches) < 2:
        return False, False
    wobble = np.median(np.abs(np.diff(above[len(above) // 4 :], 2))) if len(above) > 7 else 0
    noise = float(wobble) / size**0.5
    *earlier, last = stretches.tolist()
    earlier_best = (
        min(earlier) if len(earlier) < 4 else min(*earlier[:-1], float(np.mean(earlier[-2:])))
    )
    # Three rises in a row are seldom noise.
    is_steady = len(stretches) > 3 and (np.diff(stretches[-4:]) > 0).all()
    rise = last - min(earlier) > max(0.01, noise if is_steady else 2 * noise)
    return rise, earlier_best - last > max(0.002, noise / 2)


def has_flattened(history: History) -> bool:
    """Its last quarter has a pause, or its last eighth has under 1% of all that it gained."""
    above = excess(history).clip(max=1e6)
    eighth = max(1, len(above) // 8)
    has_paused = (np.diff(above[-2 * eighth - 1 :]) >= 0).any()
    return bool(has_paused or above[-eighth - 1] < 0.01 * above[0])


def _keeps_fitting(history: History, training: np.ndarray) -> bool:
    """A training loss is often one batch's. So a rise must stand out from its jumps, and undo a
    share of what it had gained."""
    losses, best = history.rule.as_loss(training), history.best or 1
    at_best, last_stretch = float(losses[best - 1]), losses[-max(1, (len(losses) - best) // 4) :]
    with np.errstate(all="ignore"):  # the training curve may hold infinities
        gained, jumps = np.fmax.reduce(losses[:best]) - at_best, np.abs(np.diff(losses))
        usual_jump = np.median(jumps[jumps > 0]) if (jumps > 0).any() else 0
        rise = np.median(last_stretch) - at_best
        return not rise > max(0.05 * abs(at_best), 0.05 * gained, 2 * usual_jump)
