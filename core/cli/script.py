"""The command line of the script that `compare --script` writes."""

import itertools
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from time import monotonic
from typing import Any

from ..errors import listed
from ..files.writing import check_new_file
from ..phrases import printable
from ..search.table.source import open_table
from .arguments import given, script_parser
from .output import exit_code, spell_out_unprintable_letters


@contextmanager
def script_arguments(
    search: dict[str, Any], reading: dict[str, Any] | None = None, columns: Sequence[str] = ()
) -> Iterator[tuple[Any, str, dict[str, Any], Path]]:
    """Gives the table, the label, the options for `fit` and where to save the model.

    Bad input, here or in the block, ends the script with one line and no traceback.
    """
    started = monotonic()
    spell_out_unprintable_letters()
    try:
        arguments = script_parser().parse_intermixed_args()
        out = arguments.out or next(path for path in _model_names() if not path.exists())
        check_new_file(out, "out")
        table = open_table(arguments.table)
        recorded = reading or {}
        if not all(map(table.match, columns)):
            note = (
                f"This is not the recorded table, so {listed(list(recorded))} are not taken over."
            )
            print(printable(note), file=sys.stderr)
            recorded = {}
        asked = given(arguments, but=["table", "label", "out"])
        yield table, arguments.label, _joined(search | recorded, asked) | {"started": started}, out
    except (Exception, KeyboardInterrupt) as error:
        sys.exit(exit_code(error, positional=["label", "trials"]))


def _model_names() -> Iterator[Path]:
    yield Path("model.zip")
    yield from (Path(f"model-{number}.zip") for number in itertools.count(2))


def _joined(recorded: dict[str, Any], asked: dict[str, Any]) -> dict[str, Any]:
    """What is asked wins, but one more --drop must not bring a recorded leak back."""
    lists = {name: recorded.get(name, []) + asked.get(name, []) for name in ("drop", "category")}
    return recorded | asked | lists
