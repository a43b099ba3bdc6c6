"""Logs in JSON or JSON Lines, notebooks among them."""

import json
import re
from dataclasses import replace
from typing import Any

from ...errors import InputError
from .. import notes
from ..series import Series, check_counts
from ..stated import Stated
from .json_tables import json_tables
from .notebook import read_notebook
from .table_series import series_of
from .trainer_state import with_trainer_state

# From the first character on, or below a few lines of title or a pasted code fence.
_START = re.compile(
    r"""\s*+(?=\{\s*+["}]|\[\s*+(?:[\[\]{"]|(?:[-\d.eE+]++|NaN|null)\s*+,))"""
    r"""|(?:[^\n]{0,200}\n){1,3}?(?=[\[{] *+\n|\[?\{")"""
)


def read_json(text: str) -> list[Series] | None:
    start = _START.match(text)
    if not start:
        return None
    check_counts(text, {"{": 500_000, "[": 500_000, ",": 2_200_000})
    try:
        parsed = _parse(text[start.end() :].rstrip("`\n "))
        if parsed is None:
            return None
        document, is_cut = parsed
        if isinstance(document, dict) and isinstance(document.get("cells"), list):
            return read_notebook(document["cells"])
        found = _catboost(document) if _is_catboost(document) else read_document(document)
    except RecursionError as error:
        raise InputError("The JSON is nested too deeply to be a training log.") from error
    return [series.noting(notes.CUT_LINE) for series in found] if is_cut else found


def read_document(document: Any) -> list[Series]:
    tables = json_tables(document)
    found = [replace(series, form="JSON") for table in tables for series in series_of(table)]
    return with_trainer_state(found, document)


def _parse(text: str) -> tuple[Any, bool] | None:
    """The document, and whether its last line was cut. None if it is printed text after all."""
    try:
        return json.loads(text, parse_int=float), False
    except json.JSONDecodeError as error:
        if error.msg != "Extra data":
            if text.startswith("[") and not re.match(r'\[\s*[{"]', text):
                return (
                    None  # a printed list, which may hold `nan`, or a line such as "[1, 200] loss"
                )
            raise InputError(f"The JSON is broken at line {error.lineno}: {error.msg}.") from error
    if re.search(r"^[^\S\n]*+[^\s{]", text, re.MULTILINE):  # a line that is no record
        return None
    is_cut = not text.rstrip().endswith("}")
    try:
        return json.loads(_lines_as_a_list(text, is_cut), parse_int=float), is_cut
    except json.JSONDecodeError as error:
        raise InputError(f"The JSON is broken in one of its lines: {error.msg}.") from error


def _lines_as_a_list(text: str, without_last: bool) -> str:
    lines = [line for line in text.split("\n") if line.strip()]
    return f"[{','.join(lines[: len(lines) - without_last])}]"


def _is_catboost(document: Any) -> bool:
    keys = {"meta": dict, "iterations": list}
    return isinstance(document, dict) and all(
        isinstance(document.get(k), t) for k, t in keys.items()
    )


def _catboost(document: dict[str, Any]) -> list[Series]:
    """Each set's values follow the metrics in `meta`, which also has their direction."""

    def listed(key: str, kind: type) -> list[Any]:
        found = document["meta"].get(key)
        return [item for item in found if isinstance(item, kind)] if isinstance(found, list) else []

    metrics = {side: listed(f"{side}_metrics", dict) for side in ("learn", "test")}
    names = {side: [str(metric.get("name")) for metric in metrics[side]] for side in metrics}
    directions = {
        str(metric.get("name")): metric.get("best_value")
        for side in metrics
        for metric in metrics[side]
    }

    def named(key: str, values: Any) -> Any:
        metric_names = names["learn" if key == "learn" else "test"]
        return dict(zip(metric_names, values, strict=False)) if isinstance(values, list) else values

    records = [record for record in document["iterations"] if isinstance(record, dict)]
    found = read_document(
        [{key: named(key, values) for key, values in record.items()} for record in records]
    )
    watched = "/".join(listed("test_sets", str)[-1:] or ["test"]) + "/" + "".join(names["test"][:1])

    # The file is written as training goes, so its plan says nothing of how the run ended.
    planned = document["meta"].get("iteration_count")
    is_a_count = isinstance(planned, float) and 0 < planned < 1e9
    stated = Stated(int(planned), "round") if is_a_count else Stated()

    def described(series: Series) -> Series:
        direction = directions.get(series.label.partition("/")[2])
        maximize = direction == "Max" if direction in ("Min", "Max") else None
        series = replace(series, library="CatBoost", stated=stated)
        return replace(series, maximize=maximize, stopped_on=series.label == watched)

    return [described(series) for series in found]
