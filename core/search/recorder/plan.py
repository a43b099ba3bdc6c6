"""What a person asks to have recorded, and all that follows from it on one table."""

import platform
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import InputError
from ..learners import learner_class
from ..learners.tunable import checked_space
from ..libraries import Parameters, fixed_parameters
from ..metrics import scored_metrics, watched_metric
from ..recording.format import LADDER, MOST_ROUNDS, MOST_TRIALS
from ..spaces import Space, default_space, space_as_json
from ..table.dataset import Dataset


@dataclass(frozen=True)
class Search:
    library: str = "lightgbm"
    trials: int = 100
    max_rounds: int = 4000
    seed: int = 0
    metric: str | None = None  # None: the task's loss
    space: Space | None = None  # None: the library's default
    title: str = ""
    credit: str = ""

    def __post_init__(self) -> None:
        if self.trials > MOST_TRIALS or self.trials * self.max_rounds > MOST_ROUNDS:
            raise InputError(
                f"The limit is {MOST_TRIALS:,} trials, and {MOST_ROUNDS:,} rounds over all trials."
            )


@dataclass(frozen=True)
class Plan:
    """A search with nothing left open. It is also the recording's metadata."""

    title: str
    credit: str
    library: str
    trials: int
    max_rounds: int
    seed: int
    task: str
    metric: str
    test_metrics: list[str]
    space: Space
    fixed: Parameters
    ladder: dict[float, int]
    table: dict[str, Any]
    fingerprint: str
    versions: dict[str, str]

    def metadata(self) -> dict[str, Any]:
        ladder = [
            {"learning_rate": rate, "patience": patience} for rate, patience in self.ladder.items()
        ]
        return asdict(self) | {"space": space_as_json(self.space), "ladder": ladder}


def plan_search(dataset: Dataset, search: Search) -> Plan:
    library, task = search.library, dataset.task
    metric = watched_metric(task, search.metric)
    return Plan(
        search.title or Path(dataset.description["file"]).stem,
        search.credit,
        library,
        search.trials,
        search.max_rounds,
        search.seed,
        task,
        metric,
        scored_metrics(task, metric),
        checked_space(library, task, search.space)
        if search.space
        else default_space(library, task),
        fixed_parameters(library, task, metric, len(dataset.classes)),
        LADDER,
        dataset.description,
        dataset.fingerprint(),
        {
            library: learner_class(library).version,
            "numpy": np.__version__,
            "python": platform.python_version(),
        },
    )
