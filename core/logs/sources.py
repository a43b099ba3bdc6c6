"""Whatever a notebook holds a log in, to series."""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError
from . import frameworks
from .formats.json_log import read_document
from .reading import parse_log, read_log
from .series import Series
from .stated import Stated

_NO_LOG = (
    "A log is a path, a dictionary of lists, a DataFrame, a Keras History, a list of numbers, "
    "or a list of those."
)


def as_series(log: Any) -> list[Series]:
    if isinstance(log, str) and ("\n" in log or not log):
        return parse_log(log.encode(errors="replace"))
    if isinstance(log, str | os.PathLike):
        return read_log(log)
    if isinstance(log, pd.Series):
        log = log.to_frame("value" if log.name is None else log.name)
    if isinstance(log, pd.DataFrame):
        return parse_log(log.to_csv(index=any(log.index.names)).encode())
    if isinstance(getattr(log, "history", None), Mapping):
        return _keras_history(log)
    if isinstance(log, Mapping):
        return _document(log)
    if not isinstance(log, list | tuple | np.ndarray) or not len(log):
        raise InputError(_NO_LOG)

    if all(isinstance(item, Series) for item in log):
        return list(log)
    if all(isinstance(item, str | os.PathLike) for item in log):
        return read_log(*log)
    if all(map(_is_number, log)):
        return frameworks.interpret(
            [Series("value", np.array(list(map(float, log))), form="numbers")]
        )
    if all(isinstance(item, Mapping) and any(map(_is_number, item.values())) for item in log):
        return _document(log)  # a record for each check
    if len(log) == 1:
        return as_series(log[0])
    return [
        series.within(f"run {number}")
        for number, run in enumerate(log, start=1)
        for series in as_series(run)
    ]


def _is_number(value: Any) -> bool:
    """Tensors of one value count."""
    return hasattr(type(value), "__float__") and not np.shape(value)


def _plain(node: Any) -> Any:
    if isinstance(node, Mapping):
        return {str(key): _plain(child) for key, child in node.items()}
    if _is_number(node):
        return float(node)
    if node is None or isinstance(node, str):
        return node
    return [_plain(child) for child in node] if hasattr(type(node), "__len__") else None


def _document(log: Any, **known: Any) -> list[Series]:
    found = [replace(series, **known) for series in read_document(_plain(log))]
    if not found:
        raise InputError("The log holds no series of numbers, such as a loss for each epoch.")
    return frameworks.interpret(found)


def _keras_history(log: Any) -> list[Series]:
    """`fit` returns it, so the training has finished."""
    planned, done = (getattr(log, "params", None) or {}).get("epochs"), getattr(log, "epoch", None)
    stated = Stated(planned, reached=done[-1] + 1, ending="finished") if done else Stated()
    return _document(log.history, library="Keras", stated=stated)
