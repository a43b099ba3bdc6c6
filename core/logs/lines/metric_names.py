"""What each library's early stopping calls a curve."""

import re

from .. import names
from ..series import Series

_FULL_NAMES = {"acc": "accuracy", "average_loss": "loss", "avg_loss": "loss", "total_loss": "loss"}

BOOSTERS = ("LightGBM", "XGBoost", "CatBoost")
_BUILT_IN = {
    "LightGBM": re.compile(
        r"l[12]|rmse|quantile|mape|huber|fair|poisson|gamma(_deviance)?|tweedie|(ndcg|map)@\d+|auc(_mu)?"
        r"|average_precision|r2|(binary|multi)_(logloss|error)|cross_entropy(_lambda)?|xentropy"
    ),
    "XGBoost": re.compile(
        r"(rmsl?e|ma[p]?e|mphe|m?logloss|m?error|auc(pr)?|ndcg|map|pre|quantile|\w+-(nloglik|deviance))"
        r"(@[\d.]+)?-?"
    ),
    "CatBoost": re.compile(r"[A-Z][\w:=;.]+"),
}
_SAME_METRIC = {  # by its words, in the order of BOOSTERS
    r"(binary )?log ?loss": ("binary_logloss", "logloss", "Logloss"),
    r"multi logloss|mlogloss|multi class": ("multi_logloss", "mlogloss", "MultiClass"),
    r"(roc )?auc|auroc": ("auc", "auc", "AUC"),
    r"average precision|aucpr|prauc|auprc": ("average_precision", "aucpr", "PRAUC"),
    r"r?mse|l2": ("rmse", "rmse", "RMSE"),
    r"mae|l1": ("l1", "mae", "MAE"),
    r"(binary )?error": ("binary_error", "error", "Accuracy"),
    r"multi error|merror": ("multi_error", "merror", "Accuracy"),
}


def monitor_name(series: Series, library: str, maximize: bool) -> str:
    """What this library's early stopping calls the curve: the log's own name, if possible."""
    label, role = series.label.removeprefix("epoch/"), series.meaning.role
    metric = series.meaning.metric.removeprefix("epoch ").replace(" ", "_")
    if names.is_nameless(label) or metric in ("", "score", "intermediate_value"):
        label, metric, role = "", "accuracy" if maximize else "loss", "validation"
    if library == "Transformers":
        prefixed = re.fullmatch(r"eval[_/](\S+)", label)
        return f"eval_{prefixed[1] if prefixed else _FULL_NAMES.get(metric, metric)}"
    is_its_spelling = re.fullmatch(
        r"\S+" if library == "Lightning" else r"(val_)?[a-z0-9_]+", label
    )
    is_usable_as_it_is = series.library == library or (is_its_spelling and series.library is None)
    if is_usable_as_it_is and (
        library == "Lightning" or role != "validation" or label.startswith("val_")
    ):
        return label or f"val_{metric}"
    metric = _FULL_NAMES.get(metric, metric)
    if role == "training":
        return f"train_{metric}" if library == "Lightning" else metric
    return f"val_{metric}"


def booster_metric(series: Series, library: str, maximize: bool) -> tuple[str | None, bool]:
    """The curve's metric as this library names it, and whether the library maximises that.

    None if the library has no such metric of its own.
    """
    if series.library == "CatBoost":
        metric = re.sub(r"^(learn|test\d*)(/|$)|:\d+$", "", series.label)
    else:
        metric = re.sub(r"^(cv_agg's )?[^-/' ]+(-|/|'s | )(?=.)|-mean$", "", series.label)
    if series.library == library and _BUILT_IN[library].fullmatch(metric):
        return metric, maximize
    wanted = names.words(metric if series.library in BOOSTERS else series.meaning.metric)
    for spelling, by_library in _SAME_METRIC.items():
        if re.fullmatch(spelling, wanted):
            name = by_library[BOOSTERS.index(library)]
            return name, name.lower() in ("auc", "aucpr", "average_precision", "prauc", "accuracy")
    return None, maximize and series.library == library
