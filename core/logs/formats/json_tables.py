"""Any JSON log to tables: lists of records, lists of rows, and lists of numbers side by side."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import pyarrow as pa

from ...errors import InputError
from ...files.tables import MOST_COLUMNS, Table, trimmed
from ..names import is_position
from ..series import check_width


def json_tables(document: Any) -> list[Table]:
    tables = list(islice(_tables(document, ""), MOST_COLUMNS + 1))
    check_width(len(tables))
    return tables


def _tables(node: Any, path: str) -> Iterator[Table]:
    if isinstance(node, list) and node:
        if all(isinstance(item, dict) for item in node):
            yield from _records(node, path)
        elif all(isinstance(item, list) for item in node):
            yield from _rows(node)
        elif _is_curve(node):
            yield _table({path.rstrip("/") or "value": _with_nan(node)})
    elif isinstance(node, dict):
        if isinstance(node.get("columns"), list) and isinstance(node.get("data"), list):
            yield from _rows(node["data"], node["columns"])
        else:
            yield from _side_by_side(node, path)


def _side_by_side(node: dict[str, Any], path: str) -> Iterator[Table]:
    """Lists of numbers under one key share a table if they are equally long."""
    by_length: dict[int, dict[str, list[Any]]] = {}
    for key, child in node.items():
        by_row = isinstance(child, dict) and child and all(map(str.isdecimal, child))
        if by_row and _is_curve(list(child.values())):  # pandas' {"loss": {"0": …, "1": …}}
            child = [child[row] for row in sorted(child, key=float)]
        if _is_curve(child):
            name = key if is_position(key) else path + key[:300]
            by_length.setdefault(len(child), {})[name] = _with_nan(child)
        else:
            yield from _tables(child, f"{path}{key}/"[-300:])
    yield from map(_table, by_length.values())


def _records(records: list[Any], path: str) -> Iterator[Table]:
    if len(records) <= 100 and any(map(_holds_curve, records)):  # a list of runs, not of checks
        for number, record in enumerate(records, start=1):
            yield from _tables(record, f"run {number} - ")
        return
    columns: dict[str, list[Any]] = {}
    # The list's own key matters only if it says something: "val", but not "log_history".
    prefix = "" if any(word in path for word in ("history", "log", "metrics")) else path
    for row, record in enumerate(records):
        for name, value in _fields(record):
            if name not in columns:
                check_width(len(columns) + 1, len(records))
                columns[name] = [None] * len(records)
            columns[name][row] = value
    yield _table({n if is_position(n) else prefix + n: cells for n, cells in columns.items()})


def _fields(record: dict[str, Any], parent: str = "") -> Iterator[tuple[str, Any]]:
    if len(parent) > 1000:
        raise InputError("The JSON's names are too long to be a training log's.")
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _fields(value, f"{parent}{key}/")
        else:
            yield parent + key, value


def _holds_curve(node: Any) -> bool:
    if isinstance(node, dict):
        return not any(isinstance(node[key], float) for key in node if is_position(key)) and any(
            map(_holds_curve, node.values())
        )
    return _is_curve(node) and len(node) > 1


def _rows(rows: list[Any], names: list[Any] | None = None) -> Iterator[Table]:
    if not rows or not all(isinstance(row, list) and len(row) == len(rows[0]) for row in rows):
        return
    usual = {2: ["Step", "Value"], 3: ["Wall time", "Step", "Value"]}  # the latter: TensorBoard
    columns = zip(names or usual.get(len(rows[0]), []), zip(*rows, strict=True), strict=False)
    yield _table({str(name): list(cells) for name, cells in columns})


def _is_curve(node: Any) -> bool:
    return (
        isinstance(node, list) and bool(node) and set(map(type, node)) <= {float, str, type(None)}
    )


def _with_nan(values: list[Any]) -> list[Any]:
    """Strict JSON has no NaN, so within a curve null stands for it."""
    return [float("nan") if value is None else value for value in values]


def _table(columns: dict[str, list[Any]]) -> Table:
    check_width(len(columns))
    typed = {}
    for name, cells in columns.items():
        kinds = set(map(type, cells)) - {type(None)}
        if kinds == {float}:
            typed[valid_text(name)] = pa.array(cells, pa.float64())
        elif kinds and kinds <= {float, str, bool}:
            text = [None if cell is None else valid_text(str(cell)) for cell in cells]
            typed[valid_text(name)] = trimmed(pa.chunked_array([text], pa.string()))
    return Table(typed)


def valid_text(text: str) -> str:
    """JSON can spell half a character, which nothing downstream can hold."""
    return text.encode(errors="replace").decode()
