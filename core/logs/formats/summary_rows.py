"""Rows that someone added under a table, such as a minimum or a mean, are no checks."""

import re

from ...files.numbers import is_number
from ...files.tables import Table
from .. import names, notes

_MOST = 6
_SUMMARY = re.compile(r"(?i)(best|min|max|mean|avg|average|total|sum|std|median|final)\w*:?")


def without_summary_rows(table: Table) -> tuple[Table, tuple[str, ...]]:
    """They are told by a word such as "mean", or by lacking the epoch that other rows have."""
    last = {name: cells[-_MOST - 2 :].to_pylist() for name, cells in table.columns.items()}
    counters = [
        name
        for name, cells in table.columns.items()
        if names.is_position(name) and cells.null_count == last[name].count(None)
    ]

    def is_summary(back: int) -> bool:
        row = {name: cells[-back] for name, cells in last.items()}
        uncounted = [row[n] is None or not is_number(str(row[n])) for n in counters]
        if counters:
            return all(uncounted)
        return bool(_SUMMARY.fullmatch(str(next(iter(row.values())))))

    count = 0
    while count < min(_MOST, table.rows - 2) and is_summary(count + 1):
        count += 1
    if not count or is_summary(count + 1):
        return table, ()
    columns = {name: cells[:-count] for name, cells in table.columns.items()}
    return Table(columns, table.decimal_comma), (notes.summary_rows(count),)
