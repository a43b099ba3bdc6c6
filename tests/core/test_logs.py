import json

import numpy as np
import pandas as pd
import pytest

from core.errors import InputError
from core.logs.advice import cautions, recommend
from core.logs.choosing import choose, likeliest, maximizes, other_runs
from core.logs.reading import parse_log, parse_logs
from core.stopping import History

VAL = [0.9, 0.7, 0.5, 0.6, 0.55, 0.4, 0.45, 0.5, 0.52, 0.6, 0.61, 0.65]
TRAIN = [round(1 / (n + 1), 4) for n in range(12)]
SCORE = [round(1 - value, 2) for value in VAL]
EPOCHS = list(range(12))


def csv(columns, **options):
    return pd.DataFrame(columns).to_csv(**{"index": False} | options)


def records(**series):
    return [dict(zip(series, row, strict=True)) for row in zip(*series.values(), strict=True)]


KERAS = {"epoch": EPOCHS, "accuracy": SCORE, "loss": TRAIN, "val_accuracy": SCORE, "val_loss": VAL}
SPARSE = [
    row
    for e in EPOCHS
    for row in (
        {"epoch": e, "step": 9 * e, "train_loss": TRAIN[e]},
        {"epoch": e, "step": 9 * e + 8, "val_loss": VAL[e]},
    )
]
EVALUATIONS = records(epoch=EPOCHS, step=EPOCHS, eval_loss=VAL, eval_runtime=TRAIN)
CATBOOST = {
    "meta": {
        "learn_metrics": [{"name": "Logloss"}],
        "test_metrics": [{"name": "Logloss"}, {"name": "AUC"}],
    },
    "iterations": [
        {"iteration": e, "learn": [TRAIN[e]], "test": [VAL[e], SCORE[e]], "passed_time": e}
        for e in EPOCHS
    ],
}
LONG = {"step": EPOCHS * 2, "value": TRAIN + VAL}

