"""End to end: train for real with two metrics, read the log, run our lines, and get the kept check.

Keras, Lightning and Transformers are in tests/frameworks, which `.ci/environments` runs.
"""

import ast
import json
import re
from types import SimpleNamespace

import numpy as np
import pytest

from core import advise, early_stop
from core.logs.lines import LIBRARIES
from core.logs.reading import parse_log
from core.logs.starting import starts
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
    lightgbm.train(params, train, 200, sets, callbacks=[lightgbm.record_evaluation(log)])
    advice = advise(log, metric=metric, **rule)
    model = pasted(advice, data, params)
    assert advice.lines.library == "LightGBM"
    if advice.stopped or advice.action != "train longer":
        assert model.num_trees() == advice.kept
    else:
        assert 200 < model.num_trees() <= 400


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
        params, sets[0], 200, evals=[(rows, f"validation_{n}") for n, rows in enumerate(sets)]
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
    text = "".join(f"[{25 * n}]\tvalid_0's l2: {v}\n" for n, v in enumerate(VAL, start=1))
    lines = advise(text, 3).lines
    assert (lines.patience, lines.limit, lines.unit) == (75, 300, "rounds")
    assert "early_stopping(75," in lines.code and '"num_iterations": 300,' in lines.code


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
    code = advise(log, 3, metric, library=library).lines.code
    assert [part for part in wanted if part not in code] == []


def every(apart, unit="epoch", name="val_loss"):
    """Ten checks that overfit."""
    return {unit: apart * np.arange(1, 11), name: VAL[:10]}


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
        (every(5), "Lightning", 3, ["patience=3,", "max_epochs=50,", "check_val_every_n_epoch=5,"]),
        (every(1), "Lightning", 3, ["max_epochs=10,"]),
        (
            every(0.5) | every(40, "step"),
            "Lightning",
            3,
            ["max_epochs=5,", "val_check_interval=0.5,"],
        ),
        (every(40, "step"), "Transformers", 3, ["Callback(3,", "max_steps=400,", "eval_steps=40,"]),
        (every(0.5), "Transformers", 3, ["num_train_epochs=5,", "eval_steps=0.1,"]),
        (every(5), "PyTorch", 3, ["range(1, 10 + 1)", "if check <= 2:", "if waited == 3:"]),
        (every(5), "Ultralytics", 15, ["patience=15,", "epochs=50,", "trainer.best"]),
        (every(1), "scikit-learn", 2, ["n_iter_no_change=2,", "max_iter=10,"]),
        (every(25, "round", "valid_0's l2"), "LightGBM", 75, ["stopping(75,", '": 250,']),
        (every(25, "round", "valid_0's l2"), "XGBoost", 75, ["rounds=75,", "round=250,"]),
        (every(25, "round", "valid_0's l2"), "CatBoost", 75, ["rounds=75,", "CatBoostRegressor("]),
    ],
)
def test_patience_3_and_a_warm_up_of_2_checks_in_each_librarys_unit(log, library, patience, wanted):
    lines = advise(log, 3, library=library, warm_up=2).lines
    assert lines.patience == patience and [part for part in wanted if part not in lines.code] == []
    assert lines.limit == {"Ultralytics": 50}.get(library, 250 if lines.unit == "rounds" else 10)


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


