"""The front door: read a table, search within the time, refit, and hand over a model."""

import math
import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from numbers import Integral, Real
from pathlib import Path
from time import monotonic
from typing import Any

from pandas.api.types import is_list_like

from ...errors import InputError
from ..learners import learner_class
from ..learners.tunable import checked_space
from ..libraries import fixed_parameters
from ..metrics import watched_metric
from ..spaces import fitting_space, read_space, space_from_json
from ..table.dataset import TableOptions, load_dataset
from .budget import Budget
from .finishing import finish
from .model import Model
from .progress import supervise
from .search import RunningSearch, Settings
from .threads import share_cores

# On a small table, the best of many trials on one validation set is mostly the luckiest. So they
# are judged on four folds, if the time is enough for that.
_SMALL_TABLE, _ROWS_A_SECOND = 20_000, 500

type Names = str | Iterable[str]


def fit(
    table: Any,
    label: str,
    seconds: float = 60,
    *,
    task: str | None = None,
    positive: object = None,
    drop: Names = (),
    category: Names = (),
    split_by: str | None = None,
    group_by: str | None = None,
    sample: int | None = None,
    library: str = "lightgbm",
    metric: str | None = None,
    space: dict[str, Any] | str | os.PathLike[str] | None = None,
    trials: int | None = None,
    patience: int | None = None,
    max_rounds: int = 4000,
    seed: int = 0,
    jobs: int = -1,
    progress: bool = True,
    started: float | None = None,
) -> Model:
    """A model that predicts `label` from the other columns of a DataFrame, or of a file.

    The arguments are the `fit` command's options. `seconds` count from `started`, a reading of
    `time.monotonic()`, which is now by default. Ctrl-C ends the search and keeps the best so far.
    """
    started = monotonic() if started is None else started
    _check_seconds(seconds)
    _check_whole(1, sample=sample, trials=trials, patience=patience, max_rounds=max_rounds)
    _check_whole(0, seed=seed)
    _check_whole(-1, jobs=jobs)
    library = library.lower()
    learner_type = learner_class(library)  # a missing extra is reported before a long read
    own_space = None
    if space is not None:
        is_file = isinstance(space, str | os.PathLike)
        own_space = read_space(Path(str(space))) if is_file else space_from_json(space)

    positive = None if positive is None else str(positive)
    reading = TableOptions(
        label, positive, _names(drop), _names(category), split_by, group_by, sample, task
    )
    dataset = load_dataset(table, reading, seed)
    metric = watched_metric(dataset.task, metric)
    drawn_from = (
        checked_space(library, dataset.task, own_space)
        if own_space
        else fitting_space(library, dataset.task)
    )
    settings = Settings(metric, drawn_from, trials, patience, max_rounds, seed)

    workers, threads = share_cores(jobs, len(dataset.train))
    fixed = fixed_parameters(library, dataset.task, metric, len(dataset.classes))
    budget = Budget(seconds, started, dataset.description["split_rows"], workers)
    is_small = len(dataset.rows) <= min(_SMALL_TABLE, _ROWS_A_SECOND * seconds)
    folds = [dataset, *(dataset.other_folds() if is_small else [])]
    search = RunningSearch(
        [learner_type(fold, fixed, seed, threads) for fold in folds], settings, budget
    )

    def search_and_refit() -> Model:
        with ThreadPoolExecutor(workers) as pool:
            return finish(search, *search.run(pool), pool)

    return supervise(search_and_refit, search, progress)


def _names(given: Any) -> tuple[str, ...]:
    if is_list_like(given):
        return tuple(given)
    return () if given is None else (given,)


def _check_seconds(seconds: object) -> None:
    if not isinstance(seconds, Real) or not 0 < float(seconds) < math.inf:
        raise InputError(f"The time must be more than 0 seconds, not {seconds!r}.", "seconds")


def _check_whole(least: int, **numbers: object) -> None:
    for name, number in numbers.items():
        if number is not None and not (isinstance(number, Integral) and int(number) >= least):
            raise InputError(f"{name} must be a whole number from {least}, not {number!r}.")
