"""Validation curves to judge advice on: tasks, each with several runs that differ only in seed.

Our own are kept in a temporary folder, because training them takes minutes. Other people's are read
from the folder in CURVES; docs/results.md says what it holds.
"""

import os
import sys
import tempfile
from pathlib import Path

import lightgbm
import numpy as np
import pandas as pd
from sklearn import datasets

from core.network.settings import Settings
from core.network.study import train_stack
from core.search.spaces import default_space, draw_trial

TASKS, SEEDS = 30, 6


def network_task(rng):
    def spread(low, high):
        return float(np.exp(rng.uniform(np.log(low), np.log(high))))

    settings = Settings(
        noise=rng.choice([0, 10, 20, 40]),
        train_size=round(spread(100, 800)),
        hidden=round(spread(8, 128)),
        learning_rate=spread(0.003, 0.15),
        batch_size=round(spread(16, 128)),
        epochs=200,
    )
    first = int(rng.integers(900_000))
    return [run.validation.loss for run in train_stack(settings, range(first, first + SEEDS))]


def _table(rng):
    state, rows = int(rng.integers(10**6)), int(rng.choice([1500, 3000, 6000]))
    kind = rng.choice(["digits", "cancer", "classes", "classes", "friedman"])
    if kind == "digits":
        features, digit = datasets.load_digits(return_X_y=True)
        return features, digit > 4, "binary"
    if kind == "cancer":
        return *datasets.load_breast_cancer(return_X_y=True), "binary"
    if kind == "friedman":
        return *datasets.make_friedman1(
            rows, noise=rng.uniform(0.5, 3), random_state=state
        ), "regression"
    shape = {"n_features": 15, "n_informative": 7, "flip_y": rng.uniform(0, 0.4)}
    return *datasets.make_classification(rows, **shape, random_state=state), "binary"


def boosting_task(rng):
    """In half of the tasks a seed also draws a new validation set, as cross-validation does."""
    features, labels, task = _table(rng)
    drawn, _ = draw_trial(default_space("lightgbm", "regression"), int(rng.integers(10**6)), 0, 10)
    drawn |= {"num_leaves": min(drawn["num_leaves"], 48), "feature_fraction": 0.8}
    fixed = {"objective": task, "verbosity": -1, "num_threads": 1, "max_bin": 63}
    fixed["metric"] = "rmse" if task == "regression" else "binary_logloss"
    resplit, order, curves = rng.random() < 0.5, rng.permutation(len(labels)), []
    for seed in range(SEEDS):
        train, held = np.split(rng.permutation(order) if resplit else order, [len(order) * 3 // 4])
        data, log = lightgbm.Dataset(features[train], labels[train]), {}
        watched = data.create_valid(features[held], labels[held])
        record = [lightgbm.record_evaluation(log)]
        lightgbm.train(
            fixed | drawn | {"seed": seed},
            data,
            1500,
            [watched],
            callbacks=record,
            keep_training_booster=True,
        )
        curves.append(log["valid_0"][fixed["metric"]])
    return curves


def tasks(kind, draw):
    """(tasks, seeds, checks). Each `draw` is another set of tasks."""
    path = Path(tempfile.gettempdir(), f"early-stopping-lab-{kind}-{draw}.npy")
    if not path.exists():
        make, rng = (
            {"network": network_task, "boosting": boosting_task}[kind],
            np.random.default_rng(draw),
        )
        np.save(path, np.array([make(rng) for _ in range(TASKS)]))
    return np.load(path)


def real_runs(name):
    """A row for each run, of "fine-tuning" or "deepobs"."""
    if "CURVES" not in os.environ:
        sys.exit("Set CURVES to the folder that holds the real curves.")
    return pd.read_parquet(Path(os.environ["CURVES"], f"{name}.parquet"))


def real_network_tasks():
    """The DeepOBS settings that were run with several seeds."""
    seeds = real_runs("deepobs").groupby(["problem", "optimizer", "learning_rate"]).held_out_loss
    return [np.stack(curves) for _, curves in seeds if len(curves) > 1]
