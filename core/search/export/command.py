"""The commands for a visitor's table."""

import shlex

from ...phrases import printable
from ..recording import About
from ..replay import Scouting, Stopping
from .script import reading_options

FIT_ANY_TABLE = "fit table.csv --label target --out model.zip"
SCRIPT_ON_ANY_TABLE = "search.py table.csv target"


def _file_and_label(about: About) -> tuple[str, str]:
    table = about.metadata["table"]
    return str(table.get("file", "table.csv")), str(table.get("label", "target"))


def script_command(about: About) -> str:
    return shlex.join(["search.py", *map(printable, _file_and_label(about))])


def fit_arguments(about: About, strategy: Scouting | Stopping) -> str:
    """For the recorded table, read as it was then: a dropped column may have been a leak."""
    file, label = _file_and_label(about)
    options = {
        "label": label,
        "library": about.library,
        "task": about.task,
        "metric": about.metric,
        **reading_options(about),
    }
    if isinstance(strategy, Stopping):
        options["patience"] = str(strategy.patience)
    words = ["fit", file]
    for name, values in options.items():
        for value in values if isinstance(values, list) else [values]:
            words.append(f"--{name.replace('_', '-')}={value}")
    return shlex.join([*map(printable, words), "--out=model.zip"])
