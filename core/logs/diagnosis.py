"""What happened in a run."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ..stopping import History, Rule
from .recommendation import excess
from .related_series import other_curves
from .series import Series

Kind = Literal["overfits", "levels off", "still improving", "diverged", "already stopped early"]
_USUAL_PATIENCES = {*range(2, 9), 10, 12, 15, 20, 25, 30, 40, *range(50, 301, 50), 500, 1000}
_USUAL_MIN_DELTAS = (1e-4, 1e-3, 1e-2)
_BLOWN_UP = 10  # times the best loss, and times all that was gained


@dataclass(frozen=True)
class EarlierStop:
    """A rule that ends the run exactly where its log ends."""

    label: str
    patience: int
    min_delta: float = 0.0


@dataclass(frozen=True)
class Diagnosis:
    kind: Kind
    check: int  # the best one; for "levels off", the first that is about as good
    earlier_stop: EarlierStop | None = None
    worsens: bool = False  # the curve ends clearly worse than it had been


def diagnose(
    series: Series, history: History, run: Sequence[Series], training: np.ndarray | None
) -> Diagnosis:
    best, above = history.best or 0, excess(history)[history.rule.warm_up :]
    if not best or _blew_up(history, above):
        return Diagnosis("diverged", best)
    rise, fall = _trend(above)
    if stop := earlier_stop(series, history, run):
        return Diagnosis("already stopped early", best, stop, worsens=rise)
    if rise:
        is_fitting = training is None or _keeps_fitting(history, training)
        return Diagnosis("overfits" if is_fitting else "diverged", best, worsens=True)
    if fall:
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
    return last - min(earlier) > max(0.01, 2 * noise), earlier_best - last > max(0.002, noise / 2)


def _keeps_fitting(history: History, training: np.ndarray) -> bool:
    losses, best = history.rule.as_loss(training), history.best or 1
    at_best, last_stretch = float(losses[best - 1]), losses[-max(1, (len(losses) - best) // 4) :]
    with np.errstate(all="ignore"):  # the training curve may hold infinities
        return not last_stretch.mean() > at_best + 0.05 * abs(at_best)


def _ending_patience(history: History) -> int | None:
    """The patience that ends this curve at its last check, and no sooner."""
    waited = history.checks - history.last_improvement
    return waited if history.last_improvement and waited >= history.patience_needed else None


def earlier_stop(series: Series, history: History, run: Sequence[Series]) -> EarlierStop | None:
    """Any run that overfits is consistent with some long patience, so the signs are weighed:
    what the log says of its plan, a usual patience, and a length that nobody would have set."""
    if series.ended_early is False:
        return None
    checks = history.checks
    rule = Rule(maximize=history.rule.maximize, warm_up=history.rule.warm_up)
    own = _ending_patience(History(series.values, rule))
    is_round = not series.ended_early and checks % (10 if checks <= 200 else 50) == 0
    if is_round:
        is_short = own in _USUAL_PATIENCES and own and own <= min(10, checks / 2) and checks % 50
        return EarlierStop(series.label, own) if own and is_short else None

    suspects = [(series, rule)]
    suspects += [
        (s, Rule(maximize=bool(s.meaning.maximize))) for s in other_curves(run, series)[:2]
    ]
    if series.ended_early:
        suspects += [(series, replace(rule, min_delta=delta)) for delta in _USUAL_MIN_DELTAS]
    for curve, suspect in suspects:
        patience = _ending_patience(History(curve.values, suspect))
        # Some score has nearly always just paused, so another curve needs a rounder patience.
        is_plain = (
            curve is series or series.ended_early or (patience in (3, 5) or (patience or 0) >= 10)
        )
        if patience and patience in _USUAL_PATIENCES and is_plain:
            return EarlierStop(curve.label, patience, suspect.min_delta)
    is_plausible = own and (series.ended_early or 2 <= own <= checks / 2)
    return EarlierStop(series.label, own) if own and is_plausible else None


def has_gaps(series: Series) -> bool:
    """An exporter that samples a long curve, or a console that cuts output, leaves uneven gaps."""
    steps = [at for at in series.positions.values() if len(at) > 3 and (np.diff(at) > 0).all()]

    def uneven(gaps: np.ndarray) -> bool:
        ratios = gaps / np.median(gaps)
        odd = np.abs(ratios - 1) > 0.3
        sampled = len(gaps) >= 200 and odd.mean() > (
            0 if len(gaps) + 1 in (500, 1000, 1500) else 0.2
        )
        return bool(sampled or ratios.max() > 2.5)

    return bool(steps) and all(uneven(np.diff(at)) for at in steps)
