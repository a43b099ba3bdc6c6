"""What a log says of itself, and what is concluded from that about its end."""

import json
from types import SimpleNamespace

import pytest

from core import advise
from tests.support.logs import SCORE, TRAIN, VAL, keras_console

STOPPED = "already stopped early"


def facts(advice):
    stated = advice.as_json()["stated"]
    return stated["planned"], stated["patience"], stated["best"]


@pytest.mark.parametrize(
    "message",
    [
        "Epoch 12: early stopping",
        "Early stopping",
        "Early stopping at epoch 12/100",
        "INFO - Early stopping triggered after 12 epochs.",
        "EarlyStopping counter: 6 out of 6\nEarly stopping",
        "No improvement for 6 epochs. Stopping training.",
        "Patience exhausted!",
        "The loss has not improved in 6 epochs. Terminating training.",
        "Early stopping: no improvement for 6 epochs",
        "Training complete in 3m 2s",
    ],
)
def test_a_stop_message_or_an_early_finish_is_evidence(message):
    assert advise(keras_console(VAL, 100, message)).diagnosis == STOPPED


@pytest.mark.parametrize(
    "message",
    [
        "",
        "Epoch 13/100\n 3/50 - loss: 0.2",
        "Done. Early stopping: no",
        "early_stopping=True",
        "Early stopping initialized",
        "Early stopping will trigger in 4 epochs",
        "Early stopping not triggered",
        "Restoring model weights from the end of the best epoch: 6.",
        "Traceback (most recent call last):\n  early_stopping(loss, model)\nOSError: disk is full",
    ],
)
def test_a_log_that_is_merely_cut_is_diagnosed_by_its_shape(message):
    advice = advise(keras_console(VAL, 100, message))
    assert (advice.diagnosis, advice.ending, advice.lines.limit) == ("overfits", "cut short", 100)
    assert advice.cautions[-1] == (
        "The log ends short of its plan of 100 epochs, and does not say why. The run may be going "
        "on, or may have crashed. It is possible that early stopping ended this run, since "
        "patience 6 would end it at this very check. If so, the log cannot judge a longer patience."
    )


@pytest.mark.parametrize(
    "counter",
    [
        "EarlyStopping counter: 6 out of 7",
        "No improvement for 6/7 epochs",
        "Patience: 6/7",
        "Early stopping: 6/7",
    ],
)
def test_a_counter_states_the_patience(counter):
    advice = advise(keras_console(VAL, 100, counter))
    assert (advice.ending, advice.stated.patience) == ("cut short", 7)
    assert "possible" not in repr(advice)  # patience 6 would fit the curve, but was not in use


@pytest.mark.parametrize(
    "message", ["Interrupted by user, stopping early", "JOB 7 CANCELLED AT 9:00\nTraining finished"]
)
def test_an_interruption_is_no_early_stop_whatever_follows(message):
    assert advise(keras_console(VAL, 100, message)).ending == "interrupted"


def test_a_long_pause_of_another_curve_may_have_ended_the_run():
    assert (
        "patience 6 on val_auc would" in advise({"val_loss": TRAIN, "val_auc": SCORE}).cautions[-1]
    )
    assert "possible" not in repr(advise({"val_loss": TRAIN[:10], "val_auc": SCORE[:10]}))


@pytest.mark.parametrize(
    ("steps", "ending", "epochs"), [(120, "ran to its plan", 12), (300, "stopped early", 30)]
)
def test_transformers_bar_shows_its_plan(steps, ending, epochs):
    log = "".join(f"{{'eval_loss': {loss}, 'epoch': {n}.0}}\n" for n, loss in enumerate(VAL, 1))
    bars = f"100%|##| 2/2 [00:01<00:00, 2it/s]\n 40%|# | 120/{steps} [00:09<00:20, 9it/s]\n"
    advice = advise(f"{log}{{'train_runtime': 9.1, 'epoch': 12.0}}\n{bars}")
    assert (advice.ending, advice.lines.limit) == (ending, epochs)
    assert f"num_train_epochs={epochs}," in advice.lines.code


