"""Columns to the numbers that a library takes: at training, and in the same way for new rows."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError
from ...files.numbers import MISSING
from ...files.tables import Table

_LARGEST = float(np.finfo(np.float32).max) / 2


@dataclass(frozen=True)
class Column:
    name: str
    categories: list[str] | None = None  # a category's code is its place here; None for numbers
    had_empty_cells: bool = False


def categorical_places(columns: list[Column]) -> list[int]:
    return [place for place, column in enumerate(columns) if column.categories is not None]


def category_codes(cells: pa.Array) -> tuple[np.ndarray, list[str]]:
    """Categories numbered by first appearance, whatever their letter case; NaN where empty."""
    typed = cells.cast(pa.string()).dictionary_encode()
    meant = pc.utf8_lower(pc.utf8_normalize(typed.dictionary, "NFKC")).dictionary_encode()
    codes = meant.indices.take(typed.indices).cast(pa.float64())
    return codes.to_numpy(zero_copy_only=False), meant.dictionary.to_pylist()


def learn_coding(table: Table, name: str, as_categories: bool) -> tuple[Column, np.ndarray]:
    """How the column is coded, and its values so coded."""
    try:
        numbers = None if as_categories else table.numbers(name)
    except InputError as error:
        raise InputError(str(error), "category", "drop") from error
    if numbers is not None:
        return Column(name), numbers.values.clip(-_LARGEST, _LARGEST)
    codes, categories = category_codes(table.columns[name])
    return Column(name, categories, bool(np.isnan(codes).any())), codes


def apply_coding(column: Column, table: Table, name: str) -> tuple[np.ndarray, int]:
    """The coded values of the table's column `name`, and how many rows hold a new category."""
    if column.categories is None:
        return _as_numbers(table, name).clip(-_LARGEST, _LARGEST), 0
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


def _as_numbers(table: Table, name: str) -> np.ndarray:
    if (numbers := table.numbers(name)) is not None:
        return numbers.values
    cells = table.columns[name].drop_null().unique().to_pylist()
    text = next((cell for cell in cells if re.search(r"[^\W\d]", cell)), cells[0])
    raise InputError(f"Column {name!r} held numbers in training, but here holds text: {text!r}.")


def _as_pandas_reads(category: str) -> str:
    """A table can be trained on as a file and scored as a DataFrame, which respells some cells.

    >>> [_as_pandas_reads(cell) for cell in ("007", "7.0", "na", "2024-05-01 00:00:00.000")]
    ['7', '7', '', '2024-05-01']
    """
    if category in (*MISSING, "nan"):
        return ""
    if number := re.fullmatch(r"0*(\d+(?:\.\d*[1-9])?)\.?0*", category):
        return number[1]
    return re.sub(r"( 00:00:00)?(\.0+)?$", "", category)
