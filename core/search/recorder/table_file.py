"""A table on disk, as delimited text, gzipped or not, or as Parquet."""

import gzip
import hashlib
import io
import re
import zlib
from pathlib import Path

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


class TableFile:
    """Its names come first, so that Parquet columns which are not needed are never unpacked."""

    def __init__(self, path: Path) -> None:
        content = read_file(path, MOST_MEGABYTES, "table")
        self.sha256 = hashlib.sha256(content).hexdigest()
        self._source: Table | bytes = content
        if content.startswith(b"PAR1"):
            self.names = [name.strip() for name in self._parquet().schema_arrow.names]
        else:
            content = _unzipped(content) if content.startswith(b"\x1f\x8b") else content
            refuse_foreign(content)
            text = decode(content)
            self._source = content = b""  # frees the bytes
            self._source = read_delimited(text)
            self.names = list(self._source.columns)

    @property
    def row_indices(self) -> list[str]:
        """A saved row index is no feature: it would leak the order of the rows."""
        return [name for name in self.names if _ROW_INDEX.fullmatch(name)]

    def find(self, name: str, setting: str) -> str:
        alike = [column for column in self.names if column.casefold() == name.strip().casefold()]
        if name not in self.names and len(alike) != 1:
            columns = listed(self.names, most=50)
            raise InputError(f"The table has no column {name!r}. It has {columns}.", setting)
        return name if name in self.names else alike[0]

    def read(self, names: list[str]) -> Table:
        table = self._source if isinstance(self._source, Table) else self._parquet_columns(names)
        if not table.rows:
            raise InputError("The table has no rows.")
        return table

    def _parquet(self, **options: object) -> pq.ParquetFile:
        try:
            return pq.ParquetFile(pa.BufferReader(self._source), **options)
        except (pa.ArrowException, OSError) as error:
            raise InputError(f"The Parquet file cannot be read: {first_line(error)}") from error

    def _parquet_columns(self, names: list[str]) -> Table:
        file = self._parquet()
        fields = [field for field in file.schema_arrow if field.name.strip() in names]
        if file.metadata.num_rows * len(fields) > MOST_CELLS:
            raise InputError(f"The table has more than {MOST_CELLS:,} cells, which is the limit.")
        for field in fields:
            if pa.types.is_nested(field.type):
                raise InputError(f"Column {field.name!r} holds lists or records.", "drop")
        stored = [field.name for field in fields]
        try:
            cells = self._parquet(read_dictionary=stored).read(stored)
            return Table({name.strip(): _typed(cells[name]) for name in stored})
        except (pa.ArrowException, OSError, KeyError) as error:
            raise InputError(f"The Parquet file cannot be read: {first_line(error)}") from error


def _typed(cells: pa.ChunkedArray) -> pa.Array:
    if pa.types.is_integer(cells.type) or pa.types.is_floating(cells.type):
        return cells.combine_chunks()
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
