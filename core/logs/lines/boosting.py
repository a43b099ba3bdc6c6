"""Lines for LightGBM, XGBoost and CatBoost, which check after every round."""

import re

from ...stopping import Rule
from ..series import Series
from .common import Lines, about_length, cannot, length, lines, spacing
from .metric_names import BOOSTERS, booster_metric

_ROUNDS = "round", "iteration", "iter", "tree", "step"
_REGRESSION = re.compile(
    r"RMSE|MAE|MAPE|R2|Quantile|Poisson|Huber|Tweedie|MSLE|SMAPE|Median|MultiRMSE|Lq|Expectile"
)
_RANKING = re.compile(r"PFound|N?DCG|MAP\b|MRR|ERR|Query|Pair|YetiRank|PrecisionAt|RecallAt")


def _rounds_apart(series: Series) -> int:
    is_boosted = series.library in BOOSTERS or series.position("round", "tree") is not None
    return max(round(spacing(series, *_ROUNDS) or 1), 1) if is_boosted else 1


def _rounds(series: Series) -> int:
    return length(series, *_ROUNDS) if series.library in BOOSTERS else length(series)


def _notes(series: Series, rule: Rule, metric: str | None, library: str) -> list[str]:
    notes = []
    if (apart := _rounds_apart(series)) > 1:
        notes.append(
            f"Your log has a check every {apart:,} rounds, so patience {rule.patience:,} is "
            f"{apart * rule.patience:,} rounds. The round it keeps may lie between two checks."
        )
    if metric is None and library != series.library:
        notes.append(
            f"{library} has no metric that is plainly your curve, so this watches its loss."
        )
    return notes


def lightgbm(series: Series, rule: Rule) -> Lines:
    patience = rule.patience * _rounds_apart(series)
    metric, _ = booster_metric(series, "LightGBM", rule.maximize)
    name, _, cut_off = (metric or "").partition("@")
    watched = f'"metric": {name!r}' + (f', "eval_at": [{cut_off}]' if cut_off.isdecimal() else "")
    feval = ""
    if metric is None and series.library == "LightGBM":  # the log is of a metric of one's own
        watched, feval = '"metric": "None"', " feval=feval,"
    code = f"""import lightgbm as lgb

stop = lgb.early_stopping({patience}, first_metric_only=True, min_delta={rule.min_delta!r})
train = lgb.Dataset(X_train, y_train)
validation = lgb.Dataset(X_val, y_val, reference=train)
model = lgb.train(
    params | {{{watched}}}, train, valid_sets=[validation], callbacks=[stop],{feval}
    num_boost_round={_rounds(series)},  {about_length(series)}
)"""
    notes = [
        *_notes(series, rule, metric, "LightGBM"),
        cannot(rule, "a warm-up", "keeping the last weights"),
    ]
    return lines("LightGBM", code, patience, "rounds", "The model ends at its best round.", *notes)


def xgboost(series: Series, rule: Rule) -> Lines:
    patience = rule.patience * _rounds_apart(series)
    metric, maximize = booster_metric(series, "XGBoost", rule.maximize)
    is_custom = metric is None and series.library == "XGBoost"
    custom = " custom_metric=custom_metric," if is_custom else ""
    params = f'params | {{"eval_metric": {metric!r}}}' if metric else 'params | {"eval_metric": []}'
    code = f"""import xgboost as xgb

stop = xgb.callback.EarlyStopping(
    rounds={patience}, min_delta={rule.min_delta!r}, maximize={maximize}, save_best={rule.keep_best}
)
train, validation = xgb.DMatrix(X_train, y_train), xgb.DMatrix(X_val, y_val)
model = xgb.train(
    {params}, train, evals=[(validation, "val")], callbacks=[stop],{custom}
    num_boost_round={_rounds(series)},  {about_length(series)}
)"""
    notes = [*_notes(series, rule, metric, "XGBoost"), cannot(rule, "a warm-up")]
    note = "Without save_best, the model keeps every tree. best_iteration counts from 0."
    return lines("XGBoost", code, patience, "rounds", note, *notes)


def catboost(series: Series, rule: Rule) -> Lines:
    patience = rule.patience * _rounds_apart(series)
    metric, _ = booster_metric(series, "CatBoost", rule.maximize)
    data = "X_train, y_train, eval_set=(X_val, y_val)"
    if metric is None:  # its console does not name the metric, so the parameters must tell
        opening = """from catboost import CatBoostClassifier, CatBoostRegressor

loss = params.get("loss_function", "Logloss" if len(set(y_train)) == 2 else "RMSE")
is_classifier = loss.startswith(("Logloss", "CrossEntropy", "MultiClass", "MultiLogloss"))
model = (CatBoostClassifier if is_classifier else CatBoostRegressor)(**params)"""
    else:
        kind = (
            "Regressor"
            if _REGRESSION.match(metric)
            else "Ranker"
            if _RANKING.match(metric)
            else "Classifier"
        )
        data = "train_pool, eval_set=validation_pool" if kind == "Ranker" else data
        opening = f"""from catboost import CatBoost{kind}

model = CatBoost{kind}(**params | {{"eval_metric": {metric!r}}})"""
    code = f"""{opening}
model.fit({data}, early_stopping_rounds={patience}, use_best_model={rule.keep_best})"""
    note = "If you raise its iterations, set learning_rate too, or CatBoost picks another."
    notes = [*_notes(series, rule, metric, "CatBoost"), cannot(rule, "min_delta", "a warm-up")]
    return lines("CatBoost", code, patience, "rounds", note, *notes)
