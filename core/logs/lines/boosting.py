"""Lines for LightGBM, XGBoost and CatBoost, which check after every round."""

from dataclasses import dataclass

from .. import pace
from ..next_run import SLOWER, NextRun
from .common import Lines, about_limit, cannot, notes
from .metric_names import Watched, watched_by_booster
from .tasks import possible_classes, task_of

_IF_FOLDS = "Put your own folds in place of these. The last line refits on all the rows."
_GROUPS = "Each group lists the number of rows in each query."


@dataclass(frozen=True)
class _Rounds:
    apart: int  # between two checks of the log
    patience: int
    limit: int


def _rounds(run: NextRun) -> _Rounds:
    if not pace.is_boosted(run.series):
        return _Rounds(1, run.rule.patience, run.checks)
    apart = pace.rounds_apart(run.series)
    return _Rounds(apart, apart * run.rule.patience, max(round(run.length("round")), run.checks))


def _lines(library: str, code: str, run: NextRun, watched: Watched, *sentences: str) -> Lines:
    rounds, thinned = _rounds(run), ""
    if rounds.apart > 1:
        thinned = (
            f"Your log has a check every {rounds.apart:,} rounds, so patience "
            f"{run.rule.patience:,} is {rounds.patience:,} rounds. The round it keeps may lie "
            "between two checks."
        )
    note = notes(*sentences, _IF_FOLDS if run.folds else "", thinned, watched.note)
    return Lines(library, code, rounds.patience, rounds.limit, "rounds", note)


def _overrides(*settings: str, onto: str = "params") -> str:
    """Under a new name, so that running the lines twice changes nothing twice."""
    listed = "".join(f"    {setting}\n" for setting in settings if setting)
    return f"settings = {onto} | {{\n{listed}}}" if listed else f"settings = {onto}"


def _given_rate(default: float) -> str:
    return f'params.get("learning_rate", params.get("eta", {default}))'


def _slower(run: NextRun, default: float) -> str:
    return f'"learning_rate": {_given_rate(default)} / {SLOWER},' if run.slower else ""


def lightgbm(run: NextRun) -> Lines:
    rounds, watched = _rounds(run), watched_by_booster(run, "LightGBM")
    name, _, cut_off = (watched.metric or "").partition("@")
    min_delta = watched.min_delta
    overrides = _overrides(
        ""
        if watched.is_left_to_params
        else f'"metric": {"None" if watched.is_custom else name!r},',
        f'"eval_at": [{cut_off}],' if cut_off.isdecimal() else "",
        f'"num_iterations": {rounds.limit},  {about_limit(run)}',
        '"early_stopping_round": 0,  # or one left in params would stop first',
        _slower(run, 0.1),
    )
    task, feval = task_of(run.series), ", feval=feval" if watched.is_custom else ""
    group = ", group=group_{}" if task == "ranking" else ""
    training = f"""validation = lgb.Dataset(X_val, y_val, reference=train{group.format("val")})
model = lgb.train(settings, train, valid_sets=[validation], callbacks=[stop]{feval})"""
    if run.folds:
        training = f"""folds = lgb.cv(
    settings, train, nfold={run.folds}, stratified={task == "classification"},
    callbacks=[stop], return_cvbooster=True{feval},
)
model = lgb.train(settings | {{"num_iterations": folds["cvbooster"].best_iteration}}, train)"""
    code = f"""import lightgbm as lgb

{overrides}
stop = lgb.early_stopping({rounds.patience}, first_metric_only=True, min_delta={min_delta!r})
train = lgb.Dataset(X_train, y_train{group.format("train")})
{training}"""
    return _lines(
        "LightGBM",
        code,
        run,
        watched,
        "The model ends at its best round.",
        _GROUPS if group else "",
        cannot(run.rule, "a warm-up", "keeping the last weights"),
    )


