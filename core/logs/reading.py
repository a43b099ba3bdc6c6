"""One reader for every log: text to tables, then each table to its series."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..errors import InputError
from ..files import check_size, decode, read_file
from ..tables import read_delimited
from . import names
from .extraction import series_of
from .json_tables import json_tables
from .series import Series

MOST_MEGABYTES = 20
# JSON from the first character on, or below a few lines of title or a pasted code fence.
_JSON_START = re.compile(
    r"""\s*(?=\{\s*["'}]|\[\s*[-\d\[\]{"Nn])|(.*\n){1,3}?(?=[\[{]\s*\n|\[?\{")"""
)


def read_log(path: str | Path) -> list[Series]:
    return parse_log(read_file(Path(path), MOST_MEGABYTES, "log"), Path(path).name)


def parse_logs(files: Sequence[tuple[str, bytes]]) -> list[Series]:
    """Several files, each with its name, as the runs of one log."""
    check_size(sum(len(content) for _, content in files), MOST_MEGABYTES, "log")
    if len(files) == 1:
        return parse_log(files[0][1], files[0][0])
    found = []
    for number, (name, content) in enumerate(files, start=1):
        try:
            log = parse_log(content, name)
        except InputError as error:
            raise InputError(f"{name}: {error}") from error
        file = f"{number}. {name}"  # runs often share a file name
        found += [replace(s, name=f"{file} - {s.name}", run=f"{file} {s.run}") for s in log]
    return found


def parse_log(content: bytes, file_name: str = "") -> list[Series]:
    """Every series in a log. The file's name settles the role of series that name none.

    >>> [series.name for series in parse_log(b"epoch,loss,val_loss\\n0,0.9,0.8\\n1,0.5,0.6")]
    ['loss', 'val_loss']
    """
    check_size(len(content), MOST_MEGABYTES, "log")
    text = decode(content)
    start = _JSON_START.match(text)
    tables = json_tables(text[start.end() :].rstrip("`\n ")) if start else [read_delimited(text)]
    found = [series for table in tables if table.rows for series in series_of(table)]
    if not found:
        raise InputError("The log holds no series of numbers, such as a loss for each epoch.")
    return _settle_unlabelled(found, Path(file_name).stem)


def _settle_unlabelled(found: list[Series], file_stem: str) -> list[Series]:
    """Give a role to series that name none, from their neighbours or from the file's name."""
    by_file = names.meaning_of_file(file_stem)
    role = by_file.role
    roles = {series.meaning.role for series in found}
    # Keras and Transformers call the training loss plain "loss", and leave its companions bare.
    plain_loss = any(s.meaning.role == "unlabelled" and s.meaning.metric == "loss" for s in found)
    if roles & {"validation", "test"} or (plain_loss and role == "unlabelled"):
        role = "training"

    def settled(series: Series) -> Series:
        own = series.meaning
        if own.role != "unlabelled":
            return series
        maximize = by_file.maximize if own.maximize is None else own.maximize
        return replace(series, meaning=replace(own, role=role, maximize=maximize))

    return [settled(series) for series in found]
