"""Is stopping the only cure for overfitting? Its rivals, with and without it, over many seeds."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ..stopping import Rule, value_at
from .findings import SMALL_FOR_SEEDS, Change
from .run import Stoppable
from .settings import LIMITS, Settings
from .study import stacks, train_stack

type Cure = Literal["none", "weight decay", "dropout", "both", "more data"]
type Trained = Mapping[Settings, Sequence[Stoppable]]  # the same seeds of each

MOST_SEEDS, FEWEST_SEEDS = 20, 5
_MOST_EFFORT = 300  # in default runs
# Each cure gets three tries, as (weight decay, dropout).
_STRENGTHS: dict[Cure, list[tuple[float, float]]] = {
    "weight decay": [(0.003, 0), (0.01, 0), (0.03, 0)],
    "dropout": [(0, 0.3), (0, 0.5), (0, 0.7)],
    "both": [(0.003, 0.5), (0.01, 0.3), (0.03, 0.1)],
}


def without_cures(settings: Settings) -> Settings:
    """It always starts from seed 0, so that a room's visitors share one comparison."""
    return replace(settings, seed=0, weight_decay=0.0, dropout=0.0)


def tries(plain: Settings) -> dict[Cure, list[Settings]]:
    found: dict[Cure, list[Settings]] = {"none": [plain]}
    for cure, strengths in _STRENGTHS.items():
        found[cure] = [
            replace(plain, weight_decay=decay, dropout=dropout) for decay, dropout in strengths
        ]
    if (doubled := 2 * plain.training_images) <= LIMITS["train_size"][1]:
        found["more data"] = [replace(plain, train_size=doubled)]
    return found


def every_try(plain: Settings) -> list[Settings]:
    return [settings for of_a_cure in tries(plain).values() for settings in of_a_cure]


def seeds_to_compare(plain: Settings) -> int:
    """0 if too few can be afforded."""
    affordable = int(_MOST_EFFORT / sum(settings.effort for settings in every_try(plain)))
    return min(affordable, MOST_SEEDS) if affordable >= FEWEST_SEEDS else 0


def cures_in_stages(plain: Settings) -> Iterator[Trained]:
    """All that is trained so far, after each small stack."""
    trained: dict[Settings, list[Stoppable]] = {}
    for settings in every_try(plain):
        for seeds in stacks(settings, seeds_to_compare(plain), largest=20):
            runs = [*trained.get(settings, []), *train_stack(settings, seeds)]
            trained = trained | {settings: runs}
            yield trained


@dataclass(frozen=True)
class Treatment:
    """A cure, either trained to the end or stopped early."""

    accuracies: np.ndarray  # on test, for each seed
    epochs: float  # that a seed costs with all its tries, in epochs of the plain run
    chosen: Settings

    @property
    def accuracy(self) -> float:
        return float(self.accuracies.mean())

    def against(self, rival: Treatment) -> Change:
        """A gap counts if it is twice its standard error. Both had the same seeds."""
        gaps = self.accuracies - rival.accuracies
        error = float(gaps.std(ddof=1)) / len(gaps) ** 0.5
        return Change(rival.accuracy, self.accuracy, max(2 * error, SMALL_FOR_SEEDS))


@dataclass(frozen=True)
class Cures:
    to_the_end: dict[Cure, Treatment]
    stopped: dict[Cure, Treatment]


def compare_cures(plain: Settings, trained: Trained, patience: int) -> Cures:
    never_stops = Rule(plain.epochs, keep_best=False)
    to_the_end, stopped = (
        {
            cure: _tuned({settings: trained[settings] for settings in of_a_cure}, rule, plain)
            for cure, of_a_cure in tries(plain).items()
        }
        for rule in (never_stops, Rule(patience))
    )
    return Cures(to_the_end, stopped)


def _tuned(trained: Trained, rule: Rule, plain: Settings) -> Treatment:
    """The try with the best mean validation accuracy, at the cost of all the tries.

    Validation loss would choose too weak a cure: a strong one makes a network less sure of itself.
    """
    scores = [[_kept_scores(run, rule) for run in runs] for runs in trained.values()]
    validation, test, epochs = np.array(scores).transpose(2, 0, 1)  # each is (tries, seeds)
    best = int(np.nan_to_num(validation.mean(axis=1)).argmax())
    chosen = list(trained)[best]
    cost = epochs.sum(axis=0).mean() * chosen.training_images / plain.training_images
    return Treatment(test[best], float(cost), chosen)


def _kept_scores(run: Stoppable, rule: Rule) -> tuple[float, float, int]:
    """Its validation accuracy and test accuracy, and the epochs trained."""
    result = run.result(rule)
    validation = value_at(run.validation.accuracy, result.kept)
    return validation, result.accuracy_kept, result.outcome.trained
