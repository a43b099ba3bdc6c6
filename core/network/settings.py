"""What defines a training run, and which of its curves a rule can watch."""

import math
from dataclasses import dataclass, replace
from typing import Any, Literal

from ..errors import InputError

type Watch = Literal["validation_loss", "validation_accuracy", "training_loss"]


@dataclass(frozen=True)
class Recipe:
    train_size: int
    validation_size: int
    nesterov: bool


RECIPES = {"lesson": Recipe(299, 501, nesterov=False), "sklearn": Recipe(300, 500, nesterov=True)}
TEST_SIZE = 997
LARGEST_SEED = 999_999
MOST_PATIENCE = 50  # on the page

# The costliest corner of these ranges takes under 3 s of CPU.
LIMITS: dict[str, tuple[Any, Any]] = {
    "seed": (0, LARGEST_SEED),
    "noise": (0, 100),
    "train_size": (50, 800),
    "hidden": (2, 128),
    "learning_rate": (0.001, 10.0),
    "batch_size": (4, 800),
    "epochs": (10, 200),
    "weight_decay": (0.0, 1.0),
    "dropout": (0.0, 0.9),
    "validation_size": (10, 501),
}


@dataclass(frozen=True)
class Settings:
    """Everything that training depends on. Patience is not here, so changing it never trains."""

    seed: int = 0
    noise: float = 20  # percent of training labels that are redrawn
    recipe: str = "lesson"
    noisy_validation: bool = False
    train_size: int | None = None  # None: the recipe's
    hidden: int = 32
    learning_rate: float = 0.05
    batch_size: int = 32
    epochs: int = 100
    weight_decay: float = 0.0  # this times each weight, but no bias, is added to its gradient
    dropout: float = 0.0  # the share of the hidden units that each training image goes without
    validation_size: int | None = None  # None: the recipe's

    def __post_init__(self) -> None:
        if self.recipe not in RECIPES:
            raise InputError(f"The recipe must be {' or '.join(RECIPES)}, not {self.recipe!r}.")
        for name, (low, high) in LIMITS.items():
            value = getattr(self, name)
            if value is not None and not low <= value <= high:
                what = name.replace("_", " ")
                raise InputError(f"The {what} must be from {low:g} to {high:g}, not {value}.")

    @property
    def training_images(self) -> int:
        return self.train_size or RECIPES[self.recipe].train_size

    @property
    def shape(self) -> Settings:
        """What runs must share to be trained as one stack: all but their data and their luck."""
        return replace(self, seed=0, noise=0, noisy_validation=False, validation_size=None)

    @property
    def effort(self) -> float:
        """Roughly the CPU time of a run in a stack, as a multiple of the default run's."""
        steps = math.ceil(self.training_images / self.batch_size)

        def cost(epochs: int, hidden: int, images: int, steps: int) -> int:
            return epochs * (hidden + 20) * (3 * images + 80 * steps + 700)  # fitted to timings

        plain = cost(self.epochs, self.hidden, self.training_images, steps) / cost(100, 32, 299, 10)
        return plain * (1.4 if self.dropout else 1)
