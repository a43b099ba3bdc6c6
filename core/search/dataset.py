"""A user's table to training, validation and test arrays."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ..errors import InputError, first_line, listed
from ..files import decode, read_file
from ..tables import Table, read_delimited, trimmed
from .splits import Split, check_classes, sample_rows, split_by_time, split_stratified

MOST_MEGABYTES = 2000
MOST_CELLS = 500_000_000
_LARGEST = float(np.finfo(np.float32).max) / 2


@dataclass(frozen=True)
class TableOptions:
    label: str
    positive: str | None = None
    drop: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()  # read as categories even if they look like numbers
    split_by: str | None = None
    sample: int | None = None


@dataclass(frozen=True)
class Rows:
    features: np.ndarray  # (rows, features) float32; a category is a code from 0, missing is NaN
    labels: np.ndarray  # (rows,) 0 or 1


@dataclass(frozen=True)
class Dataset:
    train: Rows
    validation: Rows
    test: Rows
    categorical: list[int]
    description: dict[str, Any]  # what a recording says about its data

    def fingerprint(self) -> str:
        """Changes with anything that changes what the library is given."""
        digest = hashlib.sha256(repr(self.categorical).encode())
        for rows in (self.train, self.validation, self.test):
            digest.update(rows.features.data)
            digest.update(rows.labels.data)
        return digest.hexdigest()


def load_dataset(path: Path, options: TableOptions, seed: int) -> Dataset:
    table, file_hash = _read_table(path)
    label = _find(table, options.label, "--label")
    time = None if options.split_by is None else _find(table, options.split_by, "--split-by")
    dropped = {_find(table, name, "--drop") for name in options.drop}
    forced = {_find(table, name, "--category") for name in options.categories}
    # An unnamed first column is a saved row index, which would leak the row order.
    left_out = {label, time, *dropped, "column 1", "Unnamed: 0", "__index_level_0__"}
    names = [name for name in table.columns if name not in left_out]
    if not names:
        raise InputError("No column is left to learn from.")

    labels, positive = _read_labels(table, label, options.positive)
    rng = np.random.default_rng(seed)
    rows = sample_rows(labels, options.sample, rng)
    split = split_by_time(table, time, rows) if time else split_stratified(labels, rows, rng)
    check_classes(split, labels)
    parts, categorical = _read_features(table, names, forced, split, labels)
    description = {
        "file": path.name,
        "sha256": file_hash,
        "rows": table.rows,
        "label": label,
        "positive": positive,
        "features": names,
        "categories": [names[index] for index in categorical],
        "dropped": sorted(dropped),
        "split": split.method,
        "split_rows": [len(part.labels) for part in parts],
        "split_positives": [int(part.labels.sum()) for part in parts],
    }
    return Dataset(parts[0], parts[1], parts[2], categorical, description)


def _read_table(path: Path) -> tuple[Table, str]:
    content = read_file(path, MOST_MEGABYTES, "table")
    file_hash = hashlib.sha256(content).hexdigest()
    if content.startswith(b"PAR1"):
        table = _read_parquet(content)
    else:
        text = decode(content)
        del content
        table = read_delimited(text)
    if not table.rows:
        raise InputError("The table has no rows.")
    return table, file_hash


def _read_parquet(content: bytes) -> Table:
    def typed(cells: pa.ChunkedArray) -> pa.Array:
        if pa.types.is_integer(cells.type) or pa.types.is_floating(cells.type):
            return cells.combine_chunks()
        nested = pa.types.is_nested(cells.type)
        return cells.combine_chunks() if nested else trimmed(cells)

    try:
        file = pq.ParquetFile(pa.BufferReader(content))
        if file.metadata.num_rows * file.metadata.num_columns > MOST_CELLS:
            raise InputError(f"The table has more than {MOST_CELLS:,} cells, which is the limit.")
        cells = file.read()
        return Table({name.strip(): typed(cells[name]) for name in cells.column_names})
    except (pa.ArrowException, OSError, KeyError) as error:
        raise InputError(f"The Parquet file cannot be read: {first_line(error)}") from error


def _find(table: Table, name: str, option: str) -> str:
    alike = [own for own in table.columns if own.casefold() == name.strip().casefold()]
    if name not in table.columns and len(alike) != 1:
        columns = listed(list(table.columns), most=50)
        raise InputError(f"The table has no column {name!r} for {option}. It has {columns}.")
    return name if name in table.columns else alike[0]


def _codes(cells: pa.Array) -> tuple[np.ndarray, list[str]]:
    """Categories numbered by first appearance, whatever their letter case; NaN where empty."""
    typed = cells.cast(pa.string()).dictionary_encode()
    meant = pc.utf8_lower(pc.utf8_normalize(typed.dictionary, "NFKC")).dictionary_encode()
    codes = meant.indices.take(typed.indices).cast(pa.float64())
    return codes.to_numpy(zero_copy_only=False), meant.dictionary.to_pylist()


def _read_labels(table: Table, name: str, positive: str | None) -> tuple[np.ndarray, str]:
    _refuse_nested(table, name)
    numbers = table.numbers(name)
    cells = table.columns[name] if numbers is None else pa.array(numbers.values, from_pandas=True)
    codes, classes = _codes(cells)
    if len(empty := np.flatnonzero(np.isnan(codes))):
        where = f"{len(empty):,} of {len(codes):,} rows, first in row {empty[0] + 1}"
        raise InputError(f"The label {name!r} is missing in {where}. Fill or remove those rows.")
    if len(classes) != 2:
        count = "only one class" if len(classes) == 1 else f"{len(classes):,} classes"
        raise InputError(f"The label {name!r} has {count} ({listed(classes, 6)}); it needs two.")

    if positive is None:
        counts = np.bincount(codes.astype(int))
        rarer = min(classes, key=lambda own: (counts[classes.index(own)], own))
        chosen = next((own for own in classes if own in ("1", "true", "yes")), rarer)
    else:
        chosen = positive.strip().lower()
        chosen = chosen if chosen in classes else chosen.removesuffix(".0")
        if chosen not in classes:
            raise InputError(f"--positive is {positive!r}, but the classes are {listed(classes)}.")
    return (codes == classes.index(chosen)).astype(np.int8), chosen


def _read_features(
    table: Table, names: list[str], forced: set[str], split: Split, labels: np.ndarray
) -> tuple[list[Rows], list[int]]:
    parts = [Rows(np.empty((len(r), len(names)), np.float32), labels[r]) for r in split.parts]
    categorical = []
    for index, name in enumerate(names):
        _refuse_nested(table, name)
        try:
            numbers = None if name in forced else table.numbers(name)
        except InputError as error:
            raise InputError(f"{error} Or pass the column to --category or --drop.") from error
        if numbers is None:
            categorical.append(index)
        values = _codes(table.columns[name])[0] if numbers is None else numbers.values
        for part, rows in zip(parts, split.parts, strict=True):
            part.features[:, index] = values[rows].clip(-_LARGEST, _LARGEST)
    return parts, categorical


def _refuse_nested(table: Table, name: str) -> None:
    if pa.types.is_nested(table.columns[name].type):
        raise InputError(f"Column {name!r} holds lists or records. Flatten it, or --drop it.")
