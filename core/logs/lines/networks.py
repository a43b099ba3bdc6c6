"""Lines for the libraries that train networks."""

import math
from dataclasses import replace

import numpy as np

from .. import pace
from ..frameworks import checks_without_fitness, is_fitness
from ..next_run import SLOWER, NextRun
from ..series import Series
from .common import Lines, about_limit, cannot, lowered_rate, notes
from .metric_names import monitor_name
from .tasks import MOST_CLASSES, task_of

_MOVING_BEST = (
    "It cannot express this min_delta exactly: its best moves on any gain, so small gains never "
    "add up and it can stop sooner."
)
_SCHEDULER = "If a schedule sets your learning rate, lower it there instead."


def _mode(run: NextRun) -> str:
    return "max" if run.rule.maximize else "min"


def _epochs_apart(series: Series) -> int:
    return max(round(pace.spacing(series, "epoch") or 1), 1)


def _checks_within_epochs(series: Series) -> bool:
    return (pace.spacing(series, "epoch") or 1) < 0.99


def _whole_epochs(run: NextRun) -> tuple[int, str]:
    """For a library that checks only at the end of an epoch: its epochs, and a note."""
    if _checks_within_epochs(run.series):
        return run.checks, "Your log has several checks an epoch; here each epoch is one check."
    return max(round(run.length("epoch")), 2), ""


def _must_log(series: Series, library: str, monitor: str) -> str:
    return (
        "" if series.library == library else f"Your model must report a metric named {monitor!r}."
    )


