"""Lines for the libraries that train networks."""

from ...stopping import Rule
from ..names import MetricKind
from ..series import Series
from .common import Lines, about_length, cannot, length, lines, spacing
from .metric_names import monitor_name

_MOVING_BEST = (
    "It cannot express this min_delta exactly: its best moves on any gain, so small gains never "
    "add up and it can stop sooner."
)


def _mode(rule: Rule) -> str:
    return "max" if rule.maximize else "min"


def _epochs_apart(series: Series) -> int:
    return max(round(spacing(series, "epoch") or 1), 1)


def _scheduled(series: Series, unit: str) -> int:
    """Where the length sets the learning-rate schedule, it is never stretched."""
    return length(series, unit)


def _must_log(series: Series, library: str, monitor: str) -> str:
    return (
        "" if series.library == library else f"Your model must report a metric named {monitor!r}."
    )


def keras(series: Series, rule: Rule) -> Lines:
    monitor, apart = monitor_name(series, "Keras", rule.maximize), _epochs_apart(series)
    warm_up = f"\n    start_from_epoch={rule.warm_up * apart}," if rule.warm_up else ""
    frequency = f" validation_freq={apart}," if apart > 1 else ""
    code = f"""import keras

stop = keras.callbacks.EarlyStopping(
    monitor={monitor!r},
    mode={_mode(rule)!r},
    patience={rule.patience},
    min_delta={rule.min_delta!r},{warm_up}
    restore_best_weights={rule.keep_best},
)
model.fit(
    X_train, y_train, validation_data=(X_val, y_val), callbacks=[stop],{frequency}
    epochs={length(series, "epoch")},  {about_length(series)}
)"""
    note = "Without restore_best_weights, Keras leaves you the last weights."
    return lines("Keras", code, rule.patience, "checks", note, _must_log(series, "Keras", monitor))


def lightning(series: Series, rule: Rule) -> Lines:
    monitor, epochs = monitor_name(series, "Lightning", rule.maximize), length(series, "epoch")
    frequency, checks_an_epoch = "", round(len(series.values) / epochs)
    if checks_an_epoch > 1 and (steps := spacing(series, "step")):
        frequency = f", val_check_interval={round(steps)}"
    elif _epochs_apart(series) > 1:
        frequency = f", check_val_every_n_epoch={_epochs_apart(series)}"
    code = f"""import torch
from lightning import Trainer
from lightning.pytorch.callbacks import EarlyStopping, ModelCheckpoint

watch = {{"monitor": {monitor!r}, "mode": {_mode(rule)!r}}}
stop = EarlyStopping(
    **watch, patience={rule.patience}, min_delta={rule.min_delta!r}, check_finite=False
)
best = ModelCheckpoint(**watch)
trainer = Trainer(callbacks=[stop, best], max_epochs={epochs}{frequency})  {about_length(series)}
trainer.fit(model, train_loader, val_loader)"""
    notes = ["Patience counts validation checks, not epochs."]
    if rule.keep_best:
        code += """
checkpoint = torch.load(best.best_model_path, weights_only=False)
model.load_state_dict(checkpoint["state_dict"])"""
        notes.append("Lightning never restores the best weights, so the last line does.")
    if rule.keep_best and rule.min_delta:
        notes.append(
            "The checkpoint ignores min_delta, so it may hold a later, slightly better check."
        )
    notes += [cannot(rule, "a warm-up"), _must_log(series, "Lightning", monitor)]
    return lines("Lightning", code, rule.patience, "checks", *notes)


