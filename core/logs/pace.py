"""How a log's checks lie among its epochs, steps and rounds."""

import math

import numpy as np

from .series import Series
from .stated import Unit

BOOSTERS = ("LightGBM", "XGBoost", "CatBoost")
_COUNTERS: dict[Unit, tuple[str, ...]] = {
    "epoch": ("epoch",),
    "step": ("step", "iteration", "iter", "update"),
    "round": ("round", "tree", "iteration", "iter", "step"),
}
_ROUNDING = 0.011  # Transformers prints its epochs to two decimals


def is_boosted(series: Series) -> bool:
    return series.library in BOOSTERS or series.position("round", "tree") is not None


def counter(series: Series, unit: Unit) -> np.ndarray | None:
    at = series.position(*_COUNTERS[unit])
    rises = (
        at is not None and len(at) > 1 and 0 <= at[0] < at[-1] < 1e15 and (np.diff(at) >= 0).all()
    )
    return at if rises else None


def _is_whole(at: np.ndarray) -> bool:
    return bool((at == np.floor(at)).all())


def usual_unit(series: Series) -> Unit:
    if is_boosted(series):
        return "round"
    by_step = counter(series, "epoch") is None and counter(series, "step") is not None
    return "step" if by_step else "epoch"


def spacing(series: Series, unit: Unit) -> float | None:
    """From one check to the next. None if the log does not count in this unit."""
    at = counter(series, unit)
    if at is None:
        return None
    gaps, is_whole = np.diff(at), _is_whole(at)
    if is_whole and (gaps == 0).mean() > 0.25:  # several checks in each epoch
        return 1 / int(np.unique(at, return_counts=True)[1].max())
    if series.library == "Lightning" and unit == "epoch" and is_whole:
        return float(np.gcd.reduce(at.astype(int) + 1))  # it checks every nth, so a gap is no sign
    usual = np.quantile(gaps[gaps > 0], 0.5, method="lower")
    if is_whole:
        return float(usual)
    return float(gaps[np.abs(gaps - usual) <= usual / 4 + _ROUNDING].mean())


def rounds_apart(series: Series) -> int:
    return max(round(spacing(series, "round") or 1), 1) if is_boosted(series) else 1


def counts_from_zero(series: Series, unit: Unit) -> bool:
    """Whether its last epoch of 100 is called 99. Transformers' 0 is a check before training."""
    at = counter(series, unit)
    if at is None or not _is_whole(at) or series.library == "Transformers":
        return False
    if series.library in ("Lightning", "XGBoost", "CatBoost"):
        return True
    return bool(at[0] == 0 or (spacing(series, unit) or 1) - 1 == at[0])


def checks_in(series: Series, amount: float, unit: Unit) -> float:
    """A log that does not count in this unit is taken to check once in each."""
    return amount / (spacing(series, unit) or 1)


def checks_trained(series: Series, check: int | None = None) -> float:
    """Up to this check or else the end, from the start of training, which a paste may not show."""
    unit = usual_unit(series)
    at, apart = counter(series, unit), spacing(series, unit)
    if at is None or apart is None:
        return check or len(series.values)
    done = at[check - 1 if check else -1] + counts_from_zero(series, unit)
    ends_an_epoch = not check and math.ceil(done) - done < apart  # before another check was due
    return float((math.ceil(done) if ends_an_epoch else done) / apart)


def checks_planned(series: Series) -> float | None:
    """None also for a plan that the log overruns, or in steps that it does not count."""
    planned, unit = series.stated.planned, series.stated.planned_unit
    at = counter(series, unit)
    if planned and unit == "step" and at is None and (reached := series.stated.reached):
        share = reached / planned
        return checks_trained(series, len(series.values) if share < 1 else None) / share
    if planned is None or (at is None and (unit == "step" or counter(series, "step") is not None)):
        return None
    if at is None:
        return planned if planned >= len(series.values) else None
    if at[-1] > planned + 1:
        return None
    return checks_in(series, max(planned, at[-1] + counts_from_zero(series, unit)), unit)


def checks_left(series: Series) -> float | None:
    """Of the plan, where the log ends."""
    planned, stated = checks_planned(series), series.stated
    if planned is None:
        return None
    unit, at = stated.planned_unit, counter(series, stated.planned_unit)
    if at is None and stated.reached and stated.planned:
        return planned * max(1 - stated.reached / stated.planned, 0)
    reached = max(stated.reached or 0, len(series.values) if at is None else at[-1])
    return max(planned - checks_in(series, reached + counts_from_zero(series, unit), unit), 0)


def starts_late(series: Series) -> bool:
    unit = usual_unit(series)
    at = counter(series, unit)
    if at is None:
        return False
    # Where whole epochs are printed for several checks each, the first is at epoch 1.
    return bool(at[0] > 2.5 * max(spacing(series, unit) or 1, _is_whole(at)))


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
