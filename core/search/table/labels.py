"""The label column: which task it sets, and its values as the libraries take them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from ...errors import InputError, listed
from ...files.numbers import Numbers
from ...files.tables import Table
from ..metrics import TASKS
from .coding import category_codes

MOST_CLASSES = 100


@dataclass(frozen=True)
class Labels:
    task: str
    values: np.ndarray  # an index into `classes`, or the number to predict
    classes: list[str]  # none for regression; the negative and then the positive if binary
    merged_spellings: list[str]  # a few that count as the same class as another

    @property
    def strata(self) -> np.ndarray:
        """The groups whose shares a split keeps."""
        return self.values if self.classes else np.zeros(len(self.values), np.int8)

    @property
    def first_rows(self) -> np.ndarray:
        """Where each class first appears."""
        return np.unique(self.values, return_index=True)[1]


def read_labels(
    table: Table, name: str, task: str | None, positive: str | None, is_category: bool
) -> Labels:
    if task not in (None, *TASKS):
        raise InputError(f"The task is one of {listed(list(TASKS))}, not {task!r}.", "task")
    numbers = table.numbers(name)
    if task == "multiclass" and numbers is not None and _are_dotted_codes(numbers):
        numbers = None
    cells = table.columns[name] if numbers is None else pa.array(numbers.values, from_pandas=True)
    codes, classes = category_codes(cells)
    if len(empty := np.flatnonzero(~np.isfinite(codes if numbers is None else numbers.values))):
        where = f"{len(empty):,} of {len(codes):,} rows, first in row {empty[0] + 1}"
        raise InputError(f"The label {name!r} is missing in {where}. Fill or remove those rows.")
    holds = f"The label {name!r} has {len(classes):,} values ({listed(classes, 6)})"
    if len(classes) == 1:
        raise InputError(f"The label {name!r} has only one class ({listed(classes)}).")

    task = task or _plain_task(
        len(classes), None if numbers is None or is_category else numbers.values
    )
    if task is None:
        raise InputError(f"{holds}: whole numbers, so they may be classes or amounts.", "task")
    if positive is not None and task != "binary":
        raise InputError(f"Only a binary task has a positive class; this is {task}.", "positive")
    if task == "regression":
        if numbers is None:
            raise InputError(f"{holds}, and regression needs numbers.", "task")
        return Labels(task, numbers.values.astype(np.float32), [], [])
    if len(classes) > (most := 2 if task == "binary" else MOST_CLASSES):
        raise InputError(f"{holds}, and a {task} task takes {most} at most.", "task")

    ordered = sorted(classes)
    if task == "binary":
        chosen = _positive_class(classes, np.bincount(codes.astype(int)), positive)
        ordered.sort(key=lambda label: label == chosen)
    places = np.array([ordered.index(label) for label in classes], np.int8)
    return Labels(task, places[codes.astype(int)], ordered, _merged_spellings(cells))


def _are_dotted_codes(numbers: Numbers) -> bool:
    """As classes, 1.1 and 1.10 differ."""
    return bool(numbers.present.all() and (numbers.values % 1 > 0).any())


def _merged_spellings(cells: pa.Array) -> list[str]:
    spellings = cells.unique()
    is_merged = pd.Series(category_codes(spellings)[0]).duplicated(keep=False).to_numpy()
    return sorted(map(str, spellings.filter(is_merged).to_pylist()), key=str.lower)[:6]


def _plain_task(distinct: int, numbers: np.ndarray | None) -> str | None:
    if distinct == 2:
        return "binary"
    if numbers is None:
        return "multiclass"
    are_amounts = distinct > MOST_CLASSES or (numbers != numbers.round()).any()
    return "regression" if are_amounts else None


def _positive_class(classes: list[str], counts: np.ndarray, asked: str | None) -> str:
    if asked is None:
        rarer = min(classes, key=lambda label: (counts[classes.index(label)], label))
        return next((label for label in classes if label in ("1", "true", "yes")), rarer)
    chosen = asked.strip().lower()
    chosen = chosen if chosen in classes else chosen.removesuffix(".0")
    if chosen not in classes:
        raise InputError(f"{asked!r} is no class; the classes are {listed(classes)}.", "positive")
    return chosen
