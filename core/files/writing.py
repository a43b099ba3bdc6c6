"""Files that are either whole or absent, and cells that a spreadsheet will not run."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO

from ..errors import InputError, first_line


@contextmanager
def naming_the_file(path: Path) -> Iterator[None]:
    """The system's own error names a draft, or no file at all."""
    try:
        yield
    except OSError as error:
        cause = error.strerror or first_line(error)
        raise InputError(f"Cannot write {str(path)!r}: {cause}.") from error


@contextmanager
def whole_file(path: Path) -> Iterator[BinaryIO]:
    """Write under another name, and rename only when all has gone well."""
    draft = path.parent / f".{path.name}.{os.getpid()}.draft"
    try:
        with naming_the_file(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            with draft.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()


def check_new_file(path: Path, setting: str) -> None:
    """For a check before long work, whose result would otherwise be lost."""
    with naming_the_file(path):
        if path.exists():
            raise InputError(f"{str(path)!r} exists and is left as it is.", setting)
        TemporaryFile(dir=next(folder for folder in path.parents if folder.exists())).close()


def spreadsheet_text(cell: object) -> str:
    """
    >>> spreadsheet_text("=SUM(A1)"), spreadsheet_text("-2+3"), spreadsheet_text("- 50000.")
    ("'=SUM(A1)", "'-2+3", '- 50000.')
    """
    return re.sub(r"^(?=\s*[=+\-@])(?![+\-][\d .]*$)", "'", str(cell))
