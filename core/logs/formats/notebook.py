"""A notebook's outputs, cell by cell. Its source is never read."""

import html
import re
from typing import Any

from ...errors import InputError
from .. import names
from ..series import Series, check_width
from .json_tables import valid_text
from .plain_text import read_printed

_MOST_CELLS = 2000


def read_notebook(cells: list[Any]) -> list[Series]:
    outputs = {number: text for number, cell in enumerate(cells, 1) if (text := _output(cell))}
    if len(outputs) > _MOST_CELLS:
        raise InputError(f"The notebook has more than {_MOST_CELLS:,} outputs, which is the limit.")
    logs, held = {}, 0
    for number, text in outputs.items():
        try:
            found = read_printed(text)
        except InputError:
            continue  # a notebook prints much that is no log
        if any(len(series.values) > 1 and names.is_metric_label(series.label) for series in found):
            logs[number] = found
            check_width(held := held + len(found))
    if not logs:
        raise InputError("No output in the notebook holds a curve. Save it after it has run.")
    if len(logs) == 1:
        return next(iter(logs.values()))
    return [series.within(f"cell {number}") for number, log in logs.items() for series in log]


def _output(cell: Any) -> str:
    outputs = cell.get("outputs") if isinstance(cell, dict) else None
    parts = []
    for output in outputs if isinstance(outputs, list) else []:
        if not isinstance(output, dict):
            continue
        data = output["data"] if isinstance(output.get("data"), dict) else {}
        markup = _joined(data.get("text/html"))
        shown = _table_as_text(markup) if "<table" in markup else _joined(data.get("text/plain"))
        parts.append(f"\n{shown}\n" if shown else _joined(output.get("text")))
    return valid_text("".join(parts)).replace("\r\n", "\n").replace("\r", "\n")


def _joined(text: Any) -> str:
    if isinstance(text, list):
        return "".join(line for line in text if isinstance(line, str))
    return text if isinstance(text, str) else ""


def _table_as_text(markup: str) -> str:
    """Transformers and fastai show their progress as an HTML table. This gives it pipes."""
    rows = re.sub(
        r"<(/?)tr\b[^<>]*>", lambda tag: "|\n" if tag[1] else "\n", " ".join(markup.split())
    )
    text = re.sub(r"<[^<>]*>", "", re.sub(r"<t[dh]\b[^<>]*>", "|", rows))
    return "\n".join(line.strip() for line in html.unescape(text).split("\n") if line.strip())