SHAPES = {
    "keras": (csv(KERAS, lineterminator="\r\n"), "val_loss"),
    "keras, through pandas": (csv(KERAS, index=True), "val_loss"),
    "keras, json": (json.dumps(KERAS), "val_loss"),
    "fenced json": (f"```json\n{json.dumps(KERAS, indent=1)}\n```\n", "val_loss"),
    "pandas json": (pd.DataFrame(KERAS).to_json(), "val_loss"),
    "pandas split json": (pd.DataFrame(KERAS).to_json(orient="split"), "val_loss"),
    "spreadsheet": ("Run 7\n\n" + csv(KERAS, sep=";", decimal=","), "val_loss"),
    "newest first": (pd.DataFrame(KERAS)[::-1].to_csv(index=False), "val_loss"),
    "lightning": (csv([*SPARSE, {"epoch": 12, "step": 108, "test_loss": 0.1}]), "val_loss"),
    "transformers": (
        json.dumps({"max_steps": 9, "log_history": [{"loss": 1, "step": 0}, *EVALUATIONS]}),
        "eval_loss",
    ),
    "json lines": ("\n".join(map(json.dumps, EVALUATIONS)), "eval_loss"),
    "lightgbm": (json.dumps({"training": {"l2": TRAIN}, "valid_1": {"l2": VAL}}), "valid_1/l2"),
    "yolov5": (csv({"val/obj_loss": TRAIN, "metrics/mAP_0.5:0.95": SCORE}), "metrics/mAP_0.5:0.95"),
    "checkpoints": (
        csv({"model": list("abcdefghijkl"), "step": EPOCHS, "val_loss": VAL}),
        "val_loss",
    ),
    "lightgbm cv": (json.dumps({"valid l2-mean": VAL, "valid l2-stdv": TRAIN}), "valid l2-mean"),
    "xgboost": (
        json.dumps({"validation_0": {"logloss": TRAIN}, "validation_1": {"logloss": VAL}}),
        "validation_1/logloss",
    ),
    "xgboost, reversed": (
        json.dumps({"validation_0": {"rmse": VAL}, "validation_1": {"rmse": TRAIN}}),
        "validation_0/rmse",
    ),
    "xgboost cv": (
        csv({"train-mae-mean": TRAIN, "test-mae-mean": VAL, "test-mae-std": TRAIN}),
        "test-mae-mean",
    ),
    "catboost": (csv({"iter": EPOCHS, "Logloss": VAL, "AUC": SCORE}, sep="\t"), "Logloss"),
    "catboost json": (json.dumps(CATBOOST), "test/Logloss"),
    "ultralytics": (
        csv(
            {
                "   epoch": EPOCHS,
                " train/box_loss": TRAIN,
                " metrics/mAP50(B)": TRAIN,
                " metrics/mAP50-95(B)": SCORE,
                " val/box_loss": TRAIN,
                " lr/pg0": TRAIN,
            }
        ),
        "metrics/mAP50-95(B)",
    ),
    "tensorboard": (
        csv({"Wall time": [1e9 + e for e in EPOCHS], "Step": EPOCHS, "Value": VAL}),
        "Value",
    ),
    "tensorboard json": (json.dumps([[1e9, e, VAL[e]] for e in EPOCHS]), "Value"),
    "w&b": (
        csv(
            {
                "Step": EPOCHS,
                "train-7 - val/loss": VAL,
                "train-7 - val/loss__MIN": VAL,
                "train-7 - _step": EPOCHS,
            },
            quoting=1,
        ),
        "train-7 - val/loss",
    ),
    "long": (csv(LONG | {"tag": ["Loss/train"] * 12 + ["Loss/val"] * 12}), "Loss/val"),
    "phases": (
        csv({"epoch": EPOCHS * 2, "phase": ["train"] * 12 + ["val"] * 12, "loss": TRAIN + VAL}),
        "val/loss",
    ),
    "headings": (
        csv({"Epoch": EPOCHS, "Training Loss": ["No log", *TRAIN[1:]], "Validation Loss": VAL}),
        "Validation Loss",
    ),
    "column": ("\n".join(map(str, VAL)), "column 1"),
    "rising column": ("\n".join(map(str, SCORE)), "column 1"),
    "list": (str(VAL), "value"),
    "resumed from a checkpoint": (
        csv({"epoch": EPOCHS[:7], "val_loss": [*VAL[:5], 9, 9]})
        + csv({"epoch": EPOCHS[5:], "val_loss": VAL[5:]}),
        "val_loss",
    ),
    "resumed, counting anew": (csv({"epoch": [*range(5), *range(7)], "val_loss": VAL}), "val_loss"),
}


@pytest.mark.parametrize(("text", "name"), SHAPES.values(), ids=SHAPES)
def test_finds_the_validation_curve(text, name):
    series = choose(parse_log(text.encode()))
    outcome = History(series.values, 0, maximizes(series)).stop(2)
    assert series.name == name
    assert (len(series.values), outcome.kept, outcome.stopped, outcome.best) == (12, 3, 5, 6)


def test_shows_the_logs_own_numbers():
    assert choose(parse_log(csv(SPARSE).encode())).where(3) == "epoch 2, step 26"


@pytest.mark.parametrize(
    "text",
    [
        "epoch,loss,val_loss\n0,1,0.5\n1,1,0.4\n2,nan,nan\n3,nan,NaN\n",
        "epoch,loss,val_loss\n0,1,0.5\n1,1,0.4\n2,,\n3,,\n",
        "epoch;val_loss\n0;0,5\n1;0,4\n2;inf\n3;nan\n",
        '{"val_loss": [0.5, 0.4, NaN, null]}',
    ],
)
def test_diverged_checks_count_against_patience(text):
    series = choose(parse_log(text.encode()))
    history = History(series.values)
    assert (history.stop(2).kept, history.stop(2).stopped) == (2, 4)
    assert "not finite" in cautions(series, history)[0]


def test_epochs_without_validation_are_no_checks():
    text = b"epoch,loss,val_loss\n0,1,NA\n1,1,0.4\n2,1,NA\n3,1,0.5\n4,1,NA\n"
    assert choose(parse_log(text)).values.tolist() == [0.4, 0.5]


RUNS = csv({"Step": EPOCHS, "a - val_loss": VAL, "b - val_loss": [*VAL[:6], *[None] * 6]})


