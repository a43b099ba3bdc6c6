"""What each boosting library calls things, and the parameters that every trial shares."""

from dataclasses import dataclass
from typing import Any

type Parameters = dict[str, Any]


@dataclass(frozen=True)
class Library:
    title: str
    objective_key: str
    objectives: dict[str, str]  # by task
    metric_key: str
    metrics: dict[str, str]  # by our name; multiclass log loss is under "multiclass"
    always: Parameters
    caveat: str = ""  # to read before installing it


LIBRARIES = {
    "lightgbm": Library(
        "LightGBM",
        "objective",
        {"binary": "binary", "multiclass": "multiclass", "regression": "regression"},
        "metric",
        {
            "log_loss": "binary_logloss",
            "multiclass": "multi_logloss",
            "auc": "auc",
            "average_precision": "average_precision",
            "rmse": "rmse",
        },
        {
            "feature_pre_filter": False,  # lets one Dataset serve every min_child_samples
            "force_row_wise": True,  # otherwise chosen by a timing test, which does not repeat
            "deterministic": True,
            "verbosity": -1,
        },
    ),
    "xgboost": Library(
        "XGBoost",
        "objective",
        {
            "binary": "binary:logistic",
            "multiclass": "multi:softprob",
            "regression": "reg:squarederror",
        },
        "eval_metric",
        {
            "log_loss": "logloss",
            "multiclass": "mlogloss",
            "auc": "auc",
            "average_precision": "aucpr",
            "rmse": "rmse",
        },
        {"tree_method": "hist", "grow_policy": "lossguide", "verbosity": 0},
    ),
    "catboost": Library(
        "CatBoost",
        "loss_function",
        {"binary": "Logloss", "multiclass": "MultiClass", "regression": "RMSE"},
        "eval_metric",
        {
            "log_loss": "Logloss",
            "multiclass": "MultiClass",
            "auc": "AUC",
            "average_precision": "PRAUC",
            "rmse": "RMSE",
        },
        {
            "boosting_type": "Plain",
            # Left open, these follow `iterations`, and a short model is no prefix of a long one.
            "leaf_estimation_iterations": 1,
            "max_ctr_complexity": 1,
            "allow_writing_files": False,
            "logging_level": "Silent",
        },
        "CatBoost needs Python 3.14, since it has no build for 3.15 yet.",
    ),
}


def fixed_parameters(library: str, task: str, metric: str, classes: int = 0) -> Parameters:
    spelling = LIBRARIES[library]
    fixed: Parameters = {
        spelling.objective_key: spelling.objectives[task],
        spelling.metric_key: spelling.metrics[task if task == "multiclass" else metric],
    }
    if task == "multiclass" and classes and library != "catboost":
        fixed["num_class"] = classes
    return fixed | spelling.always
