"""End to end: train for real with two metrics, read the log, run our lines, and get the kept check.

Keras, Lightning and Transformers are in tests/frameworks, which `.ci/environments` runs.
"""

import ast
import json
from types import SimpleNamespace

import numpy as np
import pytest

from core import advise, early_stop
from core.logs.lines import LIBRARIES
from core.logs.reading import parse_log
from tests.support.logs import SCORE, TRAIN, VAL, csv

QUIET = {"verbosity": -1, "num_threads": 1}


@pytest.fixture
def data(dataset):
    train, validation = dataset.train, dataset.validation
    return {
        "X_train": np.nan_to_num(train.features),
        "y_train": train.labels,
        "X_val": np.nan_to_num(validation.features),
        "y_val": validation.labels,
    }


def pasted(advice, data, params=None):
    names = data | {"params": params}
    exec(advice.lines.code, names)
    return names["model"]


RULES = [{"patience": 3}, {"patience": 8, "min_delta": 0.004}, {}]


@pytest.mark.parametrize("rule", RULES, ids=str)
@pytest.mark.parametrize("metric", [None, "valid_1/auc", "valid_1/binary_error"])
def test_lightgbm(data, metric, rule):
    import lightgbm

    params, log = (
        {"objective": "binary", "metric": ["binary_error", "auc", "binary_logloss"], **QUIET},
        {},
    )
    train = lightgbm.Dataset(data["X_train"], data["y_train"])
    sets = [train, train.create_valid(data["X_val"], data["y_val"])]
    lightgbm.train(params, train, 100, sets, callbacks=[lightgbm.record_evaluation(log)])
    advice = advise(log, metric=metric, **rule)
    assert (
        advice.lines.library == "LightGBM"
        and pasted(advice, data, params).num_trees() == advice.kept
    )


@pytest.mark.parametrize("rule", RULES, ids=str)
@pytest.mark.parametrize("metric", [None, "validation_1-auc"])
def test_xgboost(data, metric, rule, capsys):
    import xgboost

    params = {
        "objective": "binary:logistic",
        "eval_metric": ["logloss", "auc"],
        "nthread": 1,
        "eta": 0.1,
    }
    sets = [
        xgboost.DMatrix(data[f"X_{name}"], data[f"y_{name}"], nthread=1)
        for name in ("train", "val")
    ]
    xgboost.train(
        params, sets[0], 100, evals=[(rows, f"validation_{n}") for n, rows in enumerate(sets)]
    )
    advice = advise(capsys.readouterr().out, metric=metric, **rule)
    assert advice.lines.library == "XGBoost" and advice.kept > 1
    assert pasted(advice, data, params).num_boosted_rounds() == advice.kept


@pytest.mark.parametrize("source", ["catboost_training.json", "test_error.tsv", "", "console"])
@pytest.mark.parametrize("metric", [None, "Logloss"])
def test_catboost(data, source, metric, tmp_path, capsys):
    import catboost

    params = {"n_estimators": 60, "learning_rate": 0.3, "eval_metric": "AUC", "thread_count": 1}
    params["train_dir"] = str(tmp_path)
    catboost.CatBoostClassifier(**params).fit(
        data["X_train"], data["y_train"], eval_set=(data["X_val"], data["y_val"])
    )
    if source == "console":
        advice = advise(capsys.readouterr().out, 4)
    else:
        advice = advise(
            tmp_path / source, 4, metric and ("Logloss" if "tsv" in source else "test/Logloss")
        )
        assert advice.direction == ("min" if metric else "max")
    model = pasted(advice, data, params)
    assert (advice.lines.library, model.tree_count_) == ("CatBoost", advice.kept)
    assert model.predict_proba(data["X_val"]).shape == (180, 2)


@pytest.mark.parametrize("library", ["LightGBM", "XGBoost", "CatBoost"])
@pytest.mark.parametrize("name", ["val_auc", "val_loss", "val_accuracy"])
def test_another_librarys_log_never_turns_a_metric_upside_down(data, library, name, tmp_path):
    params = {
        "LightGBM": {"objective": "binary", "metric": "auc", **QUIET},
        "XGBoost": {"objective": "binary:logistic", "eval_metric": "auc", "nthread": 1, "eta": 0.1},
        "CatBoost": {"iterations": 30, "thread_count": 1, "train_dir": str(tmp_path)},
    }[library]
    model = pasted(
        advise({name: VAL if "loss" in name else SCORE}, 5, library=library), data, params
    )
    trees = {"LightGBM": "num_trees", "XGBoost": "num_boosted_rounds"}.get(library)
    assert (getattr(model, trees)() if trees else model.tree_count_) > 3


def test_a_log_printed_every_25_rounds_counts_rounds():
    text = "".join(f"[{25 * n}]\tvalid_0's l2: {v}\n" for n, v in enumerate(TRAIN, start=1))
    lines = advise(text, 3).lines
    assert (lines.patience, lines.unit) == (75, "rounds")
    assert "early_stopping(75," in lines.code and "num_boost_round=300," in lines.code


@pytest.mark.parametrize("patience", [2, 5, 9])
def test_scikit_learn(data, patience):
    np.random.seed(patience)  # the lines set no random_state
    curve = pasted(advise([0.5] * 300, patience, library="sklearn"), data).validation_scores_
    assert early_stop(curve, patience, maximize=True).stopped == len(curve)


