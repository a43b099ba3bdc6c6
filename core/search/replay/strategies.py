"""The ways to search, as data."""

from dataclasses import dataclass

from .pruning import Halving

ARTICLE_PATIENCE = 100
PRUNING = {"gentle": Halving(60, 2), "usual": Halving(20, 3), "hard": Halving(5, 4)}


@dataclass(frozen=True)
class Tuning:
    """The tree count is drawn like any other parameter, and nothing is watched."""

    most_trees: int | None = None  # None: as many as were recorded


@dataclass(frozen=True)
class Stopping:
    patience: int = ARTICLE_PATIENCE
    halving: Halving | None = None


@dataclass(frozen=True)
class Stage:
    learning_rate: float
    stopping: Stopping
    until: float  # the share of the whole budget at which this stage ends


@dataclass(frozen=True)
class Scouting:
    """Each stage takes the configurations best first, as the stage before it ranked them.

    A high learning rate needs few trees, and early stopping finds how few. So ranking
    configurations is cheap, and only the best are trained at a rate that gives a good model.
    """

    stages: tuple[Stage, ...]


Strategy = Tuning | Stopping | Scouting

# Chosen on validation results by tests/benchmarks/scouting.py.
RECOMMENDED = Scouting(
    (Stage(0.2, Stopping(3), 0.4), Stage(0.1, Stopping(20), 0.7), Stage(0.03, Stopping(100), 1))
)


def named_strategies(
    patience: int = ARTICLE_PATIENCE, most_trees: int | None = None, pruning: str = "usual"
) -> dict[str, Strategy]:
    return {
        "tuned": Tuning(most_trees),
        "early_stopping": Stopping(patience),
        "pruned": Stopping(patience, PRUNING[pruning]),
        "scouted": RECOMMENDED,
    }
