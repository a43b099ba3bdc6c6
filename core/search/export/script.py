"""`standalone.py`, with one search's settings filled in and the other libraries' code cut out."""

import ast
from pathlib import Path
from pprint import pformat

from ..decision import REFIT_POWER
from ..libraries import LIBRARIES, fixed_parameters
from ..metrics import METRICS, TASKS
from ..recording import About
from ..replay import Scouting, Stopping
from ..spaces import default_space, space_as_json


def search_script(
    about: About, strategy: Scouting | Stopping, library: str | None = None, task: str | None = None
) -> str:
    """A recording's text enters the code only as the `repr` of a string."""
    library, task = library or about.library, task or about.task
    is_recorded = (library, task) == (about.library, about.task)
    metric = about.metric if task == about.task else TASKS[task].watchable[0]
    stages: list[tuple[float | None, int, float]]
    if isinstance(strategy, Scouting):
        stages = [
            (stage.learning_rate, stage.stopping.patience, stage.until) for stage in strategy.stages
        ]
    else:
        stages = [(None, strategy.patience, 1)]
    settings = {
        "LIBRARY": library,
        "TASK": task,
        "METRIC": metric,
        "MAXIMIZE": METRICS[metric].maximize,
        "MOST_ROUNDS": int(about.metadata["max_rounds"]),
        "REFIT_POWER": REFIT_POWER,
        "DROP": [str(name) for name in about.metadata["table"].get("dropped", [])],
        "STAGES": stages,
        "FIXED": fixed_parameters(library, task, metric),
        "SPACE": space_as_json(about.space if is_recorded else default_space(library, task)),
    }
    source = Path(__file__).with_name("standalone.py").read_text(encoding="utf-8")
    lines = source.splitlines(keepends=True)
    unused = {f"{name}_trainer" for name in LIBRARIES if name != library}
    for node in reversed(ast.parse(source).body):
        start, end = node.lineno - 1, node.end_lineno or node.lineno
        if isinstance(node, ast.FunctionDef) and node.name in unused:
            del lines[start : end + 2]
        elif isinstance(node, ast.AnnAssign) and (name := ast.unparse(node.target)) in settings:
            value = pformat(settings[name], width=96 - len(name), sort_dicts=False)
            lines[start:end] = [
                f"{name} = {value}".replace("\n", "\n" + " " * (len(name) + 3)) + "\n"
            ]
    return "".join(lines).replace("pip install lightgbm", f"pip install {library}", 1)
