"""A table to its series, whether it has a column for each or a row for each value."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError, listed
from ...files.numbers import Numbers
from ...files.tables import Table
from ...stopping import Rule
from .. import names, notes
from ..series import SavedRule, Series, check_width, unreadable
from .ordering import in_training_order
from .summary_rows import without_summary_rows

_MOST_GROUPS = 200
_SAVED_RULE = re.compile(
    r"watch=(?P<watch>\w+) patience=(?P<patience>[1-9]\d{0,5}) "
    r"min_delta=(?P<min_delta>\d+\.?\d*(?:e-\d+)?) keep=(?P<keep>best|last)"
)


def series_of(table: Table) -> Iterator[Series]:
    if not table.rows:
        return
    table, remarks = without_summary_rows(_with_marked_nan(table))
    rule = _saved_rule(table)
    numeric: dict[str, Numbers] = {}
    labels: dict[str, pd.Series] = {}
    for name in table.columns:
        try:
            numbers = table.numbers(name)
        except InputError as error:
            if names.is_position(name):
                raise
            run, metric = names.split_run(name)
            yield unreadable(metric, str(error), run)
            # A run without its validation curve is named among those that are left out.
            is_of_a_run = run and names.role_of(metric) == "validation"
            if _is_curve_name(metric) and not is_of_a_run and len(remarks) < 3:
                remarks += (notes.unusable_column(str(error)),)
            continue
        if numbers is None or names.names_a_run(name):
            labels[name] = table.columns[name].to_pandas()
        elif numbers.present.any():
            numeric[name] = numbers
        elif names.role_of(name) == "validation" and len(remarks) < 3:
            remarks += (notes.empty_column(name),)

    positions = {name: numeric.pop(name).values for name in _position_columns(numeric)}
    _refuse_table_of_runs(table, positions, list(labels))
    is_long = any(name.lower() == "value" for name in numeric)
    groups = _groups(labels, table.rows, is_long)
    if len(groups) == 1:
        numeric = _with_divergence(numeric, positions)
    check_width(len(groups) * len(numeric))
    for (group_run, group), rows in groups.items():
        found = []
        for column, numbers in numeric.items():
            checks = rows if numbers.present.all() else rows[numbers.present[rows]]
            run, metric = names.split_run(column)
            if group and is_long and names.meaning_of(column).role == "bookkeeping":
                continue  # the time stamp of a loss is no loss
            if group:
                metric = group if column.lower() == "value" else f"{group}/{metric}"
            run = group_run or run
            if len(checks):
                shared = len(checks) == table.rows
                at_checks = (
                    positions if shared else {key: at[checks] for key, at in positions.items()}
                )
                values = numbers.values if shared else numbers.values[checks]
                places = rows if shared else checks
                found.append(
                    Series(metric, values, at_checks, places, run, remarks, saved_rule=rule)
                )
        lead = min(found, key=_preference, default=None)
        for series in found:
            yield from in_training_order(series, lead=lead)


def _is_curve_name(name: str) -> bool:
    is_metric = names.is_metric_label(name) and names.meaning_of(name).role != "bookkeeping"
    return is_metric or names.is_learning_rate(name)


def _with_marked_nan(table: Table) -> Table:
    """A database cannot hold NaN, so MLflow stores 0 and sets `is_nan`."""
    if not {"value", "is_nan"} <= table.columns.keys():
        return table
    columns = dict(table.columns)
    marks, values = pc.utf8_lower(columns.pop("is_nan").cast(pa.string())), columns["value"]
    is_nan = pc.is_in(marks, pa.array(["1", "1.0", "t", "true"]))
    columns["value"] = pc.if_else(is_nan, pa.scalar("nan").cast(values.type), values)
    return replace(table, columns=columns)


def _preference(series: Series) -> tuple[object, ...]:
    meaning = names.meaning_of(series.label)
    return meaning.preference, meaning.role != "validation"


def _saved_rule(table: Table) -> SavedRule | None:
    cells = table.columns.get("stopping_rule")
    saved = None if cells is None else _SAVED_RULE.fullmatch(str(cells[0])[:200])
    if saved is None:
        return None
    rule = Rule(
        int(saved["patience"]), float(saved["min_delta"]), keep_best=saved["keep"] == "best"
    )
    return SavedRule(saved["watch"], rule)


def _position_columns(numeric: dict[str, Numbers]) -> list[str]:
    def counts(name: str) -> bool:
        values = numeric[name].values
        return (
            names.is_row_index(name) and len(numeric) > 1 and bool((values == values.round()).all())
        )

    return [name for name in numeric if names.is_position(name) or counts(name)]


def _refuse_table_of_runs(table: Table, positions: dict[str, np.ndarray], texts: list[str]) -> None:
    """Rows that differ in name or settings, and do not advance through training, are runs."""
    counters = [at for name, at in positions.items() if not names.is_row_index(name)]
    gaps = [np.diff(at[np.isfinite(at)]) for at in counters]
    if table.rows < 2 or any(
        len(steps) >= 4 and steps[0] and np.allclose(steps, steps[0]) for steps in gaps
    ):
        return
    advancing = any(
        max((steps > 0).mean(), (steps < 0).mean()) > 0.7 for steps in gaps if len(steps)
    )
    # With no counter at all, any column of words that never repeats is a name. Times are not.
    worded = [n for n in texts if not counters and str(table.columns[n][0])[:1].isalpha()]
    asked = [name for name in table.columns if names.describes_a_run(name) or name in worded]
    varying = {name: n for name in asked if (n := len(table.columns[name].unique())) > 1}
    naming = [name for name in varying if names.names_a_run(name) or name in worded]
    differing = [name for name in naming if varying[name] == table.rows]
    if not naming and not advancing:
        differing = list(varying)
    if differing:
        raise InputError(
            f"This is a table of runs, not a curve: its rows differ in {listed(differing, 3)}. "
            "Export one run's history, with a row for each epoch or step."
        )


def _groups(
    labels: dict[str, pd.Series], count: int, is_long: bool
) -> dict[tuple[str, str], np.ndarray]:
    """The rows of each (run, metric) in a long table, whose repeating labels tell them apart."""
    keys = {}
    for name, cells in labels.items():
        distinct = cells.dropna().unique()
        fewest = 1 if is_long and not names.names_a_run(name) else 2  # one key still names a value
        if not fewest <= len(distinct) <= min(_MOST_GROUPS, count - 1):
            continue
        if names.names_a_run(name) or any(names.is_metric_label(str(cell)) for cell in distinct):
            keys[name] = cells.fillna("").astype(str).str.removesuffix(".0")
    if not keys:
        return {("", ""): np.arange(count, dtype=np.int32)}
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
