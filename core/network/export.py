"""A run as CSV, which the log reader can read back with the rule that stopped it."""

from dataclasses import fields

import numpy as np
import pandas as pd

from ..stopping import Rule
from .run import Run
from .settings import Settings, Watch

COLUMNS = {
    "validation_loss": "val_loss",
    "validation_accuracy": "val_accuracy",
    "training_loss": "train_loss",
}


def run_csv(run: Run, rule: Rule, watch: Watch = "validation_loss") -> str:
    outcome = run.result(rule, watch).outcome
    epochs = np.arange(1, run.epochs_done + 1)
    columns: dict[str, object] = {"epoch": epochs}
    for name, scores in ("train", run.train), ("val", run.validation), ("test", run.test):
        columns |= {f"{name}_loss": scores.loss, f"{name}_accuracy": scores.accuracy}
    marks = {"kept": outcome.kept, "stopped": outcome.stopped, "best": outcome.best}
    columns["wrong_labels_repeated"] = run.memorised
    columns["mark"] = [" ".join(name for name in marks if marks[name] == epoch) for epoch in epochs]
    columns["stopping_rule"] = (
        f"watch={COLUMNS[watch]} patience={rule.patience} min_delta={rule.min_delta!r} "
        f"keep={'best' if rule.keep_best else 'last'}"
    )
    return str(pd.DataFrame(columns).to_csv(index=False, na_rep="nan"))


def run_file_name(settings: Settings, rule: Rule, watch: Watch = "validation_loss") -> str:
    """
    >>> run_file_name(Settings(seed=3, noise=20, hidden=8), Rule(10))
    'digits-seed-3-noise-20-patience-10-hidden-8.csv'
    """
    named: dict[str, object] = {
        "seed": settings.seed,
        "noise": f"{settings.noise:g}",
        "patience": rule.patience,
    }
    for chosen, usual in (settings, Settings()), (rule, Rule()):
        for name in (field.name for field in fields(chosen)):
            if getattr(chosen, name) != getattr(usual, name):
                named.setdefault(name, getattr(chosen, name))
    if watch != "validation_loss":
        named["watch"] = watch
    return (
        "-".join(["digits", *(f"{name}-{value}" for name, value in named.items())]).lower() + ".csv"
    )
