"""What the shape of a curve says, where its name says too little."""

import numpy as np

from .series import Series


def rises_at_first(values: np.ndarray) -> bool:
    finite = values[np.isfinite(values)]
    early = finite[1 : max(3, len(finite) // 4)]
    return len(early) > 0 and bool(np.median(early) > finite[0])


def maximizes(series: Series) -> bool:
    """By the name; failing that, by the way the curve first moves: training helps at first."""
    known = series.meaning.maximize
    return rises_at_first(series.values) if known is None else known


def _losses(series: Series) -> np.ndarray:
    losses = -series.values if maximizes(series) else series.values
    return np.asarray(np.nan_to_num(losses, nan=1e300).clip(-1e300, 1e300))


def never_worsens(series: Series) -> bool:
    steps = np.diff(_losses(series))
    return len(steps) >= 10 and bool((steps <= 0).all())


def improves_to_the_end(series: Series) -> bool:
    losses = _losses(series)
    return bool(losses[-max(1, len(losses) // 10) :].min() == losses.min())


def is_fitted_better(series: Series, other: Series) -> bool:
    """As a training set is: it improves to the end, and ends beyond the other's best."""
    return improves_to_the_end(series) and bool(_losses(series)[-1] < _losses(other).min())