def with_labels(data, kind):
    """The same features, with labels of another task."""

    def labels(features):
        signal = features[:, 0] - np.median(data["X_train"][:, 0])
        noisy = signal / signal.std() + np.random.default_rng(0).normal(size=len(signal))
        return noisy if kind == "numbers" else np.digitize(noisy, [-0.5, 0.5])

    return data | {"y_train": labels(data["X_train"]), "y_val": labels(data["X_val"])}


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        ("classes", "CatBoostClassifier"),
        ("classes", "CatBoostRegressor"),
        ("numbers", "CatBoostRegressor"),
    ],
)
def test_catboosts_console_does_not_name_its_task(data, kind, name, tmp_path, capsys):
    import catboost

    data = with_labels(data, kind)
    params = {"num_trees": 40, "learning_rate": 0.4, "thread_count": 1, "train_dir": str(tmp_path)}
    getattr(catboost, name)(**params).fit(
        data["X_train"], data["y_train"], eval_set=(data["X_val"], data["y_val"])
    )
    advice = advise(capsys.readouterr().out, 4)
    model = pasted(advice, data, params | {"early_stopping_rounds": 1})
    assert (type(model).__name__, model.tree_count_) == (name, advice.kept)
    assert len(model.evals_result_["validation"].popitem()[1]) == advice.stopped


@pytest.mark.filterwarnings("ignore:Stochastic Optimizer")
@pytest.mark.parametrize(
    ("kind", "first_score", "last_line", "name"),
    [
        ("classes", -0.2, "", "MLPRegressor"),  # no accuracy is negative
        ("classes", 0.2, "MLPRegressor(verbose=True)", "MLPRegressor"),
        ("numbers", 0.2, "", "MLPRegressor"),
        ("classes", 0.2, "", "MLPClassifier"),
    ],
)
def test_scikit_learns_console_gets_the_same_kind_of_network(
    data, kind, first_score, last_line, name
):
    log = "".join(
        f"Iteration {epoch}, loss = {loss}\nValidation score: {score}\n"
        for epoch, loss, score in zip(range(1, 13), TRAIN, [first_score, *SCORE[1:]], strict=True)
    )
    model = pasted(advise(f"{log}{last_line}\n"), with_labels(data, kind))
    assert (type(model).__name__, model.max_iter) == (name, 12)


def test_scores_that_are_no_shares_of_any_rows_are_a_regressors():
    def code(scores):
        return advise({"Validation score": np.round(scores, 6)}).lines.code

    assert "MLPClassifier" not in code(np.sqrt(VAL))
    assert "MLPClassifier" in code(np.array([500, 601, 733, 702, 688, 710, 699]) / 997)


def test_timms_summary_is_not_transformers():
    log = {"epoch": range(12), "train_loss": TRAIN, "eval_loss": VAL, "eval_top1": SCORE}
    assert advise(log).lines.library == "PyTorch"


def test_a_study_of_lightgbm_gets_its_lines(data, tmp_path):
    import optuna

    def objective(trial):
        trial.suggest_int("num_leaves", 2, 9)
        for step, loss in enumerate(VAL):
            trial.report(loss, step)
        return min(VAL)

    optuna.create_study(storage=f"sqlite:///{tmp_path}/study.db").optimize(objective, 2)
    advice = advise(tmp_path / "study.db", 20)
    model = pasted(advice, data, {"objective": "binary", "learning_rate": 0.01, **QUIET})
    assert (advice.lines.library, model.num_trees()) == ("LightGBM", 12)
    assert list(model.best_score["valid_0"]) == ["binary_logloss"]


