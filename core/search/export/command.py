"""The `fit` command for a visitor's table."""

import shlex

from ...phrases import printable
from ..recording import About
from .script import reading_options

FOR_ANY_TABLE = "fit table.csv --label target --out model.zip"


def fit_arguments(about: About) -> str:
    """For the recorded table, read as it was then: a dropped column may have been a leak."""
    table = about.metadata["table"]
    options = {
        "label": table.get("label", "target"),
        "library": about.library,
        "task": about.task,
        "metric": about.metric,
        **reading_options(about),
    }
    words = ["fit", str(table.get("file", "table.csv"))]
    for name, values in options.items():
        for value in values if isinstance(values, list) else [values]:
            words.append(f"--{name.replace('_', '-')}={value}")
    return shlex.join([*map(printable, words), "--out=model.zip"])
