"""A user's table to training, validation and test arrays."""

import hashlib
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...errors import InputError
from ...files.tables import Table
from .coding import Column, learn_coding
from .labels import Labels, read_labels
from .source import open_table
from .splits import (
    FEWEST_ROWS,
    Partition,
    check_sizes,
    sample_rows,
    split_at_random,
    split_by_group,
    split_by_time,
)

_DISTINCT_IN_AN_IDENTIFIER = 0.9  # of the rows


@dataclass(frozen=True)
class TableOptions:
    label: str
    positive: str | None = None
    drop: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()  # read as categories even if they look like numbers
    split_by: str | None = None
    group_by: str | None = None
    sample: int | None = None
    task: str | None = None  # None: as the label makes plain

    def __post_init__(self) -> None:
        if self.split_by is not None and self.group_by is not None:
            raise InputError(
                "Split by time or by group, not both: a group's rows can span several periods.",
                "split_by",
                "group_by",
            )


@dataclass(frozen=True)
class Rows:
    features: np.ndarray  # (rows, features) float32; a category is a code from 0, missing is NaN
    labels: np.ndarray  # (rows,) a class from 0, or the number to predict

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, part: slice | np.ndarray) -> Rows:
        return Rows(self.features[part], self.labels[part])


@dataclass(frozen=True)
class Dataset:
    rows: Rows  # training, then validation, then test rows, so that joining sets copies nothing
    validation_start: int
    test_start: int
    thirds: np.ndarray | None  # of the training rows; see `Partition`
    columns: list[Column]
    decimal_comma: bool | None
    task: str
    classes: list[Any]  # by their codes, and as the table's owner spells them
    description: dict[str, Any]  # what a recording or a model says about its data

    @property
    def train(self) -> Rows:
        return self.rows[: self.validation_start]

    @property
    def validation(self) -> Rows:
        return self.rows[self.validation_start : self.test_start]

    @property
    def test(self) -> Rows:
        return self.rows[self.test_start :]

    @property
    def categorical(self) -> list[int]:
        return [place for place, column in enumerate(self.columns) if column.kind == "category"]

    def other_folds(self) -> list[Dataset]:
        """The same rows, with each third of the training rows validating in turn."""
        folds = []
        for third in range(0 if self.thirds is None else 3):
            sets = np.repeat([0, 0, 2], [len(self.train), len(self.validation), len(self.test)])
            sets[: self.validation_start] = self.thirds == third
            rows = self.rows[sets.argsort(kind="stable")]
            folds.append(replace(self, rows=rows, validation_start=(sets == 0).sum(), thirds=None))
        return [fold for fold in folds if fold._can_judge()]

    def _can_judge(self) -> bool:
        counts = [len(np.unique(rows.labels)) for rows in (self.train, self.validation)]
        return len(self.validation) >= FEWEST_ROWS / 2 and min(counts) >= len(self.classes)

    def fingerprint(self) -> str:
        """Changes with anything that changes what the library is given."""
        digest = hashlib.sha256(repr(self.categorical).encode())
        for rows in (self.train, self.validation, self.test):
            digest.update(rows.features.data)
            digest.update(rows.labels.data)
        return digest.hexdigest()


def load_dataset(path_or_frame: object, options: TableOptions, seed: int) -> Dataset:
    source = open_table(path_or_frame)
    label = source.find(options.label, "label")
    time = None if options.split_by is None else source.find(options.split_by, "split_by")
    group = None if options.group_by is None else source.find(options.group_by, "group_by")
    dropped = {source.find(name, "drop") for name in options.drop}
    forced = {source.find(name, "category") for name in options.categories}
    forced.update(source.declared_categories)
    left_out = {label, time, group, *dropped, *source.row_indices}
    names = [name for name in source.names if name not in left_out]

    table = source.read([label, *names, *filter(None, [time, group])])
    labels = read_labels(table, label, options.task, options.positive, label in forced)
    split = _split(table, labels, time, group, options.sample, seed)
    order = np.concatenate(split.parts)
    columns, features = _features(table, names, forced, order)
    kept = [column.name for column in columns]
    description = {
        "file": source.file_name,
        "sha256": source.sha256,
        "rows": table.rows,
        "label": label,
        "classes": labels.classes,
        "merged_spellings": labels.merged_spellings,
        "features": kept,
        "categories": [column.name for column in columns if column.kind == "category"],
        "dates": [column.name for column in columns if column.kind == "date"],
        "dropped": sorted(dropped),
        "identifiers": sorted(set(names) - set(kept)),
        "split": split.method,
        "group_by": group,
        "split_rows": [len(part) for part in split.parts],
    }
    if labels.task == "binary":
        description["positive"] = labels.classes[1]
        description["split_positives"] = [int(labels.values[part].sum()) for part in split.parts]
    return Dataset(
        Rows(features, labels.values[order]),
        len(split.parts[0]),
        len(order) - len(split.parts[2]),
        split.thirds,
        columns,
        table.decimal_comma,
        labels.task,
        source.values(label, labels.first_rows) if labels.classes else [],
        description,
    )


def _split(
    table: Table, labels: Labels, time: str | None, group: str | None, sample: int | None, seed: int
) -> Partition:
    rng = np.random.default_rng(seed)
    rows = sample_rows(labels, sample, rng)
    if time:
        split = split_by_time(table, time, rows)
    elif group:
        split = split_by_group(table, group, labels, rows, rng)
    else:
        split = split_at_random(labels, rows, rng)
    check_sizes(split, labels)
    return split


def _features(
    table: Table, names: list[str], forced: set[str], order: np.ndarray
) -> tuple[list[Column], np.ndarray]:
    """Text that differs in almost every row is left out: a new row would never repeat it."""
    columns: list[Column] = []
    features = np.empty((len(order), len(names)), np.float32)
    for name in names:
        column, values = learn_coding(table, name, name in forced)
        if name in forced or len(column.categories) <= _DISTINCT_IN_AN_IDENTIFIER * table.rows:
            features[:, len(columns)] = values[order]
            columns.append(column)
    if not columns:
        raise InputError("No column is left to learn from.")
    return columns, np.ascontiguousarray(features[:, : len(columns)])
