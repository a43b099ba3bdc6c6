"""All that is random in training: the starting weights, the order of the images, and dropout."""

from collections.abc import Iterator, Sequence

import numpy as np

from .digits import CLASSES, Examples, load_digits
from .model import Batch, initial_weights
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


def dropout_masks(settings: Settings, rngs: Sequence[np.random.Generator]) -> np.ndarray:
    """One epoch's, as (networks, units, images): 0 for a unit that is dropped.

    The others are scaled up to keep the same mean, so that scoring can simply use every unit.
    """
    draws = np.empty((len(rngs), settings.training_images, settings.hidden), np.float32)
    for rng, own_draws in zip(rngs, draws, strict=True):
        rng.random(dtype=np.float32, out=own_draws)
    stays = draws >= settings.dropout
    return np.asarray(stays * np.float32(1 / (1 - settings.dropout))).mT


def shuffled_batches(
    settings: Settings,
    seeds: Sequence[int],
    examples: Sequence[Examples],
    orders: Sequence[np.ndarray],
) -> Iterator[list[Batch]]:
    """Each epoch's batches."""
    pairs = list(zip(examples, orders, strict=True))
    rows = np.stack([data.rows.astype(np.int16).take(order) for data, order in pairs], axis=1)
    labels = np.stack([data.labels.astype(np.int8).take(order) for data, order in pairs], axis=1)
    all_images, one_hot = load_digits().images, np.eye(CLASSES, dtype=np.float32)
    size, rngs = settings.batch_size, [np.random.default_rng([seed, 3]) for seed in seeds]
    batches = [np.s_[:, :, start : start + size] for start in range(0, rows.shape[2], size)]
    for epoch_rows, epoch_labels in zip(rows, labels, strict=True):
        images, targets = all_images.take(epoch_rows, 0).mT, one_hot.take(epoch_labels, 0).mT
        masks = dropout_masks(settings, rngs) if settings.dropout else None
        yield [
            (images[batch], targets[batch], None if masks is None else masks[batch])
            for batch in batches
        ]