def test_lightgbm_names_its_patience_after_its_first_round():
    first, *rest = (f"[{n}]\tvalid_0's l2: {loss}\n" for n, loss in enumerate(VAL, start=1))
    patience = "Training until validation scores don't improve for 50 rounds\n"
    assert advise("".join([first, patience, *rest])).stated.patience == 50


def test_words_of_stopping_above_the_log_or_after_every_check_are_no_stop():
    assert advise("Using early stopping\n" + keras_console(VAL, 100)).diagnosis == "overfits"
    log = "".join(f"Epoch {n}/99 val_loss {v}\nChecking early stop\n" for n, v in enumerate(VAL, 1))
    assert advise(log).diagnosis == "overfits"


@pytest.mark.parametrize("line_end", ["", "\n"])
def test_a_log_that_is_cut_inside_a_number(line_end):
    advice = advise(f"{keras_console(VAL, 100).strip()}\nEpoch 13/100\nval_loss: 0.{line_end}")
    assert (advice.checks, advice.best) == (12, 6)


def test_no_stop_is_suspected_where_the_log_tells_its_end():
    assert advise(keras_console(VAL, 12)).cautions == []
    interrupted = advise(keras_console(VAL, 100, "KeyboardInterrupt\nTraining finished"))
    assert (interrupted.diagnosis, interrupted.ending) == ("overfits", "interrupted")
    assert interrupted.cautions == [
        "The log says that the training was interrupted, so no rule ended it."
    ]


def test_no_stop_is_suspected_that_would_have_come_sooner():
    assert advise({"val_loss": [3, 4, 4, 4, 2, 3, 3]}).cautions == []
    assert "since patience 4 would" in advise({"val_loss": [3, 4, 4, 4, 2, *[3] * 4]}).cautions[0]


def test_keras_names_its_best_and_so_its_patience():
    message = "Epoch 12: early stopping\nRestoring model weights from the end of the best epoch: 6."
    advice = advise(keras_console(VAL, 100, message))
    assert facts(advice) == (100, None, 6) and "That means patience 6." in advice.explanation
    assert advice.action == "use this patience" and advice.cautions == []


LIGHTGBM = """Training until validation scores don't improve for 50 rounds
[100]\tvalid_0's auc: 0.7\tvalid_0's binary_logloss: 0.6
[200]\tvalid_0's auc: 0.8\tvalid_0's binary_logloss: 0.5
{ending} iteration is:
[{best}]\tvalid_0's auc: 0.81\tvalid_0's binary_logloss: 0.49
"""


def test_lightgbm_that_prints_every_hundredth_round():
    advice = advise(LIGHTGBM.format(ending="Early stopping, best", best=230))
    assert (advice.diagnosis, facts(advice), advice.refit) == (STOPPED, (None, 50, 230), None)
    assert (advice.lines.patience, advice.lines.limit) == (100, 460)
    assert advice.cautions == [
        "The log names round 230 as its best, and the replay finds round 200. The log prints one "
        "round in 100, and the replay sees only what it prints."
    ]
    ran_out = advise(LIGHTGBM.format(ending="Did not meet early stopping. Best", best=250))
    assert (ran_out.diagnosis, ran_out.lines.limit) == ("still improving", 500)
    peaked = advise(LIGHTGBM.format(ending="Did not meet early stopping. Best", best=160))
    assert peaked.diagnosis == "levels off"


