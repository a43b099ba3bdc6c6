"""A short script that runs a recording's search on any table, through `core.fit`."""

import re
from pprint import pformat
from typing import Any

from ..metrics import watched_metric
from ..recording import About
from ..replay import Scouting, Stopping
from ..spaces import default_space, space_as_json

_SCRIPT = '''\
"""Search for a gradient-boosting model of your table, with early stopping, and save the best.

Usage: python search.py TABLE LABEL [TRIALS]    (--help lists more options)
"""

import sys
from importlib.util import find_spec

sys.path.append(".")
if find_spec("early_stopping_lab"):
    from early_stopping_lab import core
elif find_spec("core"):
    import core
else:
    sys.exit("This script needs Early Stopping Lab. Install it, or run this in its folder.")

{settings}

with core.script_arguments({names}) as (table, label, options, out):
    model = core.fit(table, label, **options)
    model.save(out)
    print(model)
    print("The model is saved as", out)
'''
_READING_COMMENT = "# How the recorded table was read. This holds only for a table with COLUMNS."


def search_script(
    about: About,
    strategy: Scouting | Stopping,
    library: str | None = None,
    task: str | None = None,
    with_reading: bool = True,
) -> str:
    """A recording's text enters the code only as the `repr` of a string."""
    search = search_options(about, strategy, library or about.library, task or about.task)
    lines, names = [_assignment("SEARCH", search)], "SEARCH"
    if with_reading and (reading := reading_options(about)):
        columns = _texts(about.metadata["table"].get("features"))[:3]
        lines += [
            _READING_COMMENT,
            _assignment("READING", reading),
            _assignment("COLUMNS", columns),
        ]
        names += ", READING, COLUMNS"
    return _SCRIPT.format(settings="\n".join(lines), names=names)


def _assignment(name: str, value: object) -> str:
    spelled = pformat(value, width=92 - len(name), sort_dicts=False, compact=True)
    return f"{name} = {spelled}".replace("\n", "\n" + " " * (len(name) + 3))


def search_options(about: About, strategy: Scouting | Stopping, library: str, task: str) -> Any:
    search: dict[str, Any] = {"library": library, "task": task}
    if task == about.task and about.metric != watched_metric(task, None):
        search["metric"] = about.metric
    is_as_recorded = (library, task) == (about.library, about.task)
    if is_as_recorded and about.space != default_space(library, task):
        search["space"] = space_as_json(about.space)
    if isinstance(strategy, Stopping):
        search["patience"] = strategy.patience
    for name in "trials", "max_rounds", "seed":
        if isinstance(about.metadata.get(name), int):
            search[name] = about.metadata[name]
    return search


def reading_options(about: About) -> dict[str, Any]:
    table, used = about.metadata["table"], sum(about.split_rows)
    by_time = re.fullmatch(r"by (.*): [^:]*", str(table["split"]), re.DOTALL)
    reading = {
        "positive": _texts(table.get("positive")),
        "split_by": by_time and by_time[1],
        "group_by": _texts(table.get("group_by")),
        "sample": used if used < about.rows else None,
        "drop": _texts(table.get("dropped")),
        "category": _texts(table.get("categories")),
    }
    return {name: value for name, value in reading.items() if value}


def _texts(stored: object) -> Any:
    """Whatever an uploaded file holds here, only text or a list of texts comes out."""
    if isinstance(stored, list):
        return [str(item) for item in stored]
    return stored if isinstance(stored, str) else ""
