"""The training loop: stochastic gradient descent with momentum, on a stack of networks."""

from collections.abc import Iterator, Sequence

import numpy as np

from .batches import random_choices, shuffled_batches
from .digits import Examples
from .model import Weights, backward, decay_rates
from .settings import RECIPES, Settings
from .speed import constant

MOMENTUM = constant(0.9)


def train(
    settings: Settings, seeds: Sequence[int], examples: Sequence[Examples]
) -> Iterator[np.ndarray]:
    """Train one network per seed, in step. After each epoch, yield their weights, a row each."""
    starts, orders = zip(*(random_choices(settings, seed) for seed in seeds), strict=True)
    weights = Weights(np.stack(starts))
    gradient = Weights(np.zeros_like(weights.flat))
    velocity = np.zeros_like(weights.flat)
    learning_rate = constant(settings.learning_rate)
    decay = decay_rates(weights, settings.weight_decay)
    nesterov = RECIPES[settings.recipe].nesterov

    for epoch in shuffled_batches(settings, seeds, examples, orders):
        with np.errstate(all="ignore"):  # a run may diverge; its scores will say so
            for batch in epoch:
                backward(weights, batch, gradient)
                if settings.weight_decay:
                    gradient.flat += decay * weights.flat
                step = learning_rate * gradient.flat
                velocity *= MOMENTUM
                velocity -= step
                if nesterov:  # looks one step of momentum ahead
                    weights.flat += MOMENTUM * velocity - step
                else:
                    weights.flat += velocity
        yield weights.flat.copy()


def weights_by_network(
    settings: Settings, seeds: Sequence[int], examples: Sequence[Examples]
) -> Iterator[np.ndarray]:
    """Train to the end. Then give one network's weights at a time, a row per epoch."""
    by_epoch = list(train(settings, seeds, examples))
    return map(np.array, zip(*by_epoch, strict=True))
