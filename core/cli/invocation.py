"""The command that works for whoever runs this copy of the lab."""

import os
import shlex
import sys
from pathlib import Path

_ROOT = Path(__file__).parents[2]


def how_to_run(is_local: bool) -> tuple[str, str]:
    """The command, and where to type it. A visitor from elsewhere is shown no path of ours."""
    if _ROOT.name == "early_stopping_lab" and not (_ROOT / "pyproject.toml").exists():
        return "early-stopping-lab", "Run it wherever the lab is installed."
    python = Path(sys.executable)
    if python.is_relative_to(_ROOT):
        return (
            f"{python.relative_to(_ROOT)} -m core",
            "Run it in the lab's folder, after `make run`.",
        )
    if is_local:
        quoted = f'"{python}"' if os.name == "nt" else shlex.quote(str(python))
        return f"{quoted} -m core", "Run it in the lab's folder."
    return "python -m core", "Run it in a copy of the lab, with its requirements installed."
