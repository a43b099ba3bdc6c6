"""`fit` beside untuned LightGBM, FLAML and Optuna's TPE, on rows that none of them has seen.

Takes Parquet tables whose last column is the label: text for classes, or else numbers. Without
any, it takes the shipped recordings' tables. Each rival has the same rows, time and cores.
"""

import argparse
import os
import warnings
from pathlib import Path
from time import monotonic

import flaml
import lightgbm
import numpy as np
import optuna
import pandas as pd
from sklearn.metrics import log_loss, root_mean_squared_error
from sklearn.model_selection import train_test_split

import core
from core.search.recording import shipped_recordings
from core.search.spaces import Range, fitting_space

from .tables import recording_and_table

optuna.logging.set_verbosity(optuna.logging.ERROR)
warnings.filterwarnings("ignore", ".*holds a new category")
warnings.filterwarnings(
    "ignore", ".*eval_set.* is deprecated"
)  # its successor takes no text labels


def is_regression(labels):
    return pd.api.types.is_numeric_dtype(labels)


def cut(features, labels, share, seed):
    strata = None if is_regression(labels) else labels
    return train_test_split(features, labels, test_size=share, stratify=strata, random_state=seed)


def estimator(labels, **parameters):
    kind = lightgbm.LGBMRegressor if is_regression(labels) else lightgbm.LGBMClassifier
    return kind(verbosity=-1, **parameters)


def stopped(parts, parameters, deadline=np.inf):
    """The best validation loss and its round, with patience 100."""

    def watch(env):
        losses.append(env.evaluation_result_list[0][2])
        if monotonic() > deadline:
            raise lightgbm.callback.EarlyStopException(env.iteration, env.evaluation_result_list)

    train, validation, train_labels, validation_labels = parts
    losses, callbacks = [], [watch, lightgbm.early_stopping(100, verbose=False)]
    model = estimator(train_labels, n_estimators=4000, **parameters)
    model.fit(train, train_labels, eval_set=[(validation, validation_labels)], callbacks=callbacks)
    return min(losses), int(np.argmin(losses)) + 1


def hundred_trees(features, labels, seconds, seed):
    return estimator(labels).fit(features, labels)


def untuned(features, labels, seconds, seed):
    _, rounds = stopped(cut(features, labels, 0.2, seed), {})
    return estimator(labels, n_estimators=round(rounds / 0.8)).fit(features, labels)


def fit(features, labels, seconds, seed):
    task = "regression" if is_regression(labels) else None
    table = features.assign(label=labels)
    return core.fit(table, "label", seconds, task=task, seed=seed, progress=False)


def tpe(features, labels, seconds, seed):
    """In the space that `fit` draws from, a trial on each core. Its refit is on top of the time."""
    deadline, parts = monotonic() + seconds, cut(features, labels, 0.2, seed)

    def suggest(trial, name, source):
        if not isinstance(source, Range):
            return trial.suggest_categorical(name, source)
        kind = trial.suggest_int if isinstance(source.low, int) else trial.suggest_float
        return kind(name, source.low, source.high, log=source.log)

    def objective(trial):
        space = fitting_space("lightgbm", "regression")
        parameters = {name: suggest(trial, name, source) for name, source in space.items()}
        loss, rounds = stopped(parts, parameters | {"n_jobs": 1}, deadline)
        trial.set_user_attr("rounds", round(rounds / 0.8))
        return loss

    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed))
    study.optimize(objective, timeout=seconds, n_jobs=os.cpu_count())
    rounds = study.best_trial.user_attrs["rounds"]
    return estimator(labels, n_estimators=rounds, **study.best_params).fit(features, labels)


def flaml_search(features, labels, seconds, seed):
    """With its own LightGBM space and its own way to validate. It too refits on every row."""
    task, metric = (
        ("regression", "rmse") if is_regression(labels) else ("classification", "log_loss")
    )
    search = flaml.AutoML(estimator_list=["lgbm"], time_budget=seconds, seed=seed, verbose=0)
    search.fit(features, labels, task=task, metric=metric)
    return search


RIVALS = {"untuned": untuned, "100 trees": hundred_trees, "FLAML": flaml_search, "TPE": tpe}


def measure(search, table, seconds, seed):
    """The loss on a quarter of the rows that was kept back, and the time taken."""
    features, labels = table.iloc[:, :-1], table.iloc[:, -1]
    features = features.astype(dict.fromkeys(features.select_dtypes(exclude="number"), "category"))
    features.columns = [f"column_{place}" for place in range(features.shape[1])]
    known, new, known_labels, new_labels = cut(features, labels, 0.25, seed)
    started = monotonic()
    model = search(known, known_labels, seconds, seed)
    taken = monotonic() - started
    if is_regression(labels):
        return root_mean_squared_error(new_labels, model.predict(new)), taken
    return log_loss(new_labels, model.predict_proba(new)), taken


def shipped_tables():
    for name in (name for name in shipped_recordings() if name.endswith("lightgbm")):
        _, dataset = recording_and_table(name)
        table = pd.DataFrame(dataset.rows.features)
        table = table.astype(dict.fromkeys(dataset.categorical, str))
        labels = dataset.rows.labels
        yield (
            name,
            table.assign(
                label=np.char.add("class ", labels.astype(str)) if dataset.classes else labels
            ),
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("tables", nargs="*", type=Path)
    parser.add_argument("--seconds", type=float, default=20)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rivals", nargs="+", choices=RIVALS, default=list(RIVALS))
    options = parser.parse_args()
    named = [(path.stem, pd.read_parquet(path)) for path in options.tables] or shipped_tables()
    changes = {rival: [] for rival in options.rivals}
    for name, table in named:
        ours, taken = measure(fit, table, options.seconds, options.seed)
        said = [f"{name}, {len(table):,} rows: fit {ours:.4g} in {taken:.1f} s"]
        for rival, found in changes.items():
            theirs, taken = measure(RIVALS[rival], table, options.seconds, options.seed)
            found.append(ours / theirs - 1)
            said.append(f"{found[-1]:+.1%} on {rival} ({taken:.1f} s)")
        print("; ".join(said), flush=True)
    for rival, found in changes.items():
        print(
            f"Against {rival}: median {np.median(found):+.1%}, worst {max(found):+.1%}, "
            f"lower on {sum(change < 0 for change in found)} of {len(found)}"
        )