def keras(run: NextRun) -> Lines:
    series, rule = run.series, run.rule
    monitor, apart = monitor_name(series, "Keras", rule.maximize), _epochs_apart(series)
    epochs, about_epochs = _whole_epochs(run)
    warm_up = f"\n    start_from_epoch={rule.warm_up * apart}," if rule.warm_up else ""
    frequency = f" validation_freq={apart}," if apart > 1 else ""
    slower = f"model.optimizer.learning_rate = model.optimizer.learning_rate / {SLOWER}\n"
    code = f"""import keras

stop = keras.callbacks.EarlyStopping(
    monitor={monitor!r},
    mode={_mode(run)!r},
    patience={rule.patience},
    min_delta={rule.min_delta!r},{warm_up}
    restore_best_weights={rule.keep_best},
)
{slower if run.slower else ""}model.fit(
    X_train, y_train, validation_data=(X_val, y_val), callbacks=[stop],{frequency}
    epochs={epochs},  {about_limit(run)}
)"""
    note = notes(
        "Without restore_best_weights, Keras leaves you the last weights.",
        about_epochs,
        _SCHEDULER if run.slower else "",
        _must_log(series, "Keras", monitor),
    )
    return Lines("Keras", code, rule.patience, epochs // apart, "checks", note)


def _share_of_an_epoch(series: Series) -> float:
    """Between two checks. Lightning logs the optimiser's steps but takes an interval in batches,
    and these differ under gradient accumulation. A share means the same in both."""
    share = pace.spacing(series, "epoch") or 1
    epochs, steps = pace.counter(series, "epoch"), pace.counter(series, "step")
    if epochs is None or steps is None or (epochs % 1).any():
        return share
    firsts = np.unique(epochs, return_index=True)[1]
    steps_an_epoch = np.median(np.diff(steps[firsts]) / np.diff(epochs[firsts]))
    by_steps = np.median(np.diff(steps)[np.diff(epochs) == 0]) / steps_an_epoch
    return float(by_steps) if by_steps > 0 and int(1 / by_steps) == round(1 / share) else share


def lightning(run: NextRun) -> Lines:
    series, rule = run.series, run.rule
    monitor, apart = monitor_name(series, "Lightning", rule.maximize), _epochs_apart(series)
    epochs = max(math.ceil(run.length("epoch") - 0.05), 1)
    frequency, limit = "", epochs // apart
    if _checks_within_epochs(series):
        # Rounded up, because Lightning rounds the batches down.
        share = math.ceil(_share_of_an_epoch(series) * 1e6) / 1e6
        frequency, limit = f"\n    val_check_interval={share},", epochs * int(1.001 / share)
    elif apart > 1:
        frequency = f"\n    check_val_every_n_epoch={apart},"
    slow_down = f"""

class SlowDown(Callback):
    def on_train_start(self, trainer, model):
        for group in trainer.optimizers[0].param_groups:
            group["lr"] /= {SLOWER}

"""
    code = f"""import torch
from lightning import {"Callback, " if run.slower else ""}Trainer
from lightning.pytorch.callbacks import EarlyStopping, ModelCheckpoint
{slow_down if run.slower else ""}
watch = {{"monitor": {monitor!r}, "mode": {_mode(run)!r}}}
stop = EarlyStopping(
    **watch, patience={rule.patience}, min_delta={rule.min_delta!r}, check_finite=False
)
best = ModelCheckpoint(**watch)
trainer = Trainer(  # add your own, such as accumulate_grad_batches
    callbacks=[stop, best{", SlowDown()" if run.slower else ""}],
    max_epochs={epochs},  {about_limit(run)}{frequency}
)
trainer.fit(model, train_loader, val_loader)"""
    said = ["Patience counts validation checks, not epochs."]
    if rule.keep_best:
        code += """
checkpoint = torch.load(best.best_model_path, weights_only=False)
model.load_state_dict(checkpoint["state_dict"])"""
        said.append("Lightning never restores the best weights, so the last line does.")
    if rule.keep_best and rule.min_delta:
        said.append(
            "The checkpoint ignores min_delta, so it may hold a later, slightly better check."
        )
    said += [
        _SCHEDULER if run.slower else "",
        cannot(rule, "a warm-up"),
        _must_log(series, "Lightning", monitor),
    ]
    return Lines("Lightning", code, rule.patience, limit, "checks", notes(*said))


def transformers(run: NextRun) -> Lines:
    series, rule = run.series, run.rule
    monitor = monitor_name(series, "Transformers", rule.maximize)
    epochs_apart, steps_apart = pace.spacing(series, "epoch"), pace.spacing(series, "step")
    schedule = f"num_train_epochs={round(run.length('epoch'), 2):g}"
    if steps_apart and (epochs_apart is None or series.stated.planned_unit == "step"):
        schedule = f"max_steps={round(run.length('step'))}"
    if abs((epochs_apart or 1) - 1) < 1e-3 and (epochs_apart or not steps_apart):
        when = 'eval_strategy="epoch",\n    save_strategy="epoch",'
    else:  # with no steps in the log, a fraction stands for a share of all steps
        every = round(steps_apart) if steps_apart else round(1 / run.limit.checks, 6)
        when = f"""eval_strategy="steps",
    save_strategy="steps",
    eval_steps={every},
    save_steps={every},"""
    slower = "\n    learning_rate={},  {}".format(*lowered_rate(run, 5e-5)) if run.slower else ""
    scoring = "" if monitor.endswith("loss") else ", compute_metrics=compute_metrics"
    code = f"""from transformers import EarlyStoppingCallback, Trainer, TrainingArguments

args = TrainingArguments(  # add your own, such as the batch size
    output_dir="out",
    {schedule},  {about_limit(run)}{slower}
    {when}
    save_total_limit=1,  # besides the best
    load_best_model_at_end={rule.keep_best},
    metric_for_best_model={monitor!r},
    greater_is_better={rule.maximize},
)
stop = EarlyStoppingCallback({rule.patience}, early_stopping_threshold={rule.min_delta!r})
trainer = Trainer(model, args, train_dataset=train, eval_dataset=val, callbacks=[stop]{scoring})
trainer.train()"""
    note = notes(
        "Patience counts evaluations. A longer run also stretches the learning-rate schedule.",
        _MOVING_BEST if rule.min_delta else "",
        cannot(rule, "a warm-up"),
    )
    return Lines("Transformers", code, rule.patience, run.checks, "evaluations", note)


def pytorch(run: NextRun) -> Lines:
    rule = run.rule
    worst, better = ("-math.inf", ">") if rule.maximize else ("math.inf", "<")
    margin = f" {'+' if rule.maximize else '-'} {rule.min_delta!r}" if rule.min_delta else ""
    warm_up = f"\n    if check <= {rule.warm_up}:\n        continue" if rule.warm_up else ""
    slower = f'for group in optimizer.param_groups:\n    group["lr"] /= {SLOWER}\n'
    code = f"""import copy, math

{slower if run.slower else ""}best, waited = {worst}, 0
best_weights = copy.deepcopy(model.state_dict())
for check in range(1, {run.checks} + 1):  {about_limit(run)}
    train(model)  # your training, up to the next check
    value = validate(model)  # your {run.series.label[:60]!r}{warm_up}
    if value {better} best{margin}:
        best, best_weights, waited = value, copy.deepcopy(model.state_dict()), 0
    else:
        waited += 1
        if waited == {rule.patience}:
            break"""
    if rule.keep_best:
        code += "\nmodel.load_state_dict(best_weights)"
    note = notes(
        "Without deepcopy, the saved weights would go on changing with the model.",
        _SCHEDULER if run.slower else "",
    )
    return Lines("PyTorch", code, rule.patience, run.checks, "checks", note)


def ultralytics(run: NextRun) -> Lines:
    series, rule = run.series, run.rule
    patience, (epochs, about_epochs) = rule.patience * _epochs_apart(series), _whole_epochs(run)
    slower = ""
    if run.slower:
        rate, about_rate = lowered_rate(run, 0.01)
        optimizer = "SGD" if (run.learning_rate or 0.01) >= 0.005 else "AdamW"
        slower = f"""
    lr0={rate},  {about_rate}
    optimizer={optimizer!r},  # or your own; its default, "auto", ignores lr0"""
    code = f"""from ultralytics import YOLO

model.train(
    data=data,
    patience={patience},
    epochs={epochs},  {about_limit(run)}{slower}
)
model = YOLO(model.trainer.{"best" if rule.keep_best else "last"})"""
    watches = "It stops on its fitness. Older versions may weigh the scores in that differently."
    if not (is_fitness(series) and rule.maximize):
        watches = "It cannot watch this curve: it always stops on its own fitness."
    if rule.warm_up == checks_without_fitness(series):  # that one it has of itself
        rule = replace(rule, warm_up=0)
    note = notes(watches, about_epochs, cannot(rule, "min_delta", "a warm-up"))
    return Lines("Ultralytics", code, patience, epochs, "epochs", note)


def scikit_learn(run: NextRun) -> Lines:
    series, rule = run.series, run.rule
    patience, task = max(rule.patience - 1, 1), task_of(series)
    epochs, about_epochs = _whole_epochs(run)
    if task in ("classification", "regression"):
        network = "MLPRegressor" if task == "regression" else "MLPClassifier"
        opening = f"from sklearn.neural_network import {network}\n"
    else:
        network = "Network"
        opening = f"""from sklearn.neural_network import MLPClassifier, MLPRegressor

# The log does not say which you trained. Put your own, if this guess is wrong.
Network = MLPClassifier if len(set(y_train)) <= {MOST_CLASSES} else MLPRegressor"""
    slower = ""
    if run.slower:
        slower = "\n    learning_rate_init={},  {}".format(*lowered_rate(run, 0.001))
    code = f"""{opening}
model = {network}(
    early_stopping=True,
    n_iter_no_change={patience},  # it waits one epoch longer than this
    tol={rule.min_delta or 1e-12!r},  # at 0, a tie would count as an improvement
    max_iter={epochs},  {about_limit(run)}{slower}
).fit(X_train, y_train)"""
    note = notes(
        "It watches accuracy, or R² for a regressor, on a tenth of the training data that it sets "
        "aside.",
        "" if series.library == "scikit-learn" else "So it cannot watch your curve.",
        about_epochs,
        "It cannot express patience 1; these lines give 2." if rule.patience == 1 else "",
        _MOVING_BEST if rule.min_delta else "",
        cannot(rule, "a warm-up", "keeping the last weights"),
    )
    return Lines("scikit-learn", code, patience, epochs, "epochs", note)
