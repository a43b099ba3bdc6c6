"""The network, 64 pixels → hidden ReLU units → 10 digits, and its gradient.

Every array starts with an axis of networks, so one NumPy call serves a whole stack of seeds or
epochs. Images run along the last axis, which lets softmax work on whole rows at once.
"""

from functools import lru_cache

import numpy as np

from .digits import CLASSES, PIXELS


class Weights:
    """Both layers as views of one flat array, so an optimiser step is one operation."""

    def __init__(self, flat: np.ndarray) -> None:
        count, size = flat.shape
        hidden = (size - CLASSES) // (PIXELS + 1 + CLASSES)
        first_size = hidden * (PIXELS + 1)
        self.flat = flat
        # In each layer, the last column is the bias.
        self.first = flat[:, :first_size].reshape(count, hidden, PIXELS + 1)
        self.second = flat[:, first_size:].reshape(count, CLASSES, hidden + 1)
        self.second_backward = self.second[:, :, :-1].mT


def initial_weights(hidden: int, rng: np.random.Generator | np.random.RandomState) -> np.ndarray:
    """Glorot-uniform weights and biases, drawn in scikit-learn's order."""
    layers = []
    for inputs, outputs in (PIXELS, hidden), (hidden, CLASSES):
        bound = np.sqrt(6 / (inputs + outputs))
        layers.append(rng.uniform(-bound, bound, (inputs + 1, outputs)).T.ravel())
    return np.concatenate(layers).astype(np.float32)


def forward(weights: Weights, images: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Images (…, 65, n) to hidden activity (networks, hidden + 1, n) and logits (networks, 10, n).

    The largest logit of each image is 0, so that `exp` cannot overflow.
    """
    count, units, _ = weights.first.shape
    hidden = np.empty((count, units + 1, images.shape[-1]), images.dtype)
    np.matmul(weights.first, images, out=hidden[:, :-1])
    hidden[:, -1] = 1  # the second layer's bias input
    np.maximum(hidden, _zeros(hidden.shape), out=hidden)
    logits = weights.second @ hidden
    logits -= np.maximum.reduce(logits, axis=1, keepdims=True)
    return hidden, logits


def gradient(
    weights: Weights, images: np.ndarray, targets: np.ndarray, scale: float, out: Weights
) -> None:
    """`scale` times the gradient of the summed cross-entropy. Images are (networks, n, 65)."""
    hidden, logits = forward(weights, images.mT)
    error = np.exp(logits, out=logits)
    error /= _SUM_OVER_CLASSES @ error  # softmax
    error -= targets  # the loss's derivative by the logits: probability minus one-hot label
    error *= scale
    np.matmul(error, hidden.mT, out=out.second)
    hidden_error = weights.second_backward @ error
    hidden_error *= hidden[:, :-1] > _ZERO  # ReLU passes error back only where it was active
    np.matmul(hidden_error, images, out=out.first)


_ZERO = np.zeros((), np.float32)
_SUM_OVER_CLASSES = np.ones((CLASSES, CLASSES), np.float32)


@lru_cache(maxsize=16)
def _zeros(shape: tuple[int, ...]) -> np.ndarray:
    """`np.maximum` is four times faster against an array than against the number 0."""
    return np.zeros(shape, np.float32)
