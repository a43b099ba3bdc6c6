"""One reader for every log: text to tables, then each table to its series."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from ..errors import InputError, listed
from ..files import check_size, decode, read_file
from ..numbers import Numbers
from ..tables import MOST_COLUMNS, Table, read_delimited
from . import names
from .json_tables import json_tables
from .ordering import in_training_order
from .series import Series

MOST_MEGABYTES = 20
_MOST_GROUPS = 200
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
    if len(tables) > MOST_COLUMNS:
        raise InputError(f"The log has more than {MOST_COLUMNS:,} series, which is the limit.")
    found = [series for table in tables if table.rows for series in _series_of(table)]
    if not found:
        raise InputError("The log holds no series of numbers, such as a loss for each epoch.")
    return _settle_unlabelled(found, Path(file_name).stem)


def _series_of(table: Table) -> Iterator[Series]:
    numeric: dict[str, Numbers] = {}
    labels: dict[str, pd.Series] = {}
    for name in table.columns:
        try:
            numbers = table.numbers(name)
        except InputError as error:
            if names.is_position(name):
                raise
            run, metric = names.split_run(name)
            yield Series(name, names.meaning_of(metric), np.zeros(2), run, problem=str(error))
            continue
        if numbers is None or names.names_a_run(name):
            labels[name] = table.columns[name].to_pandas()
        elif numbers.present.any():
            numeric[name] = numbers

    positions = {name: numeric.pop(name).values for name in _position_columns(numeric)}
    _refuse_table_of_runs(table, positions)
    groups = _groups(labels, table.rows)
    if len(groups) == 1:
        numeric = _with_divergence(numeric, positions)
    if len(groups) * len(numeric) > MOST_COLUMNS:
        raise InputError(f"The log has more than {MOST_COLUMNS:,} series, which is the limit.")
    for (group_run, group), rows in groups.items():
        for column, numbers in numeric.items():
            checks = rows[numbers.present[rows]]
            run, metric = names.split_run(column)
            metric = (
                group if group and column.lower() == "value" else f"{group}/{metric}".strip("/")
            )
            run = group_run or run
            name = column if not (group or group_run) else f"{run} - {metric}" if run else metric
            if len(checks):
                own = {key: at[checks] for key, at in positions.items()}
                series = Series(name, names.meaning_of(metric), numbers.values[checks], run, own)
                yield from in_training_order(series)


def _position_columns(numeric: dict[str, Numbers]) -> list[str]:
    def counts(name: str) -> bool:
        values = numeric[name].values
        return names.is_row_index(name) and len(numeric) > 1 and bool((values % 1 == 0).all())

    return [name for name in numeric if names.is_position(name) or counts(name)]


def _refuse_table_of_runs(table: Table, positions: dict[str, np.ndarray]) -> None:
    """Rows that differ in name or settings, and do not advance through training, are runs."""
    named = [at for name, at in positions.items() if not names.is_row_index(name)]
    steps = [np.diff(at[np.isfinite(at)]) for at in named]
    advancing = any(max((s > 0).mean(), (s < 0).mean()) > 0.7 for s in steps if len(s))
    distinct = {
        name: len(cells.unique())
        for name, cells in table.columns.items()
        if names.describes_a_run(name)
    }
    ids = [name for name, n in distinct.items() if n == table.rows and names.names_a_run(name)]
    settings = [name for name, n in distinct.items() if n > 1 and not names.names_a_run(name)]
    telling = ids or (
        settings if not advancing and not any(map(names.names_a_run, distinct)) else []
    )
    if telling and table.rows > 1:
        raise InputError(
            f"This is a table of runs, not a curve: its rows differ in {listed(telling, 3)}. "
            "Export one run's history, with a row for each epoch or step."
        )


def _groups(labels: dict[str, pd.Series], count: int) -> dict[tuple[str, str], np.ndarray]:
    """The rows of each (run, metric) in a long table, whose repeating labels tell them apart."""
    keys = {}
    for name, cells in labels.items():
        distinct = cells.dropna().unique()
        if not 1 < len(distinct) <= _MOST_GROUPS:
            continue
        if names.names_a_run(name) or any(names.is_metric_label(str(cell)) for cell in distinct):
            keys[name] = cells.fillna("").astype(str).str.removesuffix(".0")
    if not keys:
        return {("", ""): np.arange(count)}
    # A "name" column can hold runs or metrics.
    run_keys = {
        key
        for key, cells in keys.items()
        if names.names_a_run(key) and not all(map(names.is_metric_label, cells.unique()))
    }
    groups = {}
    for values, rows in pd.DataFrame(keys).groupby(list(keys), sort=False):
        pairs = list(zip(keys, map(str, values), strict=True))
        of_run = [(k, v) for k, v in pairs if k in run_keys]
        run = ", ".join(f"{key} {value}" if value.isdigit() else value for key, value in of_run)
        group = "/".join(value for key, value in pairs if (key, value) not in of_run)
        groups[run, group] = rows.index.to_numpy()
    return groups


def _with_divergence(
    numeric: dict[str, Numbers], positions: dict[str, np.ndarray]
) -> dict[str, Numbers]:
    """pandas writes NaN as an empty cell: losses that all fall blank as epochs go on diverged."""
    losses = {name: n for name, n in numeric.items() if "loss" in names.words(name)}
    if not losses or not positions or any(names.split_run(name)[0] for name in losses):
        return numeric
    ends = {int(numbers.present.sum()) for numbers in losses.values()}
    unbroken = all(numbers.present[: max(ends)].all() for numbers in losses.values())
    if not unbroken or not all(numbers.present[0] for numbers in numeric.values()):
        return numeric
    return numeric | {
        name: replace(n, present=np.ones_like(n.present)) for name, n in losses.items()
    }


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
