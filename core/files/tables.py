"""The one reader of delimited text, for tables and logs alike. DuckDB splits it into cells."""

import io
import re
import threading
from collections import Counter
from dataclasses import dataclass
from functools import cache, reduce
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..errors import InputError
from .numbers import MISSING, Numbers, is_number, read_numbers, uses_decimal_comma
from .quotes import refuse_unclosed_quotes

MOST_COLUMNS = 5000
_HEAD_ROWS = 50
_LONGEST_LINE = 1_000_000
_using_the_database = threading.Lock()  # only its first connection can read from memory


@dataclass(frozen=True)
class Table:
    columns: dict[str, pa.Array]  # numbers, or trimmed text with null for an empty cell
    decimal_comma: bool | None = None  # None: no cell says
    separator: str | None = None
    # What was left out, though its owner may count it as a row.
    empty_rows: int = 0  # between the header and the last row
    footer: str | None = None

    @property
    def rows(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def numbers(self, name: str) -> Numbers | None:
        cells = self.columns[name]
        if pa.types.is_string(cells.type):
            return read_numbers(name, cells, self.decimal_comma)
        values = cells.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
        return Numbers(values, cells.is_valid().to_numpy(zero_copy_only=False))


def trimmed(cells: pa.ChunkedArray) -> pa.Array:
    text = pc.utf8_trim_whitespace(cells.cast(pa.string()).combine_chunks())
    return pc.if_else(pc.equal(text, ""), None, text)


def read_delimited(text: str) -> Table:
    """Titles, footers, empty rows and repeats of the header are left out."""
    if not text.strip():
        raise InputError("The file is empty.")
    separator = _separator(text[:100_000])
    columns = [column for column in _cells(text, separator) if column.null_count < len(column)]
    if not columns:
        raise InputError("The file holds only separators.")
    is_filled = reduce(pc.or_, (column.is_valid() for column in columns))
    _keep_rows(columns, is_filled)

    head = list(zip(*(column[:_HEAD_ROWS].to_pylist() for column in columns), strict=True))
    top = _top_row(head)
    header = head[top] if _is_header(head[top:]) else (None,) * len(columns)
    last = [column[-1].as_py() for column in columns]
    footer = len(columns) > 1 and _extent(last) == 1 and not _is_value(last[0])
    # Text that also stands higher in its column is a category, and so makes a row.
    footer = footer and pc.index(columns[0], last[0]).as_py() == len(columns[0]) - 1
    filled = np.flatnonzero(is_filled)[top : len(columns[0]) - footer]
    # Filtered, not sliced: older Arrow versions garble sliced text in `if_else`.
    rows = np.arange(len(columns[0]))
    _keep_rows(columns, pa.array((rows >= top + any(header)) & (rows < len(rows) - footer)))
    repeats = [pc.equal(c, name) for c, name in zip(columns, header, strict=True) if name]
    if repeats:
        _keep_rows(columns, pc.invert(reduce(pc.and_, repeats).fill_null(False)))
    if any(header):
        _refuse_overflow(columns[_extent(header) :])

    sample = (cell for column in columns for cell in column[:200].drop_null().to_pylist())
    named = zip(column_names(header), header, columns, strict=True)
    return Table(
        {name: cells for name, given, cells in named if given or cells.null_count < len(cells)},
        uses_decimal_comma(sample),
        separator,
        int((np.diff(filled) - 1).sum()),
        last[0] if footer else None,
    )


def _refuse_overflow(beyond_header: list[pa.Array]) -> None:
    """Cells past the last name mean that a row's values sit under the wrong names."""
    for cells in beyond_header:
        if cells.null_count < len(cells):
            row = pc.index(cells.is_valid(), True).as_py() + 1
            raise InputError(
                f"Row {row} has more cells than the header has names. "
                "Put quotation marks around values that contain the separator."
            )


@cache
def _database() -> Any:
    """Opening it takes longer than reading a small file."""
    import duckdb

    return duckdb.connect(config={"threads": 1, "temp_directory": ""})


def _cells(text: str, separator: str) -> list[pa.Array]:
    import duckdb  # here, because most visits never read a file

    for long_line in re.finditer(rf"^.{{{MOST_COLUMNS},}}", text, re.MULTILINE):
        if long_line.end() - long_line.start() > _LONGEST_LINE:
            raise InputError(
                f"The file is no table: a line has more than {_LONGEST_LINE:,} letters."
            )
        if long_line[0].count(separator) >= MOST_COLUMNS:
            raise InputError(
                f"The file has more than {MOST_COLUMNS:,} columns, which is the limit."
            )
    refuse_unclosed_quotes(text, separator)
    try:
        with _using_the_database:
            cells = _database().read_csv(
                io.BytesIO(text.encode()),
                sep=separator,
                # Every line is kept as text: left to guess, DuckDB drops rows that do not fit.
                all_varchar=True,
                header=False,
                null_padding=True,
                comment="",
                quotechar='"',
                escapechar='"',
                parallel=False,
                buffer_size=5 * _LONGEST_LINE,  # in bytes; the default takes 32 MB
            )
            # Padding a few long rows among many short ones could fill the memory.
            if len(cells.columns) * text.count("\n") > 4 * len(text) + 1_000_000:
                raise InputError(
                    "The file is no table: most rows are far shorter than the longest."
                )
            columns = cells.to_arrow_table(100_000).columns
    except duckdb.Error as error:
        line = re.search(r"Line: (\d+)", str(error))
        raise InputError(
            "The file cannot be read as a table: text follows a closing quotation mark, or a row "
            f"has more cells than those above it{f' (line {line[1]})' if line else ''}."
        ) from error
    # Popped, so that each column is freed as its trimmed copy is made.
    return [trimmed(columns.pop(0)) for _ in range(len(columns))]


def _separator(text: str) -> str:
    """The one that gives most lines the same number of cells.

    Left to choose, DuckDB takes decimal commas, and commas inside a cell, for separators.
    """
    unquoted = re.sub(r'"[^"\n]{0,2000}"', "x", text)
    lines = [line.strip(" ") for line in unquoted.split("\n")[:200] if line.strip()]

    def lines_agreeing(separator: str) -> int:
        counts = Counter(line.count(separator) for line in lines if separator in line)
        return max(counts.values(), default=0)

    with_commas = [line for line in lines[:-1] if "," in line]
    if with_commas and all(
        re.fullmatch(r"-?\d+,\d+([eE][-+]?\d+)?%?", line) for line in with_commas
    ):
        return ";"  # one column, with decimal commas
    best = max("\t;|,", key=lambda mark: lines_agreeing(mark) * (1 if mark == "," else 1.5))
    spaced = sum(bool(re.fullmatch(r"[-\d.e+]+( [-\d.e+]+)+", line[:2000])) for line in lines)
    return " " if spaced > max(lines_agreeing(best), len(lines) / 2) else best


def _keep_rows(columns: list[pa.Array], keep: pa.Array) -> None:
    if keep.false_count:
        for index, column in enumerate(columns):
            columns[index] = column.filter(keep)


type Row = tuple[str | None, ...]


def _extent(row: Row | list[str | None]) -> int:
    return max(index for index, cell in enumerate(row, start=1) if cell)


def _is_value(cell: str | None) -> bool:
    return cell is not None and (is_number(cell) or cell.lower() in MISSING)


def _top_row(head: list[Row]) -> int:
    """The first row that is no title: titles are short, or stand above another row of words."""
    width = max(map(_extent, head))
    top = next(index for index, row in enumerate(head) if 2 * _extent(row) > width)
    for index in range(min(top + 5, len(head) - 2), top, -1):
        below = [[c for c in column if c] for column in zip(*head[index + 1 :], strict=True)]
        numbers_follow = any(column and all(map(_is_value, column)) for column in below)
        data_above = any(all(map(_is_value, filter(None, row))) for row in head[top:index])
        words = not any(map(_is_value, head[index])) and _extent(head[index]) >= _extent(
            head[index + 1]
        )
        if words and numbers_follow and not data_above:
            return index if head[index] != head[top] else top
    return top


def _is_header(rows: list[Row]) -> bool:
    cells = [cell for cell in rows[0] if cell]
    counted = cells == [str(index) for index in range(len(cells))]  # pandas' names: 0, 1, 2
    return counted or not all(map(_is_value, cells))


def column_names(header: Row) -> list[str]:
    seen: Counter[str] = Counter()
    names = []
    for position, cell in enumerate(header, start=1):
        name = cell or f"column {position}"
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} (column {position})")
    return names
