"""Downloads: the trials as CSV, and a strategy as an Optuna script for one's own table."""

import re
from string import Template
from textwrap import indent

import numpy as np
import pandas as pd

from .replay import Replay, Strategy, look_up
from .spaces import FEWEST_TUNED_ROUNDS, SPACES, Range


def trials_csv(replay: Replay, named: dict[str, Strategy]) -> str:
    """Every trial, with what each strategy made of it when run in the order drawn."""
    recording = replay.recording
    table = pd.DataFrame(recording.parameters).add_prefix("parameter_")
    table.insert(0, "trial", recording.numbers)
    for name, strategy in named.items():
        search = replay.run(strategy)
        table[f"{name}_ended"] = pd.array(search.ended[0], "Int64")
        table[f"{name}_kept"] = pd.array(np.where(search.kept, search.kept, np.nan)[0], "Int64")
        table[f"{name}_seconds"] = search.seconds[0]
        for score in "validation_loss", "test_loss", "test_recall":
            curves = getattr(recording, score)
            table[f"{name}_{score}"] = look_up(curves, search.trials, search.kept)[0]
    failed = pd.DataFrame({"trial": list(recording.failures), "error": recording.failures.values()})
    table = pd.concat([table, failed.astype({"trial": int})]).sort_values("trial")
    for column in table.select_dtypes(exclude="number"):
        table[column] = table[column].map(_as_text, na_action="ignore")
    return str(table.to_csv(index=False, float_format="%.8g"))


def _as_text(cell: object) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return re.sub(r"^(?=\s*[=+\-@])", "'", str(cell))


_SCRIPT = Template('''"""A random search with $title: $summary.

Usage: python search.py TABLE.csv LABEL_COLUMN [TRIALS]
Needs: pip install optuna $library pandas scikit-learn
"""

import sys

import $library
import optuna
import pandas as pd
from sklearn.metrics import log_loss
from sklearn.model_selection import train_test_split

FIXED = $fixed
$pruning

def suggest(trial):
    return FIXED | {
$suggestions
    }


def search(study, trials, X, y, X_val, y_val):
    """Returns the best model's function from rows to probabilities."""
$prepare
    best = {"loss": float("inf")}

    def objective(trial):
        params = suggest(trial)
        rounds = $rounds
$train
        loss = log_loss(y_val, predict(X_val))
        if loss < best["loss"]:
            best.update(loss=loss, predict=predict)
        return loss

    study.optimize(objective, trials, catch=$error)
    return best["predict"]


def make_study():
    pruner = $pruner
    return optuna.create_study(sampler=optuna.samplers.RandomSampler(0), pruner=pruner)


if __name__ == "__main__":
    X = pd.read_csv(sys.argv[1])  # drop identifiers here, and anything known only afterwards
    y = pd.factorize(X.pop(sys.argv[2]), sort=True)[0]
    X.columns = [f"x{number}" for number in range(X.shape[1])]
    for name in X.select_dtypes(exclude="number"):
        X[name] = X[name].fillna("missing").astype(str).astype("category")
    X, X_rest, y, y_rest = train_test_split(X, y, test_size=0.4, stratify=y, random_state=0)
    X_val, X_test, y_val, y_test = train_test_split(
        X_rest, y_rest, test_size=0.5, stratify=y_rest, random_state=0
    )
    study = make_study()
    predict = search(study, int(sys.argv[3]) if sys.argv[3:] else 100, X, y, X_val, y_val)
    print("Best parameters:", study.best_params)
    print("Test log loss:", log_loss(y_test, predict(X_test)))
''')

_TRAILS = '''

def trails(trial, losses):
    """Report the best loss so far. True if this trial should make way for the next."""
    trial.report(min(losses), len(losses))
    return trial.should_prune()
'''