@pytest.mark.parametrize("library", ["LightGBM", "XGBoost"])
def test_a_ranker_gets_its_groups(data, library):
    objective = {"LightGBM": "lambdarank", "XGBoost": "rank:ndcg"}[library]
    groups = {f"group_{name}": [10] * (len(data[f"y_{name}"]) // 10) for name in ("train", "val")}
    label = {"LightGBM": "valid_0/ndcg@5", "XGBoost": "validation_0-ndcg@5"}[library]
    advice = advise({label: SCORE}, 3)
    params = {"objective": objective, "nthread": 1, "verbosity": 0}
    scores = pasted(advice, data | groups, params).best_score
    assert advice.lines.library == library
    assert 0.5 < (scores["valid_0"]["ndcg@5"] if library == "LightGBM" else scores) <= 1


def test_settings_left_in_lightgbms_params_do_not_override_the_lines(data):
    def rounds_trained(patience, **left):
        rounds = []

        def count(scores, labels):
            rounds.append(1)
            return "ticks", 1.0, False

        advice = advise({"valid_0's ticks": VAL}, patience, library="LightGBM", direction="min")
        pasted(advice, data | {"feval": count}, {"objective": "binary", **QUIET, **left})
        return len(rounds)

    assert rounds_trained(5, early_stopping_round=1) == rounds_trained(5, early_stopping=1) == 6
    assert rounds_trained(50, n_estimators=3) == rounds_trained(50, num_iterations=40) == 12


@pytest.mark.parametrize("library", ["LightGBM", "XGBoost", "CatBoost"])
def test_a_booster_says_when_it_cannot_follow_the_curve_or_direction(library):
    def note(**chosen):
        log = {"train_auc": TRAIN[::-1], "val_auc": SCORE}
        return advise(log, library=library, **chosen).lines.note

    assert "for better, and not your direction" in note(direction="min")
    assert "not on the training curve" in note(metric="train_auc")
    assert "not your" not in note() and "not on the" not in note()


def test_a_gain_in_squared_error_stays_the_same_gain():
    log = {"val_mse": [9, 4, 5, 6]}
    as_it_is = advise(log, min_delta=0.41, library="LightGBM").lines.code
    assert "'l2'" in as_it_is and "min_delta=0.41)" in as_it_is
    as_a_root = advise(log, min_delta=0.41, library="XGBoost").lines.code
    assert "'rmse'" in as_a_root and "min_delta=0.1," in as_a_root  # the root of 4.41, less 2


def cross_validated(library, data, tmp_path, rounds=300, stops=True):
    """The library's own result, and the parameters that gave it."""
    features, labels = data["X_train"], data["y_train"]
    if library == "LightGBM":
        import lightgbm

        params = {"objective": "binary", "learning_rate": 0.05, **QUIET}
        stop = [lightgbm.early_stopping(20)] if stops else []
        train = lightgbm.Dataset(features, labels)
        return lightgbm.cv(params, train, rounds, callbacks=stop, return_cvbooster=stops), params
    if library == "XGBoost":
        import xgboost

        params = {"objective": "binary:logistic", "eta": 0.1, "max_depth": 3, "nthread": 1}
        train, patience = xgboost.DMatrix(features, labels), 20 if stops else None
        return xgboost.cv(params, train, rounds, nfold=5, early_stopping_rounds=patience), params
    import catboost

    params = {"loss_function": "Logloss", "learning_rate": 0.3, "depth": 3, "thread_count": 1}
    params["train_dir"] = str(tmp_path)
    return catboost.cv(catboost.Pool(features, labels), params, iterations=80, nfold=5), params


@pytest.mark.parametrize("library", ["LightGBM", "XGBoost", "CatBoost"])
def test_cross_validation_gives_the_rounds_of_the_refit(data, library, tmp_path):
    result, params = cross_validated(library, data, tmp_path)
    mean = next(name for name in result if name.endswith("-mean") and "train" not in name)
    best, advice = int(np.argmin(result[mean])) + 1, advise(result, 20)
    assert (advice.lines.library, advice.action, advice.refit) == (library, "refit", best)
    assert f"Refit with {best} rounds." in advice.explanation
    assert "named test" not in repr(advice) and "Train longer" not in repr(advice)
    model = pasted(advice, {name: data[name] for name in ("X_train", "y_train")}, params)
    trees = {"LightGBM": "num_trees", "XGBoost": "num_boosted_rounds"}.get(library)
    assert (getattr(model, trees)() if trees else model.tree_count_) == best


@pytest.mark.parametrize("library", ["LightGBM", "XGBoost"])
def test_cross_validation_that_ran_out_of_rounds_must_train_longer(data, library, tmp_path):
    advice = advise(cross_validated(library, data, tmp_path, rounds=10, stops=False)[0])
    assert (advice.action, advice.lines.limit) == ("train longer", 20)
    assert ".cv(" in advice.lines.code and "If that number was your limit" in advice.cautions[-1]


DIVERGED = [0.9, 0.7, 5, 90]


@pytest.mark.parametrize("name", ["learning_rate", "eta"])
def test_after_a_divergence_boosters_get_a_tenth_of_the_learning_rate(data, name, tmp_path):
    def trained(library, **params):
        return pasted(advise({"val_loss": DIVERGED}, library=library), data, params | {name: 2})

    assert trained("LightGBM", objective="binary", **QUIET).params["learning_rate"] == 0.2
    config = json.loads(trained("XGBoost", nthread=1).save_config())["learner"]["gradient_booster"]
    assert float(config["tree_train_param"]["eta"]) == pytest.approx(0.2)
    assert trained("CatBoost", train_dir=str(tmp_path)).learning_rate_ == pytest.approx(0.2)


@pytest.mark.filterwarnings("ignore:Stochastic Optimizer")
def test_after_a_divergence_networks_get_a_tenth_of_the_learning_rate(data):
    log = {"val_loss": DIVERGED, "lr": [0.1, 0.5, 0.4, 0.3]}
    assert pasted(advise(log, library="sklearn"), data).learning_rate_init == 0.05
    optimizer = SimpleNamespace(param_groups=[{"lr": 0.5}])
    model = SimpleNamespace(state_dict=dict, load_state_dict=dict)
    steps = {"train": lambda _: None, "validate": lambda _: 1, "optimizer": optimizer}
    pasted(advise(log, library="PyTorch"), {"model": model, **steps})
    assert optimizer.param_groups == [{"lr": 0.05}]


def test_ultralytics_counts_no_patience_while_its_fitness_is_zero():
    advice = advise({"metrics/mAP50-95(B)": [0, 0, 0, 0, 0.2, 0.1, 0.1, 0.3]}, 2)
    assert (advice.kept, advice.stopped) == (5, 7) and "cannot" not in advice.lines.note


@pytest.mark.parametrize(
    ("epochs", "steps", "frequency"),
    [
        ([0, 1, 20, 21], None, ""),  # a gap in a paste
        ([0, 9, 10, 40], None, ""),
        ([2, 5, 8, 11], None, "check_val_every_n_epoch=3,"),
        ([0, 0, 1, 1, 2], [4, 9, 14, 19, 24], "val_check_interval=0.5,"),
        ([0, 0, 1, 1, 2], [3, 7, 13, 17, 23], "val_check_interval=0.4,"),  # 4 of 10 steps
    ],
)
def test_how_often_lightning_checks(epochs, steps, frequency):
    losses = [0.9, 0.5, 0.6, 0.7, 0.8][: len(epochs)]
    log = {"epoch": epochs, "val_loss_epoch": losses} | ({"step": steps} if steps else {})
    lines = advise(log).lines
    written = [
        line.strip() for line in lines.code.split("\n") if re.search("_interval|_n_ep", line)
    ]
    assert (lines.library, "".join(written)) == ("Lightning", frequency)


@pytest.mark.parametrize("library", ["LightGBM", "XGBoost", "CatBoost"])
def test_the_starting_lines_of_a_booster_run(data, library, tmp_path):
    params = {
        "LightGBM": {"objective": "binary", "metric": "auc", **QUIET},
        "XGBoost": {"objective": "binary:logistic", "eval_metric": "auc", "nthread": 1},
        "CatBoost": {"learning_rate": 0.3, "thread_count": 1, "train_dir": str(tmp_path)},
    }[library]
    model = pasted(SimpleNamespace(lines=starts()["booster"].lines(library)), data, params)
    trees = {"LightGBM": "num_trees", "XGBoost": "num_boosted_rounds"}.get(library)
    assert 1 < (getattr(model, trees)() if trees else model.tree_count_) < 1000
