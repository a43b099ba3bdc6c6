"""Which rows train, validate and test."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from ...errors import InputError, listed
from ...files.dates import ambiguous_dates, date_readings
from ...files.tables import Table
from ...phrases import counted
from .coding import category_codes
from .labels import Labels

FEWEST_OF_A_CLASS = 3
FEWEST_ROWS = 30  # in each set
_LEAST_PERIOD = 0.05  # the share of the rows that lets one value validate or test alone


@dataclass(frozen=True)
class Partition:
    parts: list[np.ndarray]  # row numbers for training, validation and test
    method: str
    # For each training row, a third that could validate in turn. None where time forbids that.
    thirds: np.ndarray | None = None


def sample_rows(labels: Labels, size: int | None, rng: np.random.Generator) -> np.ndarray:
    rows = np.arange(len(labels.values))
    if size is None or size >= len(rows):
        return rows
    return _cut_each_class(labels.strata, rows, [size / len(rows)], rng)[0]


def split_at_random(labels: Labels, rows: np.ndarray, rng: np.random.Generator) -> Partition:
    method = "stratified 60 / 20 / 20" if labels.classes else "at random 60 / 20 / 20"
    parts = _cut_each_class(labels.strata, rows, [0.6, 0.8], rng)
    by_class = np.lexsort([rng.random(len(parts[0])), labels.strata[parts[0]]])
    return Partition(parts, method, by_class.argsort() % 3)


def _cut_each_class(
    labels: np.ndarray, rows: np.ndarray, cuts: list[float], rng: np.random.Generator
) -> list[np.ndarray]:
    pieces = []
    for label in np.unique(labels):
        of_this_class: np.ndarray = rows[labels[rows] == label]
        shuffled = rng.permutation(of_this_class)
        pieces.append(np.split(shuffled, [round(cut * len(shuffled)) for cut in cuts]))
    return [np.sort(np.concatenate(part)) for part in zip(*pieces, strict=True)]


def split_by_time(table: Table, name: str, rows: np.ndarray) -> Partition:
    """The latest rows test, those before them validate, and all earlier ones train."""
    numbers = table.numbers(name)
    times = _date_ranks(table, name) if numbers is None else numbers.values
    periods, sizes = _numbered(times[rows], name, "split_by")
    if sizes[-2:].min() >= max(_LEAST_PERIOD * len(rows), FEWEST_ROWS):
        cuts, method = [len(sizes) - 2, len(sizes) - 1], "last tests, the one before validates"
    else:
        cuts, method = _cuts_near_60_20_20(sizes), "in order, near 60 / 20 / 20"
    return Partition(_cut(rows, periods, cuts), f"by {name}: {method}")


def split_by_group(
    table: Table, name: str, labels: Labels, rows: np.ndarray, rng: np.random.Generator
) -> Partition:
    """Whole groups at random, with those that hold a rare class spread over the three sets."""
    groups, sizes = _numbered(category_codes(table.columns[name])[0][rows], name, "group_by")
    classes = labels.strata[rows]
    # A group counts for its rarest class, which is known here by its number of rows.
    rarest = pd.Series(np.bincount(classes)[classes]).groupby(groups).min().to_numpy()
    turn = np.empty(len(sizes))
    for stratum in np.unique(rarest):
        (members,) = np.nonzero(rarest == stratum)
        turn[members] = (rng.permutation(len(members)) + rng.random()) / len(members)
    order = turn.argsort()
    cuts = _cuts_near_60_20_20(sizes[order])
    method = f"whole groups of {name} at random, near 60 / 20 / 20"
    places = order.argsort()[groups]
    return Partition(_cut(rows, places, cuts), method, places[places < cuts[0]] % 3)


def _numbered(values: np.ndarray, name: str, setting: str) -> tuple[np.ndarray, np.ndarray]:
    """Each row's place among the distinct values, and the rows that each value has."""
    if empty := int(np.isnan(values).sum()):
        raise InputError(f"{name!r} is empty in {counted(empty, 'row')}.", setting)
    _, places, sizes = np.unique(values, return_inverse=True, return_counts=True)
    if len(sizes) < 3:
        raise InputError(f"A split needs three values or more; {name!r} has {len(sizes)}.", setting)
    return places, sizes


def _cuts_near_60_20_20(sizes: np.ndarray) -> list[int]:
    """The values that begin the validation and the test set. Each set gets one value at least.

    >>> _cuts_near_60_20_20(np.array([30, 28, 12, 11, 18, 1]))
    [2, 4]
    """
    shares = sizes.cumsum() / sizes.sum()
    first = int(np.abs(shares[:-2] - 0.6).argmin()) + 1
    # What is left is halved, so that a large value at 60% does not starve the validation set.
    middle = (shares[first - 1] + 1) / 2
    return [first, first + int(np.abs(shares[first:-1] - middle).argmin()) + 1]


def _cut(rows: np.ndarray, places: np.ndarray, cuts: list[int]) -> list[np.ndarray]:
    sets = np.digitize(places, cuts)
    return [rows[sets == number] for number in range(3)]


def _date_ranks(table: Table, name: str) -> np.ndarray:
    """Each row's place in time. Dates must fall in one order whichever way they can be read."""
    cells = table.columns[name].dictionary_encode()
    spellings = cells.dictionary.to_pylist()
    orders = [np.unique(days, return_inverse=True)[1] for days in date_readings(spellings).values()]
    if not orders:
        found = listed(spellings, 3)
        raise InputError(f"A split needs numbers or dates; {name!r} holds {found}.", "split_by")
    if not np.array_equal(orders[0], orders[-1]):
        raise ambiguous_dates(name, spellings[-1])
    return np.asarray(pa.array(orders[0], pa.float64()).take(cells.indices))


def check_sizes(partition: Partition, labels: Labels) -> None:
    kinds = [f"rows of class {name!r}" for name in labels.classes] or ["rows"]
    if labels.task == "binary":
        kinds = ["negatives", "positives"]
    for part, rows in zip(("training", "validation", "test"), partition.parts, strict=True):
        if len(rows) < FEWEST_ROWS:
            raise InputError(
                f"The split is too small to judge by: the {part} set would have "
                f"{counted(len(rows), 'row')}, and needs at least {FEWEST_ROWS}."
            )
        counts = np.bincount(labels.strata[rows], minlength=len(kinds))
        if counts.min() < FEWEST_OF_A_CLASS:
            raise InputError(
                f"Too few {kinds[counts.argmin()]} for the split: the {part} set would have "
                f"{counts.min()}, and needs at least {FEWEST_OF_A_CLASS}. Add such rows, or "
                "merge or remove that class."
            )