# Per library: its data, its training call, and the arguments for stopping and for pruning.
_LIBRARIES = {
    "lightgbm": {
        "prepare": """\
train = lightgbm.Dataset(X, y, params=FIXED)
validation = lightgbm.Dataset(X_val, y_val, reference=train, params=FIXED)""",
        "train": "predict = lightgbm.train(params, train, rounds$watch).predict",
        "watch": ", [validation], callbacks=callbacks",
        "stop": "callbacks = [lightgbm.early_stopping($patience, verbose=False)]",
        "prune": """
losses = []

def prune(env):
    losses.append(env.evaluation_result_list[0][2])
    if trails(trial, losses):
        raise optuna.TrialPruned

callbacks.insert(0, prune)""",
        "error": "lightgbm.basic.LightGBMError",
    },
    "xgboost": {
        "prepare": """\
train = xgboost.DMatrix(X, y, enable_categorical=True)
validation = xgboost.DMatrix(X_val, y_val, enable_categorical=True)""",
        "train": "predict = xgboost.train(params, train, rounds$watch).inplace_predict",
        "watch": ", **watch, callbacks=callbacks",
        "stop": """\
watch = {"evals": [(validation, "val")], "verbose_eval": False}
callbacks = [xgboost.callback.EarlyStopping(rounds=$patience, save_best=True)]""",
        "prune": """
class Prune(xgboost.callback.TrainingCallback):
    def after_iteration(self, model, epoch, log):
        if trails(trial, log["val"]["logloss"]):
            raise optuna.TrialPruned

callbacks.insert(0, Prune())""",
        "error": "xgboost.core.XGBoostError",
    },
    "catboost": {
        "prepare": """\
categories = list(X.select_dtypes("category"))
train, validation = catboost.Pool(X, y, categories), catboost.Pool(X_val, y_val, categories)
train.quantize()""",
        "train": """\
model = catboost.CatBoostClassifier(**params, iterations=rounds).fit(train$watch)
if trial.user_attrs.get("pruned"):  # CatBoost lets no exception through a callback
    raise optuna.TrialPruned
predict = model.predict_proba""",
        "watch": ", **watch",
        "stop": 'watch = {"eval_set": validation, "early_stopping_rounds": $patience}',
        "prune": """
class Prune:
    def after_iteration(self, info):
        losses = info.metrics["validation"]["Logloss"]
        trial.set_user_attr("pruned", trails(trial, losses))
        return not trial.user_attrs["pruned"]

watch["callbacks"] = [Prune()]""",
        "error": "catboost.CatBoostError",
    },
}


def optuna_script(library: str, strategy: Strategy, rounds: int = 4000) -> str:
    """Built from the project's own search spaces, so no text from a recording enters the code."""
    space, parts = SPACES[library], _LIBRARIES[library]
    patience, halving = strategy.patience, strategy.halving
    steps = [parts["stop"]] * bool(patience) + [parts["prune"]] * bool(halving) + [parts["train"]]
    watch = parts["watch"] if patience else ""
    train = Template("\n".join(steps)).substitute(patience=patience, watch=watch)
    drawn = f'trial.suggest_int("rounds", {min(FEWEST_TUNED_ROUNDS, rounds)}, {rounds})'
    pruner = "NopPruner()"
    if halving:
        rungs = f"min_resource={halving.first_rung}, reduction_factor={halving.factor}"
        pruner = f"SuccessiveHalvingPruner({rungs})"
    return _SCRIPT.substitute(
        title=space.title,
        library=library,
        summary=strategy.description,
        fixed="{\n" + "".join(f"    {k!r}: {v!r},\n" for k, v in space.fixed.items()) + "}",
        pruning=_TRAILS if halving else "",
        suggestions="\n".join(
            f"        {name!r}: trial.{_suggestion(name, source)},"
            for name, source in space.drawn.items()
        ),
        prepare=indent(parts["prepare"], " " * 4),
        rounds=rounds if patience else drawn,
        train=indent(train, " " * 8),
        error=parts["error"],
        pruner=f"optuna.pruners.{pruner}",
    )


def _suggestion(name: str, source: Range | tuple[object, ...]) -> str:
    if not isinstance(source, Range):
        return f"suggest_categorical({name!r}, {list(source)})"
    kind = "int" if isinstance(source.low, int) else "float"
    return f"suggest_{kind}({name!r}, {source.low}, {source.high}{', log=True' * source.log})"