def xgboost(run: NextRun) -> Lines:
    rounds, watched = _rounds(run), watched_by_booster(run, "XGBoost")
    settings = [_slower(run, 0.3), '"eta": None,  # its other name' if run.slower else ""]
    if not watched.is_left_to_params:
        settings.append(f'"eval_metric": {watched.metric or []!r},')
    # Left to itself, it knows which way each of its metrics is better.
    maximize = None if watched.is_left_to_params else watched.maximize
    custom = " custom_metric=custom_metric," if watched.is_custom else ""
    group = ", group=group_{}" if task_of(run.series) == "ranking" else ""
    limit = f"num_boost_round={rounds.limit},  {about_limit(run)}"
    training = f"""validation = xgb.DMatrix(X_val, y_val{group.format("val")})
model = xgb.train(
    settings, train, evals=[(validation, "val")], callbacks=[stop],{custom}
    {limit}
)"""
    if run.folds:
        training = f"""scores = xgb.cv(
    settings, train, nfold={run.folds}, callbacks=[stop],{custom}
    {limit}
)
held_out = scores.iloc[:, -2]  # the last metric's mean over the folds
model = xgb.train(settings, train, num_boost_round=held_out.{_best_of(watched)}() + 1)"""
    saves_best = run.rule.keep_best and not run.folds
    code = f"""import xgboost as xgb

{_overrides(*settings)}
stop = xgb.callback.EarlyStopping(
    rounds={rounds.patience}, min_delta={watched.min_delta!r}, maximize={maximize}, \
save_best={saves_best}
)
train = xgb.DMatrix(X_train, y_train{group.format("train")})
{training}"""
    keeps = "Without save_best, the model keeps every tree. best_iteration counts from 0."
    return _lines(
        "XGBoost",
        code,
        run,
        watched,
        "" if run.folds else keeps,
        _GROUPS if group else "",
        cannot(run.rule, "a warm-up"),
    )


def _best_of(watched: Watched) -> str:
    return "argmax" if watched.maximize else "argmin"


_CATBOOST_LOSS = {
    "classification": '("Logloss" if len(set(y_train)) == 2 else "MultiClass")',
    "regression": '"RMSE"',
    "ranking": '"YetiRank"',
}
_CATBOOST_MODEL = {
    "classification": "catboost.CatBoostClassifier",
    "regression": "catboost.CatBoostRegressor",
    "ranking": "catboost.CatBoostRanker",
    None: "(catboost.CatBoostClassifier if has_classes else catboost.CatBoostRegressor)",
}


def _guessed_loss(run: NextRun) -> str:
    fewest, most = possible_classes(run.series)
    return f"""(
    # The log does not name its loss. Set loss_function, if this guess is wrong.
    "Logloss" if len(set(y_train)) == 2
    else "MultiClass" if {fewest} <= len(set(y_train)) <= {most}
    else "RMSE"
)"""


def catboost(run: NextRun) -> Lines:
    rounds, watched, task = _rounds(run), watched_by_booster(run, "CatBoost"), task_of(run.series)
    rate = ""
    if run.learning_rate:  # it picked one to suit the iterations, which may now differ
        rate = f'"learning_rate": {run.learning_rate!r},  # as in your log'
    elif run.folds:
        rate = f'"learning_rate": {_given_rate(0.03)},  # the same in the refit'
    if run.slower:
        rate = _slower(run, run.learning_rate or 0.03)
    other_names = ["n_estimators", "num_boost_round", "num_trees", *(["eta"] if rate else [])]
    lines = [
        "import catboost\n",
        "# It refuses a setting that is given under two names.",
        f"other_names = {other_names}",
        "settings = {name: value for name, value in params.items() if name not in other_names}",
        _overrides(
            f'"eval_metric": {watched.metric!r},' if watched.metric else "",
            f'"iterations": {rounds.limit},  {about_limit(run)}',
            rate,
            onto="settings",
        ),
    ]
    if task is None or run.folds:
        given = 'params.get("loss_function") or params.get("objective")'
        lines.append(f"loss = {given} or {_CATBOOST_LOSS[task] if task else _guessed_loss(run)}")
    if task is None:
        losses = '("Logloss", "CrossEntropy", "MultiClass", "MultiLogloss")'
        lines.append(f"has_classes = loss.startswith({losses})")
    stop, model = f"early_stopping_rounds={rounds.patience}", _CATBOOST_MODEL[task]
    train = "train_pool" if task == "ranking" else "catboost.Pool(X_train, y_train)"
    if run.folds:
        lines += [
            f"train = {train}",
            'settings["loss_function"] = loss',
            f"scores = catboost.cv(train, settings, nfold={run.folds}, {stop})",
            f"best = int(scores.iloc[:, 1].{_best_of(watched)}()) + 1  # by the folds' mean",
            f'model = {model}(**settings | {{"iterations": best}}).fit(train)',
        ]
    else:
        data = "X_train, y_train, eval_set=(X_val, y_val)"
        data = "train_pool, eval_set=validation_pool" if task == "ranking" else data
        lines += [
            f"model = {model}(**settings)",
            f"model.fit({data}, {stop}, use_best_model={run.rule.keep_best})",
        ]
    picks_a_rate = "Unless you set learning_rate, CatBoost picks one to suit the iterations."
    return _lines(
        "CatBoost",
        "\n".join(lines),
        run,
        watched,
        "" if task else "Set loss_function in params; without it, the lines guess the task.",
        "" if rate else picks_a_rate,
        "Each pool needs its rows' group_id." if task == "ranking" else "",
        cannot(run.rule, "min_delta", "a warm-up"),
    )