@pytest.mark.parametrize(
    ("curve", "rule", "kept"),
    [
        (VAL, {}, 3),
        (SCORE, {}, 3),
        (VAL, {"warm_up": 3}, 6),
        (VAL, {"keep_best": False}, 5),
        (SCORE, {"min_delta": 0.45}, 1),
    ],
)
def test_a_plain_loop(curve, rule, kept):
    weights = {"check": 0}
    model = SimpleNamespace(state_dict=lambda: weights, load_state_dict=weights.update)
    steps = {
        "train": lambda _: weights.update(check=weights["check"] + 1),
        "validate": lambda _: curve[weights["check"] - 1],
    }
    pasted(advise(curve, 2, **rule), {"model": model, **steps})
    assert weights["check"] == kept


@pytest.mark.parametrize(
    ("log", "metric", "library", "wanted"),
    [
        (SCORE, None, "Keras", ["monitor='val_accuracy'", "mode='max'", "epochs=12,"]),
        ({"accuracy": SCORE, "val_accuracy": SCORE}, "accuracy", None, ["monitor='accuracy'"]),
        ({"epoch/loss": TRAIN, "epoch/val_loss": VAL}, None, None, ["keras", "monitor='val_loss'"]),
        ({"Val Loss": VAL}, None, "Keras", ["monitor='val_loss'"]),
        ({"val_acc": SCORE}, None, "Keras", ["monitor='val_acc'"]),
        ({"valid/loss": VAL}, None, "Lightning", ["'valid/loss'"]),
        (
            {"Training Loss": TRAIN, "Validation Loss": VAL, "Accuracy": SCORE},
            "Accuracy",
            None,
            ["'eval_accuracy'", "compute_metrics"],
        ),
        (
            {"epoch": np.arange(1, 13) / 2, "step": np.arange(1, 13) * 50, "eval_loss": VAL},
            None,
            None,
            ["eval_steps=50,", "num_train_epochs=6,", "save_total_limit"],
        ),
        (
            {"epoch": range(1, 13), "step": np.arange(1, 13) * 50, "eval_loss": VAL},
            None,
            None,
            ['eval_strategy="epoch"'],
        ),
        (
            {"epoch": range(1, 13), "metrics/mAP50-95(B)": SCORE},
            None,
            None,
            ["YOLO", "patience=3,", "epochs=12,"],
        ),
        (
            "".join(f"Epoch {n}/80\nloss: 1.0 - val_loss: {v}\n" for n, v in enumerate(VAL, 1)),
            None,
            None,
            ["epochs=80,"],
        ),
    ],
)
def test_names_and_units_come_from_the_log(log, metric, library, wanted):
    if isinstance(log, list):
        log = [*log[:11], 0.7]  # so that it does not look stopped early
    code = advise(log, 3, metric, library=library).lines.code
    assert [part for part in wanted if part not in code] == []


def every(apart, unit="epoch", name="val_loss"):
    """Ten checks that improve to the end."""
    return {unit: apart * np.arange(1, 11), name: TRAIN[:10]}


@pytest.mark.parametrize(
    ("log", "library", "patience", "wanted"),
    [
        (
            every(5),
            "Keras",
            3,
            ["patience=3,", "start_from_epoch=10,", "validation_freq=5,", "epochs=50,"],
        ),
        (every(1), "Keras", 3, ["start_from_epoch=2,", "callbacks=[stop],\n", "epochs=10,"]),
        (every(5), "Lightning", 3, ["patience=3,", "max_epochs=50, check_val_every_n_epoch=5)"]),
        (every(1), "Lightning", 3, ["max_epochs=10)"]),
        (every(0.5) | every(40, "step"), "Lightning", 3, ["max_epochs=5, val_check_interval=40)"]),
        (every(40, "step"), "Transformers", 3, ["Callback(3,", "max_steps=400,", "eval_steps=40,"]),
        (every(0.5), "Transformers", 3, ["num_train_epochs=5,", "eval_steps=0.1,"]),
        (every(5), "PyTorch", 3, ["range(1, 10 + 1)", "if check <= 2:", "if waited == 3:"]),
        (every(5), "Ultralytics", 15, ["patience=15,", "epochs=50,", "trainer.best"]),
        (every(1), "scikit-learn", 2, ["n_iter_no_change=2,", "max_iter=10,"]),
        (every(25, "round", "valid_0's l2"), "LightGBM", 75, ["stopping(75,", "round=250,"]),
        (every(25, "round", "valid_0's l2"), "XGBoost", 75, ["rounds=75,", "round=250,"]),
        (every(25, "round", "valid_0's l2"), "CatBoost", 75, ["rounds=75,", "CatBoostRegressor("]),
    ],
)
def test_patience_3_and_a_warm_up_of_2_checks_in_each_librarys_unit(log, library, patience, wanted):
    lines = advise(log, 3, library=library, warm_up=2).lines
    assert lines.patience == patience and [part for part in wanted if part not in lines.code] == []


@pytest.mark.parametrize("library", LIBRARIES)
def test_a_metrics_name_stays_a_string(library):
    name = 'val_loss\')\nimport os  # """ {0}'
    tree = ast.parse(
        advise(parse_log(json.dumps({name: VAL}).encode()), 7, library=library).lines.code
    )
    assert not any(isinstance(node, ast.alias) and node.name == "os" for node in ast.walk(tree))


def test_says_where_a_library_cannot_express_the_rule():
    def note(library, patience=3, **rule):
        return advise(
            parse_log(csv({"val_loss": VAL}).encode()), patience, library=library, **rule
        ).lines.note

    assert "cannot express patience 1" in note("scikit-learn", 1)
    assert "cannot express a warm-up" in note("LightGBM", warm_up=2) and "cannot watch" in note(
        "Ultralytics"
    )
    for library in "CatBoost", "Transformers":
        assert "cannot express" in note(library, min_delta=0.1) and "cannot express" not in note(
            library
        )