def test_the_curve_that_the_log_says_it_watched_is_chosen():
    log = LIGHTGBM.format(ending="Early stopping, best", best=230)
    assert advise(log).metric == "valid_0's binary_logloss"
    assert advise(log + "Evaluated only: auc\n").metric == "valid_0's auc"
    lightning = "".join(
        f"Epoch {n}: val_loss={loss}, val_acc={score}\n"
        for n, (loss, score) in enumerate(zip(VAL, SCORE, strict=True))
    )
    lightning += "Monitored metric val_acc did not improve in the last 6 records. Best score: 0.6. "
    advice = advise(lightning + "Signaling Trainer to stop.\n")
    assert (advice.metric, advice.diagnosis, advice.stated.patience) == ("val_acc", STOPPED, 6)


def test_each_fold_has_its_own_statements():
    folds = [LIGHTGBM.format(ending="Early stopping, best", best=best) for best in (230, 170, 215)]
    advice = advise("".join(folds))
    assert (advice.action, advice.refit, advice.lines.limit) == ("refit", 205, 460)
    assert "Refit with 205 rounds." in advice.explanation and "nfold=3," in advice.lines.code
    assert "230, 170 and 215" in advice.explanation
    assert advise("".join(f"{fold}Trial 0 finished\n" for fold in folds)).refit is None


def test_a_networks_folds_give_epochs():
    folds = f"Fold 1\n{keras_console(VAL, 12)}Fold 2\n{keras_console([*VAL[2:], 0.7, 0.8], 12)}"
    assert advise(folds).refit == 5 and "Refit with 5 epochs." in " ".join(advise(folds).cautions)


def test_catboost_counts_its_best_from_zero():
    log = "".join(
        f"{n}:\tlearn: {0.9 - n / 1000}\ttest: {loss}\tbest: {loss} ({n})\ttotal: 1s\n"
        for n, loss in ((0, 0.9), (100, 0.6), (200, 0.5))
    )
    log += "Stopped by overfitting detector  (20 iterations wait)\n\nbestTest = 0.49\n"
    advice = advise(f"Learning rate set to 0.041\n{log}bestIteration = 249\n")
    assert (advice.diagnosis, facts(advice), advice.lines.limit) == (STOPPED, (None, 20, 249), 500)
    assert '"learning_rate": 0.041,' in advice.lines.code


@pytest.mark.parametrize(("best", "direction"), [(0.95, "max"), (0.05, "min")])
def test_the_tail_of_a_run_shows_its_direction_by_its_best(best, direction):
    log = "".join(
        f"{n}:\tlearn: 0.3\ttest: {loss}\tbest: {best} (17)\ttotal: 1s\n"
        for n, loss in enumerate(VAL, start=60)
    )
    advice = advise(log)
    assert (advice.direction, advice.lines.limit) == (direction, 72)
    assert "looks like the tail of a run: it starts at round 60" in advice.cautions[0]
    assert "lies before the part that was given" in advice.cautions[1]


@pytest.mark.parametrize(
    ("epochs", "is_a_tail"),
    [
        ([1, 1, 1, 2], False),
        ([5, 10, 15, 20], False),
        ([3, 4, 5, 6], True),
        ([1, 1.1, 1.2, 1.3], True),
    ],
)
def test_what_looks_like_a_tail(epochs, is_a_tail):
    log = {"epoch": epochs, "step": [1, 2, 3, 4], "val_loss": TRAIN[:4]}
    assert ("tail of a run" in repr(advise(log))) == is_a_tail


def test_statements_are_found_across_many_lines_of_batches():
    batches = "".join(f"batch {n}/9000 took 3 ms\n" for n in range(9000))
    advice = advise(f"patience: 7\n{batches}{keras_console(VAL, 100)}{batches}KeyboardInterrupt\n")
    assert (advice.stated.patience, advice.ending) == (7, "interrupted")


def test_ultralytics_names_its_patience_and_its_best():
    log = "".join(
        f"  {n}/50  2.1G  1.5  640: 100%\n  Class  Images  mAP50  mAP50-95)\n"
        f"  all  9  30  0.5  0.5  0.6  {score}\n"
        for n, score in enumerate(SCORE, start=1)
    )
    log += "EarlyStopping: Training stopped early as no improvement observed in last 6 epochs. "
    advice = advise(log + "Best results observed at epoch 6, best model saved as best.pt.\n")
    assert (advice.diagnosis, facts(advice)) == (STOPPED, (50, 6, 6))


