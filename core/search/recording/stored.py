"""A recording's bytes to its rows and metadata, in the current format whatever wrote it."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ...errors import InputError, first_line
from ...files.text import read_file
from . import version1
from .format import FORMAT_VERSION, METADATA_KEY, MOST_MEGABYTES, MOST_ROUNDS, MOST_TRIALS, SCHEMA

_TEXT = ["parameters", "processor", "error"]
_MOST_CURVES = 8  # of one trial


@dataclass(frozen=True)
class Stored:
    metadata: dict[str, Any]
    rows: pa.Table


@contextmanager
def damage_as_input_error() -> Iterator[None]:
    damage = OSError, ValueError, LookupError, TypeError, ArithmeticError, AttributeError
    try:
        yield
    except InputError:
        raise
    except (pa.ArrowException, RecursionError, *damage) as error:
        cause = first_line(error)
        raise InputError(f"The recording is corrupt, or is no Parquet file: {cause}") from error


def read_stored(path: Path) -> Stored:
    return parse_stored(read_file(path, MOST_MEGABYTES, "recording"))


def parse_stored(content: bytes, most_rounds: int = 2 * MOST_ROUNDS) -> Stored:
    """`most_rounds` is over all curves. The default leaves the ladder as many as the trials."""
    with damage_as_input_error():
        metadata = parse_metadata(content)
        if metadata["format_version"] == 1:
            return Stored(
                metadata, version1.migrate_rows(_rows(content, version1.SCHEMA, most_rounds))
            )
        return Stored(metadata, _rows(content, SCHEMA, most_rounds))


def parse_metadata(content: bytes) -> dict[str, Any]:
    is_text = b"\n" in content[:100_000] and b"\0" not in content[:1000]
    is_table = is_text and not content.startswith(b"PAR1")
    stored = None if is_table else pq.read_schema(pa.BufferReader(content)).metadata
    if METADATA_KEY not in (stored or {}):
        raise InputError(
            "This is not a recording, and looks like a table. "
            "The record command makes a recording from a table."
        )
    metadata: dict[str, Any] = json.loads((stored or {})[METADATA_KEY])
    if (version := metadata["format_version"]) > FORMAT_VERSION:
        raise InputError(
            f"The recording has format version {version}, newer than version {FORMAT_VERSION}, "
            "which this release reads. Upgrade Early Stopping Lab."
        )
    return version1.migrate_metadata(metadata) if version == 1 else metadata


def _rows(content: bytes, schema: pa.Schema, most_rounds: int) -> pa.Table:
    """Sizes are judged before anything is unpacked, because a small file can hold gigabytes."""
    declared = pq.read_schema(pa.BufferReader(content))
    for field in schema:
        if declared.field(field.name).type != field.type:
            raise ValueError(f"{field.name} has the wrong type")
    file = pq.ParquetFile(
        pa.BufferReader(content), read_dictionary=_TEXT, page_checksum_verification=True
    )
    footer = file.metadata
    groups = [footer.row_group(index) for index in range(footer.num_row_groups)]
    values = sum(
        group.column(at).num_values for group in groups for at in range(footer.num_columns)
    )
    unpacked = sum(group.total_byte_size for group in groups)
    too_large = InputError(
        f"The recording is too large: the limit is {most_rounds:,} rounds over all curves, "
        f"and {MOST_TRIALS:,} trials."
    )
    # A round has six values: validation, two test scores, two times and `adds_tree`.
    if values > 6 * most_rounds or unpacked > 40 * most_rounds:
        raise too_large
    if footer.num_rows > _MOST_CURVES * MOST_TRIALS:
        raise too_large
    rows = file.read(schema.names, use_threads=False)
    texts = [chunk for name in _TEXT for chunk in rows[name].chunks]
    letters = (pc.sum(pc.binary_length(text.dictionary).take(text.indices)) for text in texts)
    if sum(count.as_py() or 0 for count in letters) > 4 * most_rounds:
        raise too_large
    return rows.cast(schema)
