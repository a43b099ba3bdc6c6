"""Each parameter of a search space changes the model, or is refused."""

import numpy as np
import pytest

from core.errors import InputError
from core.search.learners import learner_class
from core.search.learners.tunable import TUNABLE, checked_space
from core.search.libraries import LIBRARIES, fixed_parameters
from core.search.recorder.timing import log_rounds
from core.search.recorder.timing.round_log import RoundLog
from core.search.spaces import draw_trial, space_from_json
from core.search.table.dataset import TableOptions, load_dataset
from tests.support.tables import small_table

GOSS, SIGNS = {"boosting": "goss", "learning_rate": 0.5}, "-1,1,1,0,0,0"
# A value that differs from the default, and what else the parameter needs.
CHANGES = {
    "lightgbm": {
        **{"learning_rate": 0.5, "num_leaves": 3, "max_depth": 1, "min_data_in_leaf": 90},
        **{"min_sum_hessian_in_leaf": 20, "min_gain_to_split": 9, "lambda_l1": 5, "lambda_l2": 5},
        **{"max_delta_step": 0.1, "path_smooth": 9, "extra_trees": True, "cat_l2": 900},
        **{"bagging_fraction": 0.5, "pos_bagging_fraction": 0.5, "neg_bagging_fraction": 0.5},
        **{"feature_fraction": 0.4, "feature_fraction_bynode": 0.4, "cat_smooth": 900},
        **{"min_data_per_group": 2, "max_cat_threshold": 1, "max_cat_to_onehot": 50},
        **{"scale_pos_weight": 3, "is_unbalance": True, "boost_from_average": False},
        **{"monotone_constraints": SIGNS, "interaction_constraints": "[0],[1]"},
        **{"max_bin": 4, "min_data_in_bin": 90, "bin_construct_sample_cnt": 20},
        "zero_as_missing": True,
        "bagging_freq": (0, {"bagging_fraction": 0.5}),
        "boosting": ("goss", {"learning_rate": 0.5}),
        "data_sample_strategy": ("goss", {"learning_rate": 0.5}),
        "top_rate": (0.5, GOSS),
        "other_rate": (0.5, GOSS),
    },
    "xgboost": {
        **{"learning_rate": 0.5, "max_depth": 1, "max_leaves": 3, "min_child_weight": 20},
        **{"gamma": 9, "reg_alpha": 5, "reg_lambda": 9, "max_delta_step": 0.1, "subsample": 0.5},
        **{"colsample_bytree": 0.4, "colsample_bylevel": 0.4, "colsample_bynode": 0.4},
        **{"max_cat_to_onehot": 2, "scale_pos_weight": 3, "max_bin": 4},
        **{"monotone_constraints": f"({SIGNS})", "interaction_constraints": "[[0],[1]]"},
        "grow_policy": ("depthwise", {"max_leaves": 6}),
        "max_cat_threshold": (1, {"max_cat_threshold": 64}),
        "num_parallel_tree": (2, {"subsample": 0.5}),
    },
    "catboost": {
        **{"learning_rate": 0.5, "depth": 1, "l2_leaf_reg": 90, "random_strength": 90, "rsm": 0.3},
        **{"grow_policy": "Depthwise", "boosting_type": "Ordered", "bootstrap_type": "No"},
        **{"subsample": 0.3, "mvs_reg": 900, "score_function": "L2", "one_hot_max_size": 50},
        **{"leaf_estimation_iterations": 5, "leaf_estimation_method": "Gradient"},
        **{"max_ctr_complexity": 4, "monotone_constraints": "(-1,1,1)", "border_count": 3},
        **{"feature_border_type": "Uniform", "nan_mode": "Max"},
        "max_leaves": (3, {"grow_policy": "Lossguide"}),
        "min_data_in_leaf": (200, {"grow_policy": "Depthwise"}),
        "bagging_temperature": (9, {"bootstrap_type": "Bayesian"}),
    },
}
ONE_VALUE = {"booster", "tree_method"}


def learner_of(library):
    table = small_table()
    table["gaps"] = table.gaps.where(table.gaps.abs() > 0.5, 0).where(table.gaps.notna())
    table["street"] = (table["size"] * 4).round().astype(int)
    dataset = load_dataset(table, TableOptions("bought", categories=("street",)), 0)
    return learner_class(library)(dataset, fixed_parameters(library, "binary", "log_loss"), 0)


