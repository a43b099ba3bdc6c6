"""The lines that make each library follow the rule, and where it cannot."""

import re
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Wish:
    patience: int
    min_delta: float = 0.0
    maximize: bool = False
    monitor: str = "val_loss"  # a user's text: it enters code only through `repr`

    @property
    def mode(self) -> str:
        return "max" if self.maximize else "min"

    def metric(self, prefix: str) -> str:
        """The monitored metric under another library's prefix for validation."""
        return prefix + re.sub(r"(?i)^(val|valid|validation|eval)[_/ -]", "", self.monitor)


@dataclass(frozen=True)
class Snippet:
    code: str
    note: str


def _keras(wish: Wish) -> Snippet:
    code = f"""import keras

stop = keras.callbacks.EarlyStopping(
    monitor={wish.metric("val_")!r},
    mode={wish.mode!r},
    patience={wish.patience},
    min_delta={wish.min_delta!r},
    restore_best_weights=True,
)
model.fit(X_train, y_train, validation_data=(X_val, y_val), epochs=1000, callbacks=[stop])"""
    return Snippet(code, "Without `restore_best_weights`, Keras leaves you the last weights.")


def _lightning(wish: Wish) -> Snippet:
    code = f"""from lightning import Trainer
from lightning.pytorch.callbacks import EarlyStopping, ModelCheckpoint

watch = {{"monitor": {wish.monitor!r}, "mode": {wish.mode!r}}}
stop = EarlyStopping(**watch, patience={wish.patience}, min_delta={wish.min_delta!r})
best = ModelCheckpoint(**watch)
Trainer(max_epochs=1000, callbacks=[stop, best]).fit(model, train_loader, val_loader)
model = type(model).load_from_checkpoint(best.best_model_path)"""
    note = (
        "Patience counts validation checks, not epochs. Lightning never restores the best weights, "
        "so the last line does. It stops at once on a NaN."
    )
    if wish.min_delta:
        note += (
            " The checkpoint ignores `min_delta`, so it may hold a later, slightly better check."
        )
    return Snippet(code, note)


def _transformers(wish: Wish) -> Snippet:
    code = f"""from transformers import EarlyStoppingCallback, Trainer, TrainingArguments

args = TrainingArguments(
    output_dir="out",
    num_train_epochs=100,
    eval_strategy="epoch",  # or "steps": evaluate as often as in your log
    save_strategy="epoch",  # the same as eval_strategy
    load_best_model_at_end=True,
    metric_for_best_model={wish.metric("eval_")!r},
    greater_is_better={wish.maximize},
)
stop = EarlyStoppingCallback({wish.patience}, early_stopping_threshold={wish.min_delta!r})
Trainer(model, args, train_dataset=train, eval_dataset=val, callbacks=[stop]).train()"""
    note = "Patience counts evaluations. More epochs also stretch the learning-rate schedule."
    return Snippet(code, note + _MOVING_BEST * bool(wish.min_delta))


_MOVING_BEST = (
    " It cannot express this `min_delta` exactly: its best moves on any gain, so small gains never "
    "add up and it can stop sooner."
)


def _scikit_learn(wish: Wish) -> Snippet:
    code = f"""from sklearn.neural_network import MLPClassifier

model = MLPClassifier(
    early_stopping=True,
    n_iter_no_change={max(wish.patience - 1, 1)},  # it waits one epoch longer than this
    tol={wish.min_delta or 1e-12!r},  # at 0, a tie would count as an improvement
    max_iter=1000,
).fit(X_train, y_train)"""
    note = (
        "It cannot watch your curve: it watches accuracy on a tenth of the training data that it "
        "sets aside, and restores the best weights."
    )
    if wish.patience == 1:
        note += " It cannot express patience 1; these lines give 2."
    return Snippet(code, note + _MOVING_BEST * bool(wish.min_delta))


def _lightgbm(wish: Wish) -> Snippet:
    code = f"""import lightgbm as lgb

stop = lgb.early_stopping({wish.patience}, first_metric_only=True, min_delta={wish.min_delta!r})
train = lgb.Dataset(X_train, y_train)
validation = lgb.Dataset(X_val, y_val, reference=train)
model = lgb.train(params, train, 10_000, valid_sets=[validation], callbacks=[stop])"""
    note = "It watches the first metric in `params`, and predicts with the best round."
    return Snippet(code, note)


def _xgboost(wish: Wish) -> Snippet:
    code = f"""import xgboost as xgb

stop = xgb.callback.EarlyStopping(
    rounds={wish.patience}, min_delta={wish.min_delta!r}, maximize={wish.maximize}, save_best=True
)
train, validation = xgb.DMatrix(X_train, y_train), xgb.DMatrix(X_val, y_val)
model = xgb.train(params, train, 10_000, evals=[(validation, "val")], callbacks=[stop])"""
    note = (
        "It watches the last metric of the last set. Without `save_best`, the model keeps every "
        "tree. `best_iteration` counts from 0."
    )
    return Snippet(code, note)


def _catboost(wish: Wish) -> Snippet:
    code = f"""from catboost import CatBoost

stop = {{"early_stopping_rounds": {wish.patience}, "use_best_model": True}}
model = CatBoost(params | {{"iterations": 10_000}})
model.fit(X_train, y_train, eval_set=(X_val, y_val), **stop)"""
    note = (
        "It watches `eval_metric`. Set `learning_rate` in `params`, or CatBoost picks it from "
        "`iterations` and the curve changes. `best_iteration_` counts from 0."
    )
    if wish.min_delta:
        note += " It cannot express `min_delta`: any gain counts."
    return Snippet(code, note)


SNIPPETS: dict[str, Callable[[Wish], Snippet]] = {
    "Keras": _keras,
    "Lightning": _lightning,
    "Transformers": _transformers,
    "scikit-learn": _scikit_learn,
    "LightGBM": _lightgbm,
    "XGBoost": _xgboost,
    "CatBoost": _catboost,
}
