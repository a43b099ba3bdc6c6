"""A user's table to training, validation and test arrays."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from ..errors import InputError
from ..tables import decode, read_delimited


@dataclass(frozen=True)
class TableOptions:
    label: str
    positive: str | None = None
    drop: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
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
    description: dict[str, object]  # what a recording says about its data

    def fingerprint(self) -> str:
        """Changes with anything that changes what the library is given."""
        digest = hashlib.sha256(repr(self.categorical).encode())
        for rows in (self.train, self.validation, self.test):
            digest.update(rows.features.data)
            digest.update(rows.labels.data)
        return digest.hexdigest()


def load_dataset(path: Path, options: TableOptions, seed: int) -> Dataset:
    table = pd.read_parquet(path) if path.suffix == ".parquet" else read_delimited(decode(path.read_bytes()))
    column = table[options.label]
    positive = column.value_counts().index[-1]
    labels = (column == positive).to_numpy(np.int8)
    names = [name for name in table if name != options.label and name not in options.drop]
    features = np.empty((len(table), len(names)), np.float32)
    categorical = []
    for index, name in enumerate(names):
        if pd.api.types.is_numeric_dtype(table[name]):
            features[:, index] = table[name]
        else:
            codes = pd.factorize(table[name].str.strip().str.lower().replace("", None))[0]
            features[:, index] = np.where(codes < 0, np.nan, codes)
            categorical.append(index)
    rng = np.random.default_rng(seed)
    rows = np.arange(len(table))
    if options.sample and options.sample < len(rows):
        rows = _stratified(rows, labels, [options.sample / len(rows)], rng)[0]
    parts = [Rows(features[part], labels[part]) for part in _stratified(rows, labels, [0.6, 0.8], rng)]
    description = {
        "file": path.name,
        "sha256": hashlib.sha256(path.read_bytes()).hexdigest(),
        "rows": len(table),
        "label": options.label,
        "positive": f"{positive:g}" if isinstance(positive, float) else str(positive).strip(),
        "features": names,
        "categories": [names[index] for index in categorical],
        "dropped": sorted(options.drop),
        "split": "stratified 60 / 20 / 20",
        "split_rows": [len(part.labels) for part in parts],
        "split_positives": [int(part.labels.sum()) for part in parts],
    }
    return Dataset(*parts, categorical, description)


def _stratified(rows, labels, cuts, rng):
    pieces = []
    for label in (0, 1):
        shuffled = rng.permutation(rows[labels[rows] == label])
        pieces.append(np.split(shuffled, [round(cut * len(shuffled)) for cut in cuts]))
    return [np.sort(np.concatenate(pair)) for pair in zip(*pieces, strict=True)]
