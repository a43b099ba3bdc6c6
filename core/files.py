"""Bytes from a path, and text from bytes."""

import io
from pathlib import Path

from .errors import InputError

MEGABYTE = 2**20


def check_size(size: int, megabytes: int, what: str) -> None:
    if size > megabytes * MEGABYTE:
        raise InputError(f"The {what} is {size / MEGABYTE:,.1f} MB; the limit is {megabytes:,} MB.")
    if size == 0:
        raise InputError(f"The {what} is empty.")


def read_file(path: Path, megabytes: int, what: str) -> bytes:
    try:
        check_size(path.stat().st_size, megabytes, what)
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {str(path)!r}: {error.strerror}.") from error


def decode(content: bytes) -> str:
    """UTF-8 text, with every kind of line end turned into a newline."""
    message = "The file is binary, or text that is not UTF-8. Save it as UTF-8 text."
    if b"\0" in content:
        raise InputError(message)
    try:
        return io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig").read()
    except UnicodeDecodeError as error:
        raise InputError(message) from error