def model_card(plan, apart=1.0):
    rows = [f"| 0.5 | {n * apart:.2f} | {n * 50} | {v} |\n" for n, v in enumerate(VAL, start=1)]
    header = "| Training Loss | Epoch | Step | Validation Loss |\n|:-:|:-:|:-:|:-:|\n"
    settings = f"- lr_scheduler_warmup_steps: 9\n- {plan}\n"
    return f"It was trained with early stopping.\n\n{settings}\n{header}{''.join(rows)}"


@pytest.mark.parametrize(
    ("plan", "apart", "is_stopped", "schedule"),
    [
        ("num_epochs: 12.0", 1, False, "num_train_epochs=12,"),
        ("num_epochs: 13", 1, False, "num_train_epochs=13,"),
        ("num_epochs: 14", 1, True, "num_train_epochs=14,"),
        ("num_epochs: 3", 0.237, False, "num_train_epochs=3,"),  # its last check is at 2.84
        ("num_epochs: 4", 0.237, True, "num_train_epochs=4,"),
        ("training_steps: 640", 0.237, False, "max_steps=640,"),
        ("training_steps: 700", 0.237, True, "max_steps=700,"),
    ],
)
def test_a_model_card_that_ends_more_than_a_check_short(plan, apart, is_stopped, schedule):
    advice = advise(model_card(plan, apart))
    assert (advice.diagnosis == STOPPED) == is_stopped and schedule in advice.lines.code
    assert advice.stated.planned == float(plan.split()[1])


def test_a_list_of_settings_above_a_console_is_no_model_card():
    assert advise("- num_epochs: 100\n" + keras_console(VAL, 100)).ending == "cut short"


def test_a_trainers_state_is_a_checkpoint_until_it_has_its_summary():
    history = [{"epoch": n, "step": 10 * n, "eval_loss": v} for n, v in enumerate(VAL, start=1)]
    state = {"epoch": 12.0, "global_step": 120, "max_steps": 300, "num_train_epochs": 30}
    state |= {"best_metric": 0.4, "best_model_checkpoint": "out/checkpoint-60"}

    def advice(*summary, **more):
        return advise(json.dumps(state | more | {"log_history": [*history, *summary]}, indent=1))

    assert (advice().ending, facts(advice())) == ("cut short", (30, None, 60))
    assert advice({"epoch": 12, "step": 120, "train_runtime": 5}).diagnosis == STOPPED
    for waited, ending in (5, "cut short"), (6, "stopped early"):
        stop = {"args": {"early_stopping_patience": 6}}
        stop["attributes"] = {"early_stopping_patience_counter": waited}
        found = advice(stateful_callbacks={"EarlyStoppingCallback": stop})
        assert (found.ending, found.stated.patience) == (ending, 6)


@pytest.mark.parametrize(("planned", "ending"), [(12, "ran to its plan"), (50, "stopped early")])
def test_a_keras_history_has_finished(planned, ending):
    curves = {"loss": TRAIN, "val_loss": VAL}
    history = SimpleNamespace(history=curves, params={"epochs": planned}, epoch=list(range(12)))
    assert (advise(history).ending, advise(history).lines.limit) == (ending, planned)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ("Namespace(epochs=40, warmup_epochs=3, patience=7, lr_patience=2)", (40, 7, None)),
        ("{'num_epochs': 40, 'early_stopping_patience': 7}", (40, 7, None)),
        ("Warmup epochs: 30\nScheduler patience: 2", (None, None, None)),
    ],
)
def test_settings_above_the_log(settings, expected):
    log = "".join(f"Epoch {n} val_loss {loss}\n" for n, loss in enumerate(VAL, start=1))
    assert facts(advise(f"{settings}\n{log}")) == expected
