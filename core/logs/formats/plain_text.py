"""Text that is no JSON: a console's output, printed lists, or a table."""

import re
import unicodedata
from collections.abc import Callable

from ...errors import InputError
from .. import names, notes
from ..series import MOST_LINES, Series
from .cut_line import without_cut_line
from .delimited import read_delimited_log, read_mlflow_metric
from .printed import read_printed_lines
from .printed_lists import read_numbers_on_a_line, read_printed_lists
from .printed_tables import read_printed_tables
from .statements import with_statements
from .ultralytics_console import read_ultralytics_console

_COLOUR_CODE = re.compile(r"\x1b\[[0-9;?]{0,20}[A-Za-z]")
# A console's output can hold several of these at once, so the most useful reading is taken.
_PRINTED: list[Callable[[str], list[Series] | None]] = [
    read_ultralytics_console,
    read_printed_lines,
    read_printed_tables,
    read_printed_lists,
]


def read_plain_text(text: str, path: str) -> list[Series]:
    whole = without_cut_line(text)
    found = read_mlflow_metric(whole, path) or read_printed(whole) or read_numbers_on_a_line(whole)
    found = found or _read_table(whole)
    return found if len(whole) == len(text) else [series.noting(notes.CUT_LINE) for series in found]


def _read_table(text: str) -> list[Series]:
    try:
        return read_delimited_log(text)
    except InputError as error:
        lines = [line for line in text[:20_000].split("\n") if line.strip()]
        rows = sum(bool(re.search(r"[,;\t]\s?\"?-?[\d.]+\"?\s*([,;\t]|$)", line)) for line in lines)
        if len(lines) < 5 or 2 * rows >= len(lines):
            raise
        raise InputError(
            "The log holds no series of numbers: it is no table, and has no lines such as "
            "'epoch 3 val_loss 0.51'."
        ) from error


def read_printed(text: str) -> list[Series]:
    text = unicodedata.normalize("NFC", text)  # an accent of its own would split a name
    text = _COLOUR_CODE.sub("", text).replace("\b", "").replace("\xa0", " ").replace("−", "-")
    if text.count("Epoch ") > 2 * text.count("\n") + 2:  # pasting has lost the line ends
        text = text.replace(" Epoch ", "\nEpoch ", MOST_LINES)
    return with_statements(_most_useful_reading(text), text)


def _most_useful_reading(text: str) -> list[Series]:
    best: list[Series] = []
    for reader in _PRINTED:
        found = reader(text) or []
        if _usefulness(found) == _HELD_OUT_CURVE:
            return found
        best = max(best, found, key=_usefulness)
    if _usefulness(best) > _SINGLE_VALUES or not best:
        return best
    # A few named values may be only the title of a table.
    try:
        return max(best, read_delimited_log(text), key=_usefulness)
    except InputError:
        return best


_NOTHING, _SINGLE_VALUES, _NUMBERS, _CURVE, _HELD_OUT_CURVE = range(5)


def _usefulness(found: list[Series]) -> int:
    meanings = [names.meaning_of(series.label) for series in found if len(series.values) > 1]
    if any(meaning.role in ("validation", "test") for meaning in meanings):
        return _HELD_OUT_CURVE
    if any(meaning.maximize is not None for meaning in meanings):
        return _CURVE
    return _NUMBERS if meanings else _SINGLE_VALUES if found else _NOTHING
