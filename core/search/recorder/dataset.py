"""A user's table to training, validation and test arrays."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import InputError
from ...files.tables import Table
from .labels import category_codes, read_labels
from .splits import Partition, check_sizes, sample_rows, split_at_random, split_by_time
from .table_file import TableFile

_LARGEST = float(np.finfo(np.float32).max) / 2


@dataclass(frozen=True)
class TableOptions:
    label: str
    positive: str | None = None
    drop: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()  # read as categories even if they look like numbers
    split_by: str | None = None
    sample: int | None = None
    task: str | None = None  # None: as the label makes plain


@dataclass(frozen=True)
class Rows:
    features: np.ndarray  # (rows, features) float32; a category is a code from 0, missing is NaN
    labels: np.ndarray  # (rows,) a class from 0, or the number to predict


@dataclass(frozen=True)
class Dataset:
    train: Rows
    validation: Rows
    test: Rows
    categorical: list[int]
    task: str
    classes: list[str]
    description: dict[str, Any]  # what a recording says about its data

    def fingerprint(self) -> str:
        """Changes with anything that changes what the library is given."""
        digest = hashlib.sha256(repr(self.categorical).encode())
        for rows in (self.train, self.validation, self.test):
            digest.update(rows.features.data)
            digest.update(rows.labels.data)
        return digest.hexdigest()


def load_dataset(path: Path, options: TableOptions, seed: int) -> Dataset:
    file = TableFile(path)
    label = file.find(options.label, "label")
    time = None if options.split_by is None else file.find(options.split_by, "split_by")
    dropped = {file.find(name, "drop") for name in options.drop}
    forced = {file.find(name, "category") for name in options.categories}
    left_out = {label, time, *dropped, *file.row_indices}
    names = [name for name in file.names if name not in left_out]
    if not names:
        raise InputError("No column is left to learn from.")

    table = file.read([label, *names, *([time] if time else [])])
    labels = read_labels(table, label, options.task, options.positive)
    rng = np.random.default_rng(seed)
    rows = sample_rows(labels, options.sample, rng)
    split = split_by_time(table, time, rows) if time else split_at_random(labels, rows, rng)
    check_sizes(split, labels)
    parts, categorical = _read_features(table, names, forced, split, labels.values)
    description = {
        "file": path.name,
        "sha256": file.sha256,
        "rows": table.rows,
        "label": label,
        "classes": labels.classes,
        "features": names,
        "categories": [names[index] for index in categorical],
        "dropped": sorted(dropped),
        "split": split.method,
        "split_rows": [len(part.labels) for part in parts],
    }
    if labels.task == "binary":
        description["positive"] = labels.classes[1]
        description["split_positives"] = [int(part.labels.sum()) for part in parts]
    train, validation, test = parts
    return Dataset(train, validation, test, categorical, labels.task, labels.classes, description)


def _read_features(
    table: Table, names: list[str], forced: set[str], split: Partition, labels: np.ndarray
) -> tuple[list[Rows], list[int]]:
    parts = [Rows(np.empty((len(r), len(names)), np.float32), labels[r]) for r in split.parts]
    categorical = []
    for index, name in enumerate(names):
        try:
            numbers = None if name in forced else table.numbers(name)
        except InputError as error:
            raise InputError(str(error), "category", "drop") from error
        if numbers is None:
            categorical.append(index)
            values, _ = category_codes(table.columns[name])
        else:
            values = numbers.values
        for part, rows in zip(parts, split.parts, strict=True):
            part.features[:, index] = values[rows].clip(-_LARGEST, _LARGEST)
    return parts, categorical
