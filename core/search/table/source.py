"""Where a table comes from: delimited text, gzipped or not, a Parquet file or a DataFrame."""

import gzip
import hashlib
import io
import json
import os
import re
import zlib
from abc import ABC, abstractmethod
from collections import Counter
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ...errors import InputError, first_line, listed
from ...files.foreign import refuse_foreign
from ...files.tables import Table, read_delimited, trimmed
from ...files.text import MEGABYTE, check_size, decode, read_file

MOST_MEGABYTES = 2000
MOST_CELLS = 500_000_000
_LONGEST_CELL = 200
_ROW_INDEX = re.compile(r"column 1|Unnamed: 0(\.\d+)?|__index_level_\d+__")


class Source(ABC):
    """Its names come first, so that columns which are not needed are never unpacked."""

    names: list[str]
    file_name = sha256 = ""  # empty for a DataFrame
    declared_categories: tuple[str, ...] = ()

    @property
    def row_indices(self) -> list[str]:
        """A saved row index is no feature: it would leak the order of the rows."""
        return [name for name in self.names if _ROW_INDEX.fullmatch(name)]

    def match(self, name: object) -> str | None:
        """The column of that name, in whatever letter case."""
        wanted = str(name).strip()
        if wanted in self.names:
            return wanted
        alike = [column for column in self.names if column.casefold() == wanted.casefold()]
        return alike[0] if len(alike) == 1 else None

    def find(self, name: object, setting: str) -> str:
        if not isinstance(name, str | Integral):
            raise InputError(f"{setting} is the name of a column of the table, not its values.")
        if (column := self.match(name)) is None:
            columns = listed(self.names, most=50)
            raise InputError(f"The table has no column {name!r}. It has {columns}.", setting)
        return column

    def read(self, names: list[str]) -> Table:
        table = self._columns(names)
        if not table.rows:
            raise InputError("The table has no rows.")
        return table

    @abstractmethod
    def _columns(self, names: list[str]) -> Table: ...

    def values(self, name: str, rows: np.ndarray) -> list[Any]:
        """These cells as their owner knows them: 1 and not "1", "Yes" and not "yes"."""
        cells: list[Any] = self.read([name]).columns[name].take(rows).to_pylist()
        truths = {"true": True, "false": False}
        if all(str(cell).lower() in truths for cell in cells):
            return [truths[str(cell).lower()] for cell in cells]
        is_plain = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?").fullmatch
        if all(is_plain(str(cell)) for cell in cells):
            numbers = [json.loads(str(cell)) for cell in cells]
            return numbers if len(set(numbers)) == len(cells) else cells
        return cells


def open_table(table: object) -> Source:
    if isinstance(table, Source):
        return table
    if isinstance(table, pd.DataFrame):
        return _Frame(table)
    if not isinstance(table, str | os.PathLike):
        raise InputError(f"A table is a DataFrame or a file's path, not {type(table).__name__}.")
    content = read_file(Path(table), MOST_MEGABYTES, "table")
    sha256 = hashlib.sha256(content).hexdigest()
    source: Source
    if content.startswith(b"PAR1"):
        source = _Parquet(content)
    else:
        content = _unzipped(content) if content.startswith(b"\x1f\x8b") else content
        refuse_foreign(content)
        text = decode(content)
        del content
        source = _Delimited(text)
    source.file_name, source.sha256 = Path(table).name, sha256
    return source


class _Delimited(Source):
    def __init__(self, text: str) -> None:
        self._table = read_delimited(text)
        self.names = list(self._table.columns)

    def _columns(self, names: list[str]) -> Table:
        return self._table


class _Frame(Source):
    def __init__(self, frame: pd.DataFrame) -> None:
        self.names = [str(name).strip() for name in frame.columns]
        if repeated := [name for name, count in Counter(self.names).items() if count > 1]:
            raise InputError(f"The table has several columns called {listed(repeated)}.")
        self._frame = frame.set_axis(self.names, axis=1)
        self.declared_categories = tuple(self._frame.select_dtypes("category"))

    def _columns(self, names: list[str]) -> Table:
        _check_cells(len(self._frame) * len(names))
        return Table({name: self._cells(self._frame[name]) for name in names})

    def _cells(self, column: pd.Series) -> pa.Array:
        if column.dtype.kind not in "iufm":  # whole numbers, floats and durations
            column = column.astype("string")  # Arrow refuses a column that mixes types
        return _typed(pa.table({"cells": pa.array(column, from_pandas=True)})["cells"])

    def values(self, name: str, rows: np.ndarray) -> list[Any]:
        cells = [
            cell.item() if isinstance(cell, np.generic) else cell
            for cell in self._frame[name].iloc[rows]
        ]
        plain = {type(cell) for cell in cells} in ({bool}, {int}, {float}, {int, float})
        return cells if plain else [str(cell) for cell in cells]


class _Parquet(Source):
    def __init__(self, content: bytes) -> None:
        self._content = content
        self.names = [name.strip() for name in self._file().schema_arrow.names]

    def _file(self, **options: object) -> pq.ParquetFile:
        try:
            return pq.ParquetFile(pa.BufferReader(self._content), **options)
        except (pa.ArrowException, OSError) as error:
            raise InputError(f"The Parquet file cannot be read: {first_line(error)}") from error

    def _columns(self, names: list[str]) -> Table:
        file = self._file()
        fields = [field for field in file.schema_arrow if field.name.strip() in names]
        _check_cells(file.metadata.num_rows * len(fields))
        for field in fields:
            if pa.types.is_nested(field.type):
                raise InputError(f"Column {field.name!r} holds lists or records.", "drop")
        stored = [field.name for field in fields]
        try:
            cells = self._file(read_dictionary=stored).read(stored)
            return Table({name.strip(): _typed(cells[name]) for name in stored})
        except (pa.ArrowException, OSError, KeyError) as error:
            raise InputError(f"The Parquet file cannot be read: {first_line(error)}") from error


def _check_cells(cells: int) -> None:
    if cells > MOST_CELLS:
        raise InputError(f"The table has more than {MOST_CELLS:,} cells, which is the limit.")


def _typed(cells: pa.ChunkedArray) -> pa.Array:
    if pa.types.is_integer(cells.type) or pa.types.is_floating(cells.type):
        return cells.combine_chunks()
    if pa.types.is_duration(cells.type):
        return pa.array(cells.to_numpy() / np.timedelta64(1, "s"), from_pandas=True)
    if pa.types.is_dictionary(cells.type):
        chunks = [_shortened(chunk.dictionary).take(chunk.indices) for chunk in cells.chunks]
        cells = pa.chunked_array(chunks, pa.string())
    return trimmed(cells)


def _shortened(distinct: pa.Array) -> pa.Array:
    """Long text is only ever a category, so its digest will do, and is not repeated in full."""
    text = distinct.cast(pa.string())
    if (pc.max(pc.binary_length(text)).as_py() or 0) <= _LONGEST_CELL:
        return text
    return pa.array(
        cell
        if len(cell) <= _LONGEST_CELL
        else f"text {hashlib.md5(cell.lower().encode()).hexdigest()}"
        for cell in text.fill_null("").to_pylist()
    )


def _unzipped(content: bytes) -> bytes:
    try:
        unzipped = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MOST_MEGABYTES * MEGABYTE + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"The gzip file is damaged: {first_line(error)}") from error
    check_size(len(unzipped), MOST_MEGABYTES, "unzipped table")
    return unzipped
