"""The command that works for whoever runs this copy of the lab."""

import sys
from pathlib import Path
from typing import NamedTuple

from ..interpreter import python_command

_ROOT = Path(__file__).parents[2]


class Invocation(NamedTuple):
    python: str
    command: str
    where: str  # to type it


def how_to_run(is_local: bool) -> Invocation:
    """A visitor from elsewhere is shown no path of ours."""
    if _ROOT.name == "early_stopping_lab" and not (_ROOT / "pyproject.toml").exists():
        return Invocation("python", "early-stopping-lab", "Run it wherever the lab is installed.")
    executable = Path(sys.executable)
    if executable.is_relative_to(_ROOT):
        python = str(executable.relative_to(_ROOT))
        where = "Run it in the lab's folder, after `make run`."
    elif is_local:
        python, where = python_command(), "Run it in the lab's folder."
    else:
        python, where = "python", "Run it in a copy of the lab, with its requirements installed."
    return Invocation(python, f"{python} -m core", where)
