"""An Optuna study in SQLite: each trial's intermediate values are a run."""

import sqlite3
from contextlib import closing
from dataclasses import replace
from itertools import count, groupby
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from ...errors import InputError, first_line
from ..series import Series, check_width

_TABLES = {"studies", "study_directions", "trials", "trial_params", "trial_intermediate_values"}
# A study does not name its library, but the parameters that it tunes do. The first match wins.
_PARAMETERS = {
    "LightGBM": {"num_leaves", "lambda_l1", "lambda_l2", "feature_fraction", "bagging_fraction"}
    | {"min_child_samples", "min_data_in_leaf"},
    "CatBoost": {"l2_leaf_reg", "bagging_temperature", "random_strength", "bootstrap_type"},
    "XGBoost": {"booster", "min_child_weight", "colsample_bytree", "grow_policy"},
}
_MOST_STEPS = 100_000  # of the database's engine, in thousands: far beyond any study that fits
_QUERY = """
    SELECT substr(study_name, 1, 100), number, direction = 'MAXIMIZE', step, intermediate_value
    FROM trial_intermediate_values
    JOIN trials USING (trial_id) JOIN studies USING (study_id)
    JOIN study_directions USING (study_id)
    WHERE objective = 0 ORDER BY study_id, number, step LIMIT 1000000
"""


class _Report(NamedTuple):
    """A row of the query."""

    study: str
    trial: int
    maximize: int
    step: int
    value: float | None


def read_optuna_study(content: bytes) -> list[Series] | None:
    if not content.startswith(b"SQLite format 3\0"):
        return None
    try:
        rows, tuned = _rows(content)
        library = next((name for name, of_it in _PARAMETERS.items() if of_it & tuned), None)
        several = len({row.study for row in rows}) > 1
        found = []
        for (study, trial, maximize), points in groupby(
            rows, attrgetter("study", "trial", "maximize")
        ):
            steps, values = np.array([(point.step, point.value) for point in points], float).T
            label = f"{study} value" if several else "intermediate value"
            run = f"{study} trial {trial}" if several else f"trial {trial}"
            at = {"step": steps}
            series = Series(label, values, at, run=run, form="an Optuna study", library=library)
            found.append(replace(series, maximize=bool(maximize), stopped_on=True))
            check_width(len(found))
    except InputError:
        raise
    except (sqlite3.Error, ValueError, MemoryError) as error:
        raise InputError(f"The SQLite file cannot be read: {first_line(error)}") from error
    if not found:
        raise InputError("The study has no intermediate values. Trials log them with trial.report.")
    return found


def _rows(content: bytes) -> tuple[list[_Report], set[str]]:
    """The reported values, and the names of the tuned parameters."""
    with closing(sqlite3.connect(":memory:")) as database:
        # These two bytes ask for a write-ahead log on disk, which a copy in memory cannot have.
        database.deserialize(content[:18] + b"\1\1" + content[20:])
        steps = count()
        database.set_progress_handler(lambda: next(steps) > _MOST_STEPS, 1000)
        database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, 100_000)
        tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        if not {name for (name,) in tables} >= _TABLES:
            raise InputError(
                "This is an SQLite database, but no Optuna study. "
                "Export its table: pandas.read_sql_table('metrics', URL).to_csv('log.csv')"
            )
        tuned = database.execute("SELECT DISTINCT param_name FROM trial_params LIMIT 1000")
        return list(map(_Report._make, database.execute(_QUERY))), {name for (name,) in tuned}
