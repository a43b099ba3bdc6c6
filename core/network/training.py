"""The training loop: stochastic gradient descent with momentum, on a stack of networks."""

from collections.abc import Iterator, Sequence

import numpy as np
from threadpoolctl import threadpool_limits

from .digits import CLASSES, Examples, load_digits
from .model import Weights, gradient, initial_weights
from .settings import RECIPES, Settings

MOMENTUM = np.array(0.9, np.float32)  # NumPy would convert a plain float at every step


def train(
    settings: Settings, seeds: Sequence[int], examples: Sequence[Examples]
) -> Iterator[np.ndarray]:
    """Train one network per seed, in step. After each epoch, yield their weights, a row each."""
    starts, orders = zip(*(random_choices(settings, seed) for seed in seeds), strict=True)
    weights = Weights(np.stack(starts))
    step = Weights(np.empty_like(weights.flat))
    velocity = np.zeros_like(weights.flat)
    nesterov = RECIPES[settings.recipe].nesterov

    for epoch in shuffled_batches(examples, orders, settings.batch_size):
        with np.errstate(all="ignore"):  # a run may diverge; its scores will say so
            for images, targets in epoch:
                downhill = -settings.learning_rate / images.shape[1]  # per image of the batch
                gradient(weights, images, targets, downhill, out=step)
                velocity *= MOMENTUM
                velocity += step.flat
                weights.flat += MOMENTUM * velocity + step.flat if nesterov else velocity
        yield weights.flat.copy()


def random_choices(settings: Settings, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """A network's starting weights, and its order of images in each epoch (epochs, images)."""
    count = settings.training_images
    if settings.recipe == "sklearn":
        # `partial_fit` re-seeds on each call, so all epochs after the first share one order.
        state = np.random.RandomState(seed)
        start = initial_weights(settings.hidden, state)
        first, later = state.permutation(count), np.random.RandomState(seed).permutation(count)
        return start, np.stack([first] + [later] * (settings.epochs - 1))
    rng = np.random.default_rng([seed, 2])
    start = initial_weights(settings.hidden, rng)
    orders = rng.permuted(np.tile(np.arange(count), (settings.epochs, 1)), axis=1)
    return start, orders.astype(np.int16)


def shuffled_batches(
    examples: Sequence[Examples], orders: Sequence[np.ndarray], size: int
) -> Iterator[list[tuple[np.ndarray, np.ndarray]]]:
    """Each epoch's batches: images (networks, size, 65), one-hot labels (networks, 10, size)."""
    pairs = list(zip(examples, orders, strict=True))
    rows = np.stack([own.rows.astype(np.int16).take(order) for own, order in pairs], axis=1)
    labels = np.stack([own.labels.astype(np.int8).take(order) for own, order in pairs], axis=1)
    all_images, one_hot = load_digits()[0], np.eye(CLASSES, dtype=np.float32)
    batches = [slice(start, start + size) for start in range(0, rows.shape[2], size)]
    for epoch_rows, epoch_labels in zip(rows, labels, strict=True):
        images, targets = all_images.take(epoch_rows, 0), one_hot.take(epoch_labels, 0).mT.copy()
        yield [(images[:, batch], targets[:, :, batch]) for batch in batches]


def use_one_thread() -> None:
    """The matrices are too small to share out: BLAS threads only spin and slow other visitors."""
    threadpool_limits(1, "blas")
