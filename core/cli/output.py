"""A command's result, as a readable table or as JSON."""

import codecs
import io
import json
import math
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Report:
    facts: dict[str, Any]
    lines: list[str]


def spell_out_unprintable_letters() -> None:
    """Redirected output on Windows has a code page, which lacks most letters."""
    codecs.register_error("spelled_out", _spelled_out)
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="spelled_out")


def _spelled_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    letters = error.object[error.start : error.end].replace("±", "+/-")
    plain = letters.translate(str.maketrans("×−–", "x--"))
    return plain.encode("ascii", "backslashreplace").decode(), error.end


def print_report(report: Report, as_json: bool) -> None:
    if as_json:
        print(json.dumps(_without_nan(report.facts), indent=2))
    else:
        print("\n".join(map(printable, report.lines)))


def printable(text: str) -> str:
    """Names from a user's file must not break the line or steer the terminal."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


def table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> list[str]:
    cells = [header, *([str(cell) for cell in row] for row in rows)]
    first, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
    return ["  ".join([row[0].ljust(first), *map(str.rjust, row[1:], widths)]) for row in cells]


def _without_nan(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nan(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_without_nan(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
