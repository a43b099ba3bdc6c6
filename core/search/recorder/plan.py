"""What a person asks to have recorded, and all that follows from it on one table."""

import platform
import re
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import InputError
from ..libraries import LIBRARIES, Parameters, fixed_parameters
from ..metrics import scored_metrics, watched_metric
from ..recording.format import LADDER, MOST_ROUNDS, MOST_TRIALS
from ..spaces import Space, default_space, space_as_json
from .dataset import Dataset
from .learners import learner_class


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


# These would end a trial or change what it learns, behind the recorder's back.
_SET_BY_THE_RECORDER = re.compile(
    r"(n|num|max)_(iter|estimator|boost|tree|round).*|iterations|nrounds|early_stop.*|od_.*"
    r"|objective.*|loss.*|(eval_)?metric.*"
)


def _check_space(space: Space, library: str) -> None:
    """The libraries pass over a misspelt parameter in silence."""
    for name, source in space.items():
        if name in ("eta", "shrinkage_rate"):
            raise InputError(f"Call {name!r} 'learning_rate' in the search space.", "space")
        if _SET_BY_THE_RECORDER.fullmatch(name):
            raise InputError(f"{name!r} follows from the search, so it cannot be drawn.", "space")
        if name not in learner_class(library).parameter_names:
            raise InputError(f"{LIBRARIES[library].title} has no parameter {name!r}.", "space")
        if isinstance(source, tuple) and "dart" in source:
            raise InputError("'dart' rewrites earlier trees, so it cannot be replayed.", "space")


def plan_search(dataset: Dataset, search: Search) -> Plan:
    library, task = search.library, dataset.task
    metric = watched_metric(task, search.metric)
    space = search.space or default_space(library, task)
    _check_space(space, library)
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
        space,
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
