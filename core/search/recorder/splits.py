"""Which rows train, validate and test."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...errors import InputError, listed
from ...files.tables import Table
from .labels import Labels

FEWEST_OF_A_CLASS = 3


@dataclass(frozen=True)
class Partition:
    parts: list[np.ndarray]  # row numbers for training, validation and test
    method: str


def sample_rows(labels: Labels, size: int | None, rng: np.random.Generator) -> np.ndarray:
    rows = np.arange(len(labels.values))
    if size is None or size >= len(rows):
        return rows
    return _cut_each_class(labels.strata, rows, [size / len(rows)], rng)[0]


def split_at_random(labels: Labels, rows: np.ndarray, rng: np.random.Generator) -> Partition:
    method = "stratified 60 / 20 / 20" if labels.classes else "at random 60 / 20 / 20"
    return Partition(_cut_each_class(labels.strata, rows, [0.6, 0.8], rng), method)


def _cut_each_class(
    labels: np.ndarray, rows: np.ndarray, cuts: list[float], rng: np.random.Generator
) -> list[np.ndarray]:
    pieces = []
    for label in np.unique(labels):
        shuffled = rng.permutation(rows[labels[rows] == label])
        pieces.append(np.split(shuffled, [round(cut * len(shuffled)) for cut in cuts]))
    return [np.sort(np.concatenate(part)) for part in zip(*pieces, strict=True)]


def split_by_time(table: Table, name: str, rows: np.ndarray) -> Partition:
    """The last value tests, the one before validates, and all earlier ones train."""
    numbers = table.numbers(name)
    times = (_date_ranks(table, name) if numbers is None else numbers.values)[rows]
    if np.isnan(times).any():
        raise InputError(f"{name!r} is empty in {np.isnan(times).sum():,} rows.", "split_by")
    periods = np.unique(times)
    if len(periods) < 3:
        raise InputError(
            f"A split needs three values or more; {name!r} has {len(periods)}.", "split_by"
        )
    masks = [times < periods[-2], times == periods[-2], times == periods[-1]]
    return Partition(
        [rows[mask] for mask in masks], f"by {name}: last tests, the one before validates"
    )


def _date_ranks(table: Table, name: str) -> np.ndarray:
    """Each row's place in time. Dates must fall in one order whichever way they can be read."""
    cells = table.columns[name].to_pandas()
    spellings = cells.dropna().unique().tolist()
    year_first = all(re.match(r"\d{4}", spelling) for spelling in spellings)
    readings = []
    for day_first in [False] if year_first else [False, True]:
        dates = pd.to_datetime(
            pd.Series(spellings), format="mixed", dayfirst=day_first, errors="coerce", utc=True
        )
        # pandas swaps day and month where only that makes a date, which rules this reading out.
        leading = [re.match(r"(\d\d?)[-/.]\d\d?[-/.]", spelling) for spelling in spellings]
        meant = dates.dt.day if day_first else dates.dt.month
        swapped = any(m and int(m[1]) != part for m, part in zip(leading, meant, strict=True))
        if dates.notna().all() and not swapped and (dates.dt.year > 1000).all():
            readings.append(dates.rank(method="dense"))
    if not readings:
        found = listed(spellings, 3)
        raise InputError(f"A split needs numbers or dates; {name!r} holds {found}.", "split_by")
    if not readings[0].equals(readings[-1]):
        raise InputError(
            f"The dates in {name!r}, such as {spellings[-1]!r}, could be day first or month first. "
            "Write them as YYYY-MM-DD."
        )
    ranks: np.ndarray = cells.map(dict(zip(spellings, readings[0], strict=True))).to_numpy(float)
    return ranks


def check_sizes(partition: Partition, labels: Labels) -> None:
    kinds = [f"rows of class {name!r}" for name in labels.classes] or ["rows"]
    if labels.task == "binary":
        kinds = ["negatives", "positives"]
    for part, rows in zip(("training", "validation", "test"), partition.parts, strict=True):
        counts = np.bincount(labels.strata[rows], minlength=len(kinds))
        if counts.min() < FEWEST_OF_A_CLASS:
            raise InputError(
                f"Too few {kinds[counts.argmin()]} for the split: the {part} set would have "
                f"{counts.min()}, and needs at least {FEWEST_OF_A_CLASS}."
            )
