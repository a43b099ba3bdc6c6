"""Bytes from a path, and text from bytes."""

import math
from collections.abc import Sequence
from pathlib import Path

from charset_normalizer import from_bytes

from ..errors import InputError

MEGABYTE = 2**20
ENCODINGS = ("utf_8", "utf_16", "cp1252")  # in order, since most UTF-8 is valid cp1252 too


def check_size(size: int, megabytes: int, what: str) -> None:
    if size > megabytes * MEGABYTE:
        shown = math.ceil(10 * size / MEGABYTE) / 10  # up, so that it never reads as the limit
        raise InputError(f"The {what} is {shown:,.1f} MB; the limit is {megabytes:,} MB.")
    if size == 0:
        raise InputError(f"The {what} is empty.")


def read_file(path: Path, megabytes: int, what: str) -> bytes:
    try:
        check_size(path.stat().st_size, megabytes, what)
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {str(path)!r}: {error.strerror}.") from error


def decode(content: bytes, encodings: Sequence[str] = ENCODINGS) -> str:
    """UTF-8, UTF-16 or cp1252 text, with every kind of line end turned into a newline."""
    # The threshold lets any text through, however full of progress bars and colour codes.
    readings = from_bytes(
        content, cp_isolation=list(encodings), threshold=1e9, preemptive_behaviour=False
    )
    found = min(readings, key=lambda reading: encodings.index(reading.encoding), default=None)
    if found is None or "\0" in (text := str(found)):
        raise InputError("The file is binary, or text in another encoding than UTF-8 or UTF-16.")
    return text.replace("\r\n", "\n").replace("\r", "\n")
