"""Faster spellings of plain operations. The arrays are so small that a call's overhead shows."""

from functools import lru_cache

import numpy as np
from threadpoolctl import threadpool_limits

largest = np.maximum.reduce  # np.max, without its wrapper
total = np.add.reduce  # np.sum, likewise


@lru_cache(maxsize=64)
def constant(value: float) -> np.ndarray:
    """NumPy would convert a plain float anew at every step."""
    return np.array(value, np.float32)


def relu(values: np.ndarray) -> np.ndarray:
    """max(values, 0), in place. It is four times faster against an array than against a number."""
    np.maximum(values, _zeros(values.shape), out=values)
    return values


@lru_cache(maxsize=16)
def _zeros(shape: tuple[int, ...]) -> np.ndarray:
    return np.zeros(shape, np.float32)


def use_one_thread() -> None:
    """The matrices are too small to share out: BLAS threads only spin and slow other visitors."""
    threadpool_limits(1, "blas")
