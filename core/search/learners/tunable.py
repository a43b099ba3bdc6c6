"""Which parameters a search may draw. A library passes over many in silence, so each that is
not known to take effect is refused."""

import re
from typing import Any

from ...errors import InputError, listed
from ..libraries import LIBRARIES
from ..spaces import Range, Space
from . import learner_class

# By their main names. A learner's `binning` parameters come on top.
TUNABLE = {
    "lightgbm": """learning_rate num_leaves max_depth min_data_in_leaf min_sum_hessian_in_leaf
        min_gain_to_split lambda_l1 lambda_l2 max_delta_step path_smooth extra_trees boosting
        data_sample_strategy top_rate other_rate bagging_freq bagging_fraction pos_bagging_fraction
        neg_bagging_fraction feature_fraction feature_fraction_bynode cat_l2 cat_smooth
        min_data_per_group max_cat_threshold max_cat_to_onehot scale_pos_weight is_unbalance
        boost_from_average monotone_constraints interaction_constraints""",
    "xgboost": """learning_rate max_depth max_leaves min_child_weight gamma reg_alpha reg_lambda
        max_delta_step grow_policy subsample colsample_bytree colsample_bylevel colsample_bynode
        num_parallel_tree max_cat_threshold max_cat_to_onehot scale_pos_weight booster tree_method
        monotone_constraints interaction_constraints""",
    "catboost": """learning_rate depth max_leaves min_data_in_leaf l2_leaf_reg random_strength rsm
        grow_policy boosting_type bootstrap_type subsample bagging_temperature mvs_reg
        score_function leaf_estimation_iterations leaf_estimation_method one_hot_max_size
        max_ctr_complexity monotone_constraints""",
}
_ONLY_VALUES = {"boosting": ["gbdt", "goss"], "booster": ["gbtree"], "tree_method": ["hist"]}
_ONLY_BINARY = ["pos_bagging_fraction", "neg_bagging_fraction", "scale_pos_weight", "is_unbalance"]
# These have no effect unless another parameter can take one of the values named.
_NEEDS = {
    ("lightgbm", "top_rate"): ["goss"],
    ("lightgbm", "other_rate"): ["goss"],
    ("catboost", "min_data_in_leaf"): ["Depthwise", "Lossguide"],
    ("catboost", "bagging_temperature"): ["Bayesian"],
}
# These have no effect while a second parameter is at its default, so the search sets that too.
_SWITCHED_ON_BY: dict[tuple[str, str], Space] = {
    ("lightgbm", "bagging_fraction"): {"bagging_freq": (1,)},
    ("lightgbm", "pos_bagging_fraction"): {"bagging_freq": (1,)},
    ("lightgbm", "neg_bagging_fraction"): {"bagging_freq": (1,)},
    ("xgboost", "max_cat_threshold"): {"max_cat_to_onehot": (4,)},
}
_SET_BY_THE_SEARCH = re.compile(
    r"(n|num|max)_(iter|estimator|boost|tree|round).*|iterations|early_stop.*|od_.*|objective"
    r"|loss_function|(eval_)?metric|num_threads|n_jobs|thread_count|seed|random_(seed|state)"
)


def checked_space(library: str, task: str, asked: Space) -> Space:
    main_names: dict[str, str] = {}
    for name in asked:
        main_name = _main_name(name, library)
        if (earlier := main_names.setdefault(main_name, name)) != name:
            raise InputError(f"{earlier!r} and {name!r} are one parameter. Keep one.", "space")
        _check_effect(name, main_name, asked, library, task)
    switches = {
        switch: value
        for main_name in main_names
        for switch, value in _SWITCHED_ON_BY.get((library, main_name), {}).items()
        if switch not in main_names
    }
    return asked | switches


def _main_name(name: str, library: str) -> str:
    learner, title = learner_class(library), LIBRARIES[library].title
    main_name = learner.main_names.get(name, name)
    if main_name == "learning_rate" != name:
        raise InputError(f"Call {name!r} 'learning_rate' in the search space.", "space")
    if main_name in (*TUNABLE[library].split(), *learner.binning):
        return main_name
    if _SET_BY_THE_SEARCH.fullmatch(main_name):
        raise InputError(f"{name!r} follows from the search, so it cannot be drawn.", "space")
    if name not in learner.main_names:
        raise InputError(f"{title} has no parameter {name!r}.", "space")
    raise InputError(f"The search cannot honour {title}'s {name!r}. Leave it out.", "space")


def _check_effect(name: str, main_name: str, space: Space, library: str, task: str) -> None:
    allowed, needed = _ONLY_VALUES.get(main_name), _NEEDS.get((library, main_name))
    if allowed and not _words(space[name]).issubset(allowed):
        raise InputError(
            f"{name!r} can only be {listed(allowed)}. Other kinds, such as 'dart', cannot be "
            "replayed or stopped in the same way.",
            "space",
        )
    if main_name == "learning_rate" and not _is_positive(space[name]):
        raise InputError("'learning_rate' must be a number above 0.", "space")
    if main_name in _ONLY_BINARY and task != "binary":
        raise InputError(f"{name!r} is only for a binary task; this is {task}.", "space")
    if needed and not any(_words(source) & _words(tuple(needed)) for source in space.values()):
        words = " or ".join(map(repr, needed))
        raise InputError(f"{name!r} has no effect unless the space also draws {words}.", "space")


def _words(source: Range | tuple[Any, ...]) -> set[str]:
    choices = source if isinstance(source, tuple) else (source,)
    return {str(choice).lower() for choice in choices}


def _is_positive(source: Range | tuple[Any, ...]) -> bool:
    values = source if isinstance(source, tuple) else (source.low,)
    return all(not isinstance(value, str) and value > 0 for value in values)
