import ast

import numpy as np
import pytest

from core.logs.snippets import SNIPPETS, Wish
from core.stopping import early_stop


@pytest.fixture
def run_snippet(dataset):
    def run(library, wish, **params):
        train, validation = dataset.train, dataset.validation
        names = {
            "X_train": np.nan_to_num(train.features),
            "y_train": train.labels,
            "X_val": np.nan_to_num(validation.features),
            "y_val": validation.labels,
            "params": params,
        }
        exec(SNIPPETS[library](wish).code, names)
        return names

    return run


WISHES = [Wish(1), Wish(4), Wish(4, min_delta=0.005), Wish(3, maximize=True)]


@pytest.mark.parametrize("wish", WISHES, ids=repr)
def test_lightgbm(run_snippet, wish):
    import lightgbm

    metrics = ["auc", "binary_logloss"][:: 1 if wish.maximize else -1]
    params = {"objective": "binary", "metric": metrics, "verbosity": -1, "num_threads": 1}
    names, log = run_snippet("LightGBM", wish, **params), {}
    sets = {"valid_sets": [names["validation"]], "callbacks": [lightgbm.record_evaluation(log)]}
    lightgbm.train(params, names["train"], 100, **sets)
    expected = early_stop(log["valid_0"][metrics[0]], wish.patience, wish.min_delta, wish.maximize)
    assert expected.stopped and names["model"].num_trees() == expected.kept


@pytest.mark.parametrize("wish", WISHES, ids=repr)
def test_xgboost(run_snippet, wish):
    metric = "auc" if wish.maximize else "logloss"
    names = run_snippet("XGBoost", wish, objective="binary:logistic", eval_metric=metric, nthread=1)
    curve = names["stop"].stopping_history["val"][metric]
    expected = early_stop(curve, wish.patience, wish.min_delta, wish.maximize)
    assert (names["model"].num_boosted_rounds(), len(curve)) == (expected.kept, expected.stopped)


@pytest.mark.parametrize("patience", [1, 4])
def test_catboost(run_snippet, patience):
    quiet = {"allow_writing_files": False, "verbose": False, "thread_count": 1}
    model = run_snippet(
        "CatBoost", Wish(patience), loss_function="Logloss", learning_rate=0.3, **quiet
    )["model"]
    curve = model.evals_result_["validation"]["Logloss"]
    expected = early_stop(curve, patience)
    assert (model.tree_count_, len(curve)) == (expected.kept, expected.stopped)


@pytest.mark.parametrize("patience", [2, 5, 9])
def test_scikit_learn(run_snippet, patience):
    np.random.seed(patience)  # the snippet sets no random_state
    curve = run_snippet("scikit-learn", Wish(patience))["model"].validation_scores_
    assert early_stop(curve, patience, maximize=True).stopped == len(curve)


@pytest.mark.parametrize("library", ["Keras", "Lightning", "Transformers"])
def test_a_metrics_name_stays_a_string(library):
    name = 'x\')\nimport os  # """ {0}'
    tree = ast.parse(SNIPPETS[library](Wish(7, monitor=name)).code)
    constants = [node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)]
    assert 7 in constants and any(str(value).endswith(name) for value in constants)


def test_says_where_a_library_cannot_express_the_rule():
    assert "cannot express patience 1" in SNIPPETS["scikit-learn"](Wish(1)).note
    for library in "CatBoost", "Transformers":
        assert "cannot express" in SNIPPETS[library](Wish(3, min_delta=0.1)).note
        assert "cannot express" not in SNIPPETS[library](Wish(3)).note