def transformers(series: Series, rule: Rule) -> Lines:
    monitor = monitor_name(series, "Transformers", rule.maximize)
    epochs_apart, steps_apart = spacing(series, "epoch"), spacing(series, "step")
    epochs = _scheduled(series, "epoch")
    schedule = f"num_train_epochs={epochs}"
    if epochs_apart is None and steps_apart:
        schedule = f"max_steps={_scheduled(series, 'step')}"
    if abs((epochs_apart or 1) - 1) < 1e-3 and (epochs_apart or not steps_apart):
        when = 'eval_strategy="epoch",\n    save_strategy="epoch",'
    else:  # with no steps in the log, a fraction stands for a share of all steps
        every = round(steps_apart) if steps_apart else round((epochs_apart or 1) / epochs, 6)
        when = f"""eval_strategy="steps",
    save_strategy="steps",
    eval_steps={every},
    save_steps={every},"""
    scoring = "" if monitor.endswith("loss") else ", compute_metrics=compute_metrics"
    code = f"""from transformers import EarlyStoppingCallback, Trainer, TrainingArguments

args = TrainingArguments(  # add your own, such as the learning rate
    output_dir="out",
    {schedule},  {about_length(series)}
    {when}
    save_total_limit=1,  # besides the best
    load_best_model_at_end={rule.keep_best},
    metric_for_best_model={monitor!r},
    greater_is_better={rule.maximize},
)
stop = EarlyStoppingCallback({rule.patience}, early_stopping_threshold={rule.min_delta!r})
trainer = Trainer(model, args, train_dataset=train, eval_dataset=val, callbacks=[stop]{scoring})
trainer.train()"""
    notes = [
        "Patience counts evaluations. More epochs would also stretch the learning-rate schedule."
    ]
    notes += [_MOVING_BEST if rule.min_delta else "", cannot(rule, "a warm-up")]
    return lines("Transformers", code, rule.patience, "evaluations", *notes)


def pytorch(series: Series, rule: Rule) -> Lines:
    worst, better = ("-math.inf", ">") if rule.maximize else ("math.inf", "<")
    margin = f" {'+' if rule.maximize else '-'} {rule.min_delta!r}" if rule.min_delta else ""
    warm_up = f"\n    if check <= {rule.warm_up}:\n        continue" if rule.warm_up else ""
    code = f"""import copy, math

best, best_weights, waited = {worst}, None, 0
for check in range(1, {length(series)} + 1):  {about_length(series)}
    train(model)  # your training, up to the next check
    value = validate(model)  # your {series.label[:60]!r}{warm_up}
    if value {better} best{margin}:
        best, best_weights, waited = value, copy.deepcopy(model.state_dict()), 0
    else:
        waited += 1
        if waited == {rule.patience}:
            break"""
    if rule.keep_best:
        code += "\nmodel.load_state_dict(best_weights)"
    note = "Without deepcopy, the saved weights would go on changing with the model."
    return lines("PyTorch", code, rule.patience, "checks", note)


def ultralytics(series: Series, rule: Rule) -> Lines:
    patience = rule.patience * _epochs_apart(series)
    code = f"""from ultralytics import YOLO

model.train(
    data=data,
    patience={patience},
    epochs={_scheduled(series, "epoch")},  {about_length(series)}
)
model = YOLO(model.trainer.{"best" if rule.keep_best else "last"})"""
    meaning = series.meaning
    is_main_score = meaning.library_stops_on_it or meaning.kind is MetricKind.DETECTION_SCORE
    is_fitness = series.library == "Ultralytics" and is_main_score and rule.maximize
    note = "It stops on its fitness. Older versions may weigh the scores in that differently."
    if not is_fitness:
        note = "It cannot watch this curve: it always stops on its own fitness."
    return lines(
        "Ultralytics", code, patience, "epochs", note, cannot(rule, "min_delta", "a warm-up")
    )


def scikit_learn(series: Series, rule: Rule) -> Lines:
    patience = max(rule.patience - 1, 1)
    code = f"""from sklearn.neural_network import MLPClassifier

model = MLPClassifier(
    early_stopping=True,
    n_iter_no_change={patience},  # it waits one epoch longer than this
    tol={rule.min_delta or 1e-12!r},  # at 0, a tie would count as an improvement
    max_iter={length(series, "epoch", "step")},  {about_length(series)}
).fit(X_train, y_train)"""
    notes = ["It watches accuracy on a tenth of the training data that it sets aside."]
    if series.library != "scikit-learn":
        notes.append("So it cannot watch your curve.")
    if rule.patience == 1:
        notes.append("It cannot express patience 1; these lines give 2.")
    notes += [
        _MOVING_BEST if rule.min_delta else "",
        cannot(rule, "a warm-up", "keeping the last weights"),
    ]
    return lines("scikit-learn", code, patience, "epochs", *notes)
