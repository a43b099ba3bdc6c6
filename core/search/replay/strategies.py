"""The ways to search, as data."""

from dataclasses import dataclass

from ..scouting import STAGES, Stage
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
class Scouting:
    stages: tuple[Stage, ...]


@dataclass(frozen=True)
class Untuned:
    """No search: one model with the library's defaults, stopped early."""


type Search = Tuning | Stopping | Scouting
type Strategy = Search | Untuned
RECOMMENDED = Scouting(STAGES)


def named_strategies(
    patience: int = ARTICLE_PATIENCE, most_trees: int | None = None, pruning: str = "usual"
) -> dict[str, Strategy]:
    return {
        "tuned": Tuning(most_trees),
        "early_stopping": Stopping(patience),
        "pruned": Stopping(patience, PRUNING[pruning]),
        "scouted": RECOMMENDED,
    }
