"""The network, 64 pixels → hidden ReLU units → 10 digits, and its gradient.

Every array starts with an axis of networks, so one NumPy call serves a whole stack of seeds or
epochs. An image is a column, with a 65th pixel that is always 1 and whose weight is the bias.
"""

import numpy as np

from .digits import CLASSES, PIXELS
from .speed import constant, largest, relu, total

# Images (networks, 65, size), one-hot labels (networks, 10, size), and any dropout mask.
type Batch = tuple[np.ndarray, np.ndarray, np.ndarray | None]


class Weights:
    """The layers as views of one flat array, so that the optimiser can move them all at once."""

    def __init__(self, flat: np.ndarray) -> None:
        networks, size = flat.shape
        units = (size - CLASSES) // (PIXELS + 1 + CLASSES)
        in_first = units * (PIXELS + 1)
        self.flat = flat
        self.first = flat[:, :in_first].reshape(networks, units, PIXELS + 1)
        self.second = flat[:, in_first:-CLASSES].reshape(networks, CLASSES, units)
        self.second_bias = flat[:, -CLASSES:].reshape(networks, CLASSES, 1)


def forward(
    weights: Weights, images: np.ndarray, dropout_mask: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    hidden = relu(weights.first @ images)  # (networks, units, images)
    if dropout_mask is not None:
        hidden *= dropout_mask
    logits = weights.second @ hidden  # (networks, digits, images)
    logits += weights.second_bias
    # This changes no probability, and `exp` can then not overflow.
    logits -= largest(logits, axis=1, keepdims=True)
    return hidden, logits


def softmax(logits: np.ndarray) -> np.ndarray:
    odds: np.ndarray = np.exp(logits)
    odds /= total(odds, axis=1, keepdims=True)
    return odds


def backward(weights: Weights, batch: Batch, gradient: Weights) -> None:
    """Fill `gradient` with that of the batch's mean cross-entropy."""
    images, targets, dropout_mask = batch
    hidden, logits = forward(weights, images, dropout_mask)

    error = softmax(logits)
    error -= targets  # the loss's derivative by the logits
    error /= constant(images.shape[-1])
    np.matmul(error, hidden.mT, out=gradient.second)
    total(error, axis=2, keepdims=True, out=gradient.second_bias)

    hidden_error = weights.second.mT @ error
    if dropout_mask is not None:
        hidden_error *= dropout_mask
    hidden_error *= np.sign(hidden)  # ReLU's slope: 1 where it was active, else 0
    np.matmul(hidden_error, images.mT, out=gradient.first)


def decay_rates(weights: Weights, weight_decay: float) -> np.ndarray:
    """Times the weights, these give the gradient of weight decay. It spares the biases."""
    rates = Weights(np.zeros_like(weights.flat[:1]))
    rates.first[:, :, :PIXELS] = weight_decay
    rates.second[:] = weight_decay
    return rates.flat


def initial_weights(units: int, rng: np.random.Generator | np.random.RandomState) -> np.ndarray:
    """Glorot-uniform weights and biases, drawn in scikit-learn's order."""

    def layer(inputs: int, outputs: int) -> np.ndarray:
        bound = np.sqrt(6 / (inputs + outputs))
        return rng.uniform(-bound, bound, (inputs + 1, outputs)).T  # the last column is the bias

    first, second = layer(PIXELS, units), layer(units, CLASSES)
    return np.concatenate([first, second[:, :-1], second[:, -1]], axis=None, dtype=np.float32)
