"""A command's result, as a readable table or as JSON."""

import codecs
import io
import json
import math
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..errors import InputError
from ..phrases import printable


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
    plain = error.object[error.start : error.end].translate(str.maketrans("×−–", "x--"))
    return plain.encode("ascii", "backslashreplace").decode(), error.end


def print_report(report: Report, as_json: bool) -> None:
    if as_json:
        print(json.dumps(_without_nan(report.facts), indent=2))
    else:
        print("\n".join(map(printable, report.lines)))


def exit_code(error: BaseException, positional: Sequence[str] = ()) -> int:
    """Says in one line what ended a command. A fault of ours is raised again.

    A setting is named as its option, unless the command takes it as a `positional` argument.
    """
    if isinstance(error, KeyboardInterrupt):
        print("Interrupted.", file=sys.stderr)
        return 130
    if not isinstance(error, InputError | OSError):
        raise error
    settings = error.settings if isinstance(error, InputError) else ()
    flags = " or ".join(
        name.upper() if name in positional else f"--{name.replace('_', '-')}" for name in settings
    )
    print(f"error: {printable(str(error))}{f' See {flags}.' if flags else ''}", file=sys.stderr)
    return 2


def table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> list[str]:
    cells = [header, *([str(cell) for cell in row] for row in rows)]
    first, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
    return [
        "  ".join([name.ljust(first), *map(str.rjust, values, widths, strict=True)])
        for name, *values in cells
    ]


def _without_nan(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nan(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_without_nan(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
