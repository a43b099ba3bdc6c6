"""Logs as delimited tables, and MLflow's metric files."""

import io
import re
from dataclasses import replace

import numpy as np

from ...errors import InputError
from ...files.tables import read_delimited
from .. import notes
from ..series import Series
from ..shapes import rises_at_first
from .ordering import in_training_order
from .table_series import series_of

_MLFLOW_LINE = re.compile(rb"\s*+1\d{12} \S+ -?\d+( \S+)* *\r?\n")


def read_delimited_log(text: str) -> list[Series]:
    found = list(series_of(read_delimited(text)))
    if len(found) == 1 and found[0].label == "0":
        return [_with_leading_zero(found[0])]
    return [_without_summary_after_a_gap(series, text) for series in found]


def _with_leading_zero(series: Series) -> Series:
    """pandas heads a nameless column with 0. A score can start at 0; a falling loss cannot."""
    if not rises_at_first(series.values) and series.values[-1] <= series.values[0]:
        return series
    values = np.append(0.0, series.values)
    return replace(series, label="column 1", values=values, rows=None).noting(notes.LEADING_ZERO)


def _without_summary_after_a_gap(series: Series, text: str) -> Series:
    """With no epochs to tell by, a summary row stands apart and repeats a figure of the rest."""
    if series.positions or not re.search(r"\n[,;\t ]*\n[^\n]+\n*$", text[-2000:].rstrip() + "\n"):
        return series
    *above, last = series.values
    summaries = [
        summarise(above) for summarise in (np.min, np.max, np.mean, np.sum, np.median) if above
    ]
    if not np.isclose(summaries, last, rtol=5e-3).any():
        return series
    return series.taking(np.arange(len(above)), notes.SUMMARY_ROW)


def is_mlflow_metric(content: bytes) -> bool:
    return bool(_MLFLOW_LINE.match(content[:1000]))


def mlflow_name(path: str) -> str:
    """The path below the run's folder "metrics": each slash in a name makes a folder."""
    below = re.search(r"(?:^|/)metrics/((?:metrics/)*+(?!.*/metrics/).+)", path)
    return below[1] if below else path.rpartition("/")[2]


def read_mlflow_metric(text: str, path: str) -> list[Series] | None:
    """A line holds the time, the value and the step. The metric's name is the file's."""
    if not is_mlflow_metric(text[:1000].encode()):
        return None
    try:
        values, steps = np.loadtxt(io.StringIO(text), usecols=(1, 2), ndmin=2, unpack=True)
    except ValueError as error:
        raise InputError(f"The MLflow metric file has a broken line: {error}") from error
    label = re.sub(r"\.(txt|log|csv)$", "", mlflow_name(path)) or "value"
    positions = {"step": steps} if steps.any() else {}
    return in_training_order(Series(label, values, positions, form="an MLflow metric file"))
