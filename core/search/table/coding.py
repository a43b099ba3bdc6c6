"""Columns to the numbers that a library takes: at training, and in the same way for new rows."""

import re
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError
from ...files.dates import ambiguous_dates, date_readings, look_like_dates
from ...files.numbers import MISSING, is_number, without_missing
from ...files.tables import Table

_LARGEST = float(np.finfo(np.float32).max) / 2


@dataclass(frozen=True)
class Column:
    name: str
    kind: Literal["number", "date", "category"] = "number"  # a date is coded as days since 1970
    categories: list[str] = field(default_factory=list)  # a category's code is its place here
    had_empty_cells: bool = False
    day_first: bool | None = None  # how its dates were written; None if year first, or in words


def category_codes(cells: pa.Array) -> tuple[np.ndarray, list[str]]:
    """Categories numbered by first appearance, whatever their letter case; NaN where empty."""
    typed = cells.cast(pa.string()).dictionary_encode()
    meant = pc.utf8_lower(pc.utf8_normalize(typed.dictionary, "NFKC")).dictionary_encode()
    codes = meant.indices.take(typed.indices).cast(pa.float64())
    return codes.to_numpy(zero_copy_only=False), meant.dictionary.to_pylist()


def learn_coding(table: Table, name: str, as_categories: bool) -> tuple[Column, np.ndarray]:
    """How the column is coded, and its values so coded."""
    try:
        if not as_categories and (numbers := table.numbers(name)) is not None:
            return Column(name), numbers.values.clip(-_LARGEST, _LARGEST)
        if not as_categories and (dates := _dates(table, name)) is not None:
            return Column(name, "date", day_first=dates[0]), dates[1]
    except InputError as error:
        raise InputError(str(error), "category", "drop") from error
    codes, categories = category_codes(table.columns[name])
    return Column(name, "category", categories, bool(np.isnan(codes).any())), codes


def _dates(
    table: Table, name: str, day_first: bool | None = None
) -> tuple[bool | None, np.ndarray] | None:
    """How the dates are written, and their days; None if the column holds anything else.

    `day_first` decides only where the dates themselves do not.
    """
    cells = without_missing(table.columns[name].cast(pa.string())).dictionary_encode()
    spellings = cells.dictionary.to_pylist()
    readings = date_readings(spellings) if look_like_dates(spellings) else {}
    if not readings:
        return None
    if day_first not in readings:
        day_first, *others = readings
        if others and not np.array_equal(readings[day_first], readings[others[0]]):
            raise ambiguous_dates(name, spellings[-1])
    return day_first, np.asarray(pa.array(readings[day_first]).take(cells.indices))


def apply_coding(column: Column, table: Table, name: str) -> tuple[np.ndarray, int]:
    """The coded values of the table's column `name`, and how many rows hold a new category."""
    if column.kind == "category":
        return _known_categories(column, table, name)
    if column.kind == "date" and (dates := _dates(table, name, column.day_first)) is not None:
        return dates[1], 0
    numbers = table.numbers(name)
    if numbers is not None and (column.kind == "number" or np.isnan(numbers.values).all()):
        return numbers.values.clip(-_LARGEST, _LARGEST), 0
    cells = without_missing(table.columns[name].cast(pa.string())).drop_null().unique().to_pylist()
    fits = is_number if column.kind == "number" else lambda cell: look_like_dates([cell])
    odd = next((cell for cell in cells if not fits(cell)), cells[0])
    raise InputError(f"Column {name!r} held {column.kind}s in training, but here holds {odd!r}.")


def _known_categories(column: Column, table: Table, name: str) -> tuple[np.ndarray, int]:
    places, spellings = category_codes(table.columns[name])
    codes = {category: code for code, category in enumerate(column.categories)}
    alike = {_as_pandas_reads(category): code for category, code in reversed(codes.items())}
    if column.had_empty_cells:
        alike.pop("", None)
    coded = [codes.get(cell, alike.get(_as_pandas_reads(cell), np.nan)) for cell in spellings]
    is_new = np.isnan(coded) & np.array([_as_pandas_reads(cell) != "" for cell in spellings], bool)
    places = np.nan_to_num(places, nan=len(spellings)).astype(int)  # an empty cell comes last
    values = np.append(coded, alike.get("", np.nan))[places]
    return values, int(np.append(is_new, False)[places].sum())


def _as_pandas_reads(category: str) -> str:
    """A table can be trained on as a file and scored as a DataFrame, which respells some cells.

    >>> [_as_pandas_reads(cell) for cell in ("007", "7.0", "na", "2024-05-01 00:00:00.000")]
    ['7', '7', '', '2024-05-01']
    """
    if category in (*MISSING, "nan"):
        return ""
    if category in ("false", "true"):
        return "1" if category == "true" else "0"
    if number := re.fullmatch(r"0*(\d+(?:\.\d*[1-9])?)\.?0*", category):
        return number[1]
    return re.sub(r"( 00:00:00)?(\.0+)?$", "", category)