@pytest.mark.parametrize(
    ("text", "file_name", "cause"),
    [
        ("", "", "empty"),
        ("\x89PNG\0\0", "", "binary"),
        ("just\nsome words\n", "", "no series of numbers"),
        ('{"val_loss": [1, 2', "", "JSON is broken"),
        ("[" * 100_000, "", "nested too deeply"),
        ("1\n" * 11_000_000, "", "limit is 20 MB"),
        ("epoch,step,val_loss\n0,14,0.1\n", "", "single check"),
        ("val_loss\nnan\nnan\n", "", "diverged at once"),
        ("epoch,val_loss\n0,0.5\n1,oops\n2,0.3\n3,0.2\n", "", "'oops' in row 2"),
        ("Name,epoch,val_loss\nfirst,9,0.5\nsecond,19,0.4\nthird,29,0.3\n", "", "table of runs"),
        ("lr,batch_size,val_loss\n0.1,32,0.5\n0.1,64,0.4\n0.01,32,0.3\n", "", "table of runs"),
        (
            csv({"epoch": EPOCHS, "accuracy": SCORE, "loss": TRAIN}),
            "",
            "no validation curve.*'loss'",
        ),
        (csv({"iter": EPOCHS, "Logloss": TRAIN}), "learn_error.tsv", "no validation curve"),
        (csv({"Step": EPOCHS, "Value": TRAIN}), "run-train-tag-epoch_loss.csv", "no validation"),
        (json.dumps({"validation_0": {"rmse": TRAIN}}), "", "no validation curve"),
        (csv({"eval_train_loss": TRAIN}), "", "no validation curve"),
        (
            csv({"eval_a_loss": VAL, "eval_b_loss": VAL}),
            "",
            "equally likely.*'eval_a_loss', 'eval_b",
        ),
        (csv({"metrics/loss": TRAIN, "train_acc": SCORE}), "", "no validation curve"),
        ("network,val_loss\nsmall,0.5\nwide,0.4\ndeep,0.45\n", "", "table of runs"),
        (RUNS, "", "several runs"),
        (
            csv({"seed": [1] * 12 + [2] * 12, "epoch": EPOCHS * 2, "val_loss": VAL * 2}),
            "",
            "several runs",
        ),
        (csv({"epoch": EPOCHS * 2, "val_loss": VAL * 2}), "", r"several runs.*\(run 2\)"),
    ],
    ids=lambda value: value[:30],
)
def test_refusals_name_the_cause(text, file_name, cause):
    with pytest.raises(InputError, match=cause):
        choose(parse_log(text.encode(), file_name))


def test_a_named_curve_is_taken_and_flagged():
    log = parse_log(csv(KERAS).encode())
    assert maximizes(choose(log, "VAL_ACCURACY"))
    series = choose(log, "loss")
    assert any("training curve" in said for said in cautions(series, History(series.values)))
    with pytest.raises(InputError, match="no series 'f1'"):
        choose(log, "f1")


def test_runs_are_found_in_columns_and_in_files():
    for log in parse_log(RUNS.encode()), parse_logs([("log.csv", csv(KERAS).encode())] * 2):
        first, second = likeliest(log)
        assert other_runs(log, first) == [second]
        assert first.monitor == "val_loss"


def test_the_recommendation_reaches_every_given_runs_best():
    rng = np.random.default_rng(0)
    for _ in range(100):
        histories = [History(rng.normal(size=60).cumsum()) for _ in range(3)]
        outcomes = [history.stop(recommend(histories)) for history in histories]
        assert all(outcome.kept == outcome.best for outcome in outcomes)


def said_about(steps, values):
    series = choose(parse_log(csv({"Step": steps, "val_loss": values}).encode()))
    return " ".join(cautions(series, History(series.values)))


def test_cautions():
    bowl = (np.linspace(-1, 2, 1000) ** 2).round(6)
    sampled = np.sort(np.random.default_rng(0).choice(5000, 1000, replace=False))
    assert said_about(np.arange(1000) * 50, bowl) == ""
    assert "thinned" in said_about(sampled, bowl)
    assert "still improving" in said_about(EPOCHS, TRAIN)


def test_a_long_log_is_decided_on_every_check():
    values = np.linspace(1, 2, 100_000)
    values[54_320] = 0.5
    series = choose(parse_log(csv({"val_loss": values}).encode()))
    assert History(series.values).stop(54_320).kept == 54_321
