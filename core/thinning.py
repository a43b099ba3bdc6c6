"""Fewer points to draw. Nothing is ever decided on a thinned curve."""

import numpy as np


def points_to_draw(values: np.ndarray, *checks: int | None, buckets: int = 400) -> np.ndarray:
    """Indices of each stretch's lowest and highest value, both ends, and these checks (from 1)."""
    if len(values) <= 2 * buckets:
        return np.arange(len(values))
    size = -(-len(values) // buckets)
    stretches = np.pad(values, (0, -len(values) % size), "edge").reshape(-1, size)
    starts = np.arange(len(stretches)) * size
    wanted = [0, len(values) - 1, *(check - 1 for check in checks if check)]
    found = np.concatenate([starts + stretches.argmin(1), starts + stretches.argmax(1), wanted])
    return np.unique(found.clip(max=len(values) - 1))
