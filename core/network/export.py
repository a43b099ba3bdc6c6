"""A run as CSV, which the log reader can read back."""

import numpy as np
import pandas as pd

from .run import Run
from .settings import Rule


def run_csv(run: Run, rule: Rule) -> str:
    result = run.result(rule)
    epochs = np.arange(1, run.epochs_done + 1)
    columns: dict[str, object] = {"epoch": epochs}
    for name, scores in ("train", run.train), ("val", run.validation), ("test", run.test):
        columns |= {f"{name}_loss": scores.loss, f"{name}_accuracy": scores.accuracy}
    marks = {"kept": result.kept, "stopped": result.outcome.stopped, "best": result.outcome.best}
    columns["wrong_labels_repeated"] = run.memorised
    columns["mark"] = [" ".join(name for name in marks if marks[name] == epoch) for epoch in epochs]
    return str(pd.DataFrame(columns).to_csv(index=False, na_rep="nan"))