def trained(learner, described):
    """What `fit` watches, what `record` logs, and what a refit predicts."""
    library, space = learner.library, space_from_json({"learning_rate": 0.1} | described)
    parameters, _ = draw_trial(checked_space(library, "binary", space), 0, 0, 8)
    watched = list(learner.validation_scores(parameters, 8))
    log = RoundLog(learner.dataset, ["log_loss"], 8)
    log_rounds(learner, parameters, log)
    booster = learner.refit(parameters, 8, learner.dataset.train, lambda: False)
    return watched, log.validation, learner.predict(booster, learner.dataset.test.features, 1)


@pytest.mark.parametrize("library", LIBRARIES)
def test_every_parameter_that_is_accepted_changes_the_model(library):
    accepted = {*TUNABLE[library].split(), *learner_class(library).binning}
    assert set(CHANGES[library]) == accepted - ONE_VALUE
    learner, ignored = learner_of(library), []
    for name, change in CHANGES[library].items():
        value, beside = change if isinstance(change, tuple) else (change, {})
        pairs = zip(trained(learner, beside), trained(learner, beside | {name: value}), strict=True)
        ignored += [name for before, after in pairs if np.array_equal(before, after)]
    assert ignored == []


@pytest.mark.parametrize(
    ("library", "alias", "name"),
    [("lightgbm", "max_bins", "max_bin"), ("catboost", "max_bin", "border_count")],
)
def test_an_alias_bins_as_its_main_name_does(library, alias, name):
    learner = learner_of(library)
    by_alias, by_name, unset = (trained(learner, space)[0] for space in ({alias: 3}, {name: 3}, {}))
    assert by_alias == by_name != unset


@pytest.mark.parametrize(
    ("library", "described", "added"),
    [
        ("lightgbm", {"subsample": 0.5}, {"bagging_freq": (1,)}),
        ("lightgbm", {"subsample": 0.5, "subsample_freq": 5}, {}),
        ("lightgbm", {"max_cat_threshold": 8}, {}),
        ("xgboost", {"max_cat_threshold": 8}, {"max_cat_to_onehot": (4,)}),
        ("xgboost", {"max_cat_threshold": 8, "max_cat_to_onehot": 10}, {}),
    ],
)
def test_a_parameter_is_switched_on_unless_the_space_sets_its_switch(library, described, added):
    asked = space_from_json(described)
    assert checked_space(library, "binary", asked) == asked | added


@pytest.mark.parametrize(
    ("library", "described", "cause"),
    [
        ("lightgbm", {"num_leafs": [2]}, "no parameter 'num_leafs'"),
        ("lightgbm", {"eta": [0.1]}, "'learning_rate'"),
        ("lightgbm", {"learning_rate": ["high"]}, "above 0"),
        ("lightgbm", {"num_leaves": {"low": 9, "high": 2}}, "must rise"),
        ("lightgbm", {"num_leaves": {"min": 2, "max": 9}}, '"low" and "high"'),
        ("lightgbm", {"num_leaves": []}, "one at least"),
        ("lightgbm", [], "JSON object"),
        ("lightgbm", {"num_leaves": 4, "max_leaf": 8}, "are one parameter"),
        ("lightgbm", {"top_rate": 0.3}, "no effect unless the space also draws 'goss'"),
        ("lightgbm", {"scale_pos_weight": 3}, "only for a binary task"),
        *(("lightgbm", {name: "DART"}, "can only be") for name in ("boosting", "boost")),
        ("lightgbm", {"boosting_type": ["gbdt", "rf"]}, "can only be"),
        *(("lightgbm", {name: True}, "cannot honour") for name in ("linear_tree", "linear_trees")),
        *(
            ("lightgbm", {name: 2}, "follows from the search")
            for name in ("n_estimators", "nrounds", "n_iter_no_change", "nthread", "random_state")
        ),
        ("xgboost", {"booster": "Dart"}, "can only be"),
        ("xgboost", {"nthread": 2}, "follows from the search"),
        ("xgboost", {"missing": 0}, "cannot honour"),
        ("catboost", {"thread_count": 2}, "follows from the search"),
        ("catboost", {"min_child_samples": 9}, "no effect unless"),
        ("catboost", {"model_shrink_rate": 0.1}, "cannot honour"),
    ],
)
def test_a_search_space_that_cannot_work_is_refused(library, described, cause):
    with pytest.raises(InputError, match=cause):
        checked_space(library, "regression", space_from_json(described))
