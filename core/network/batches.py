"""All that is random in training: the starting weights, and the order of the images."""

from collections.abc import Iterator, Sequence

import numpy as np

from .digits import CLASSES, Examples, load_digits
from .model import initial_weights
from .settings import Settings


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
    """Each epoch's batches: images (networks, 65, size), one-hot labels (networks, 10, size)."""
    pairs = list(zip(examples, orders, strict=True))
    rows = np.stack([data.rows.astype(np.int16).take(order) for data, order in pairs], axis=1)
    labels = np.stack([data.labels.astype(np.int8).take(order) for data, order in pairs], axis=1)
    all_images, one_hot = load_digits().images, np.eye(CLASSES, dtype=np.float32)
    batches = [slice(start, start + size) for start in range(0, rows.shape[2], size)]
    for epoch_rows, epoch_labels in zip(rows, labels, strict=True):
        images, targets = all_images.take(epoch_rows, 0).mT, one_hot.take(epoch_labels, 0).mT
        yield [(images[:, :, batch], targets[:, :, batch]) for batch in batches]
