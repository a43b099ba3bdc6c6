"""What each library's early stopping calls a curve."""

import math
import re
from dataclasses import dataclass, replace

import numpy as np

from .. import names
from ..next_run import NextRun
from ..pace import BOOSTERS
from ..series import Series
from .common import notes

_NO_METRIC = "", "score", "intermediate value"
_FULL_NAMES = {"acc": "accuracy", "average_loss": "loss", "avg_loss": "loss", "total_loss": "loss"}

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
    r"rmse": ("rmse", "rmse", "RMSE"),
    r"mse|l2|mean squared error": ("l2", "rmse", "RMSE"),
    r"mae|l1|mean absolute error": ("l1", "mae", "MAE"),
    r"(binary )?error": ("binary_error", "error", "Accuracy"),
    r"multi error|merror": ("multi_error", "merror", "Accuracy"),
}
_MAXIMIZED = re.compile(r"(?i)auc|ndcg|map\b|pre\b|average_precision|r2|prauc|accuracy")


def monitor_name(series: Series, library: str, maximize: bool) -> str:
    """What this library's early stopping calls the curve: the log's own name, if possible."""
    label, role = series.label.removeprefix("epoch/"), series.meaning.role
    metric = series.meaning.metric.removeprefix("epoch ").replace(" ", "_")
    if names.is_nameless(label) or series.meaning.metric in _NO_METRIC:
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


@dataclass(frozen=True)
class Watched:
    """What a booster's early stopping watches for a curve."""

    metric: str | None  # None: none of the library's own
    maximize: bool
    min_delta: float  # in that metric's units
    note: str = ""
    is_custom: bool = False  # the log is of a metric of one's own
    is_left_to_params: bool = False  # the log does not name its metric


def watched_by_booster(run: NextRun, library: str) -> Watched:
    series, rule = run.series, run.rule
    watched = _same_metric(run, library)
    said = [watched.note]
    if watched.metric and watched.maximize != rule.maximize and not _is_accuracy_for_error(run):
        better = "higher" if watched.maximize else "lower"
        said.append(f"It takes a {better} {watched.metric} for better, and not your direction.")
    if series.meaning.role == "training":
        said.append("It stops on the validation set, and not on the training curve that you chose.")
    return replace(watched, note=notes(*said))


def _is_accuracy_for_error(run: NextRun) -> bool:
    return run.series.meaning.metric.endswith("error") and not run.rule.maximize


def _same_metric(run: NextRun, library: str) -> Watched:
    series, rule = run.series, run.rule
    if series.library == "CatBoost":
        metric = re.sub(r"^(learn|train|test\d*)([-/]|$)|:\d+$|-mean$", "", series.label)
    else:
        metric = re.sub(r"^(cv_agg's )?[^-/' ]+(-|/|'s | )(?=.)|-mean$", "", series.label)
    if series.library == library and _BUILT_IN[library].fullmatch(metric):
        # Only XGBoost lets you set the direction of a metric of its own.
        usual = rule.maximize if library == "XGBoost" else _direction(metric, series, rule.maximize)
        return Watched(metric, usual, rule.min_delta)
    wanted = names.words(metric if series.library in BOOSTERS else series.meaning.metric)
    for spelling, by_library in _SAME_METRIC.items():
        if re.fullmatch(spelling, wanted):
            name = by_library[BOOSTERS.index(library)]
            if name == "rmse" and wanted != "rmse" and rule.min_delta:
                return _as_root(run)
            return Watched(name, bool(_MAXIMIZED.match(name)), rule.min_delta)
    if not metric or series.meaning.metric in _NO_METRIC or names.is_nameless(series.label):
        better = "higher" if rule.maximize else "lower"
        note = f"It watches the metric in your params, for which {better} must be better."
        return Watched(None, rule.maximize, rule.min_delta, note, is_left_to_params=True)
    if series.library == library:
        return Watched(None, rule.maximize, rule.min_delta, is_custom=True)
    note = f"{library} has no metric that is plainly your curve, so this watches its loss."
    if series.meaning.is_main_loss or not rule.min_delta:
        return Watched(None, False, rule.min_delta, note)
    return Watched(None, False, 0.0, f"{note} Your min_delta is in other units, and is left out.")


def _direction(metric: str, series: Series, chosen: bool) -> bool:
    known = series.meaning.maximize
    return (bool(_MAXIMIZED.match(metric)) or chosen) if known is None else known


def _as_root(run: NextRun) -> Watched:
    best = max(float(np.nanmin(run.series.values)), 0)
    gain = float(f"{math.sqrt(best + run.rule.min_delta) - math.sqrt(best):.3g}")
    note = f"It watches the root of your curve, where your min_delta is {gain:g} near the best."
    return Watched("rmse", False, gain, note)
