import json

import numpy as np
import pandas as pd
import pytest

from core import advise, early_stop
from core.errors import InputError
from core.logs.choosing import choose, runs_of
from core.logs.reading import parse_log, parse_logs
from core.logs.shapes import maximizes
from tests.support.logs import EPOCHS, SCORE, TRAIN, VAL, csv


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
    "a score that starts at 0": ("\n".join(map(str, [0, *SCORE[1:]])), "column 1"),
    "pandas' nameless column": (pd.Series(VAL).to_csv(index=False), "0"),
    "a last row that is cut": (csv(KERAS) + "12,0.5,0.07,0.5,0.", "val_loss"),
    "a last record that is cut": (
        "\n".join(map(json.dumps, EVALUATIONS)) + '\n{"epoch": 12, "ev',
        "eval_loss",
    ),
    "an unlabelled summary row": (csv(KERAS) + ",0.6,0.08,0.6,0.1\n", "val_loss"),
    "labelled summary rows": (
        csv(KERAS) + "min,0.1,0.08,0.1,0.1\nmean,0.4,0.2,0.4,0.5\n",
        "val_loss",
    ),
    "a summary after a gap": (csv({"loss": TRAIN, "val_loss": VAL}) + "\n0.0833,0.4\n", "val_loss"),
    "evaluated afterwards": (
        json.dumps([*EVALUATIONS, EVALUATIONS[-1] | {"eval_loss": 0.1}]),
        "eval_loss",
    ),
    "a negative log likelihood": (
        csv({"val_neg_log_likelihood_loss": VAL}),
        "val_neg_log_likelihood_loss",
    ),
    "a negated loss": (csv({"val_neg_log_loss": [-v for v in VAL]}), "val_neg_log_loss"),
    "mmengine": (
        csv({"step": EPOCHS, "loss": TRAIN, "accuracy/top1": SCORE, "accuracy/top5": TRAIN}),
        "accuracy/top1",
    ),
    "a rarely logged score": (
        json.dumps(
            [
                {"iter": n, "total_loss": 1} | ({"dice": SCORE[n // 2]} if n % 2 else {})
                for n in range(24)
            ]
        ),
        "dice",
    ),
    "ultralytics, semantic": (
        csv(
            {
                "train/loss": TRAIN,
                "metrics/mIoU": SCORE,
                "metrics/pixel_acc": TRAIN,
                "val/ce_loss": TRAIN,
            }
        ),
        "metrics/mIoU",
    ),
    "ultralytics, masks": (  # neither part alone has the sum's shape
        csv({"metrics/mAP50-95(B)": np.subtract(SCORE, TRAIN), "metrics/mAP50-95(M)": TRAIN}),
        "fitness",
    ),
    "ultralytics, classes": (
        csv(
            {
                "metrics/accuracy_top1": TRAIN,
                "metrics/accuracy_top5": np.subtract(SCORE, TRAIN),
                "val/loss": TRAIN,
            }
        ),
        "fitness",
    ),
    "resumed from a checkpoint": (
        csv({"epoch": EPOCHS[:7], "val_loss": [*VAL[:5], 9, 9]})
        + csv({"epoch": EPOCHS[5:], "val_loss": VAL[5:]}),
        "val_loss",
    ),
    "resumed, though one column hides it": (
        csv({"epoch": [*range(5), *range(7)], "val_loss": VAL, "val_f1": [0.5] * 12}),
        "val_loss",
    ),
    "resumed, counting anew": (csv({"epoch": [*range(5), *range(7)], "val_loss": VAL}), "val_loss"),
}


@pytest.mark.parametrize(("text", "name"), SHAPES.values(), ids=SHAPES)
def test_finds_the_validation_curve(text, name):
    series = choose(parse_log(text.encode()))
    outcome = early_stop(series.values, 2, 0, maximizes(series))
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
    advice = advise(parse_log(text.encode()), patience=2)
    assert (advice.kept, advice.stopped, advice.diagnosis) == (2, 4, "diverged")


def test_epochs_without_validation_are_no_checks():
    text = b"epoch,loss,val_loss\n0,1,NA\n1,1,0.4\n2,1,NA\n3,1,0.5\n4,1,NA\n"
    assert choose(parse_log(text)).values.tolist() == [0.4, 0.5]


RUNS = csv({"Step": EPOCHS, "a - val_loss": VAL, "b - val_loss": [*VAL[:6], *[None] * 6]})


@pytest.mark.parametrize(
    ("text", "file_name", "cause"),
    [
        ("", "", "empty"),
        ("\x01\0\0", "", "binary"),
        ("just\nsome words\n", "", "no series of numbers"),
        ('{"val_loss": [1, 2', "", "JSON is broken"),
        ("1\n" * 2_000_000, "", "more than 1,200,000 lines"),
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
        (
            json.dumps({"validation_0": {"l1": VAL}, "validation_1": {"l1": VAL[::-1]}}),
            "",
            "equally",
        ),
        (
            "\n".join(map(json.dumps, records(iteration=EPOCHS, total_loss=TRAIN))),
            "",
            "no validation",
        ),
        (csv({"eval_train_loss": TRAIN}), "", "no validation curve"),
        (
            csv({"eval_a_loss": VAL, "eval_b_loss": VAL}),
            "",
            "equally likely.*'eval_a_loss', 'eval_b",
        ),
        (csv({"metrics/loss": TRAIN, "train_acc": SCORE}), "", "no validation curve"),
        ("network,val_loss\nsmall,0.5\nwide,0.4\ndeep,0.45\n", "", "table of runs"),
        (csv({"Step": EPOCHS, "a - val_loss": VAL, "b - val_acc": SCORE}), "", "several runs"),
    ],
    ids=lambda value: value[:30],
)
def test_refusals_name_the_cause(text, file_name, cause):
    with pytest.raises(InputError, match=cause):
        choose(parse_log(text.encode(), file_name))


def test_a_named_curve_is_taken_and_flagged():
    log = parse_log(csv(KERAS).encode())
    assert maximizes(choose(log, "VAL_ACCURACY"))
    assert any("training curve" in said for said in advise(log, metric="loss").cautions)
    with pytest.raises(InputError, match="no series 'f1'"):
        choose(log, "f1")


def test_catboosts_file_name_says_which_set_but_not_which_way():
    text = csv({"iter": EPOCHS, "PFound:0": TRAIN, "PFound": SCORE, "QueryRMSE": TRAIN}, sep="\t")
    advice = advise(parse_log(text.encode(), "test_error.tsv"), patience=2)
    assert (advice.metric, advice.direction, advice.best) == ("PFound", "max", 6)
    assert "named test" not in " ".join(advice.cautions)


def test_catboost_stops_on_its_eval_metric_in_the_last_set():
    meta = {
        "test_sets": ["test", "test1"],
        "test_metrics": [{"name": "Mine", "best_value": "Max"}, {"name": "Logloss"}],
    }
    rows = [{"iteration": e, "test": [e, TRAIN[e]], "test1": [-VAL[e], TRAIN[e]]} for e in EPOCHS]
    advice = advise(parse_log(json.dumps({"meta": meta, "iterations": rows}).encode()))
    assert (advice.metric, advice.direction, advice.best) == ("test1/Mine", "max", 6)


def test_xgboosts_one_set_is_taken_even_if_it_still_improves():
    advice = advise({"validation_0": {"rmse": TRAIN}})
    assert (
        advice.diagnosis == "still improving"
        and "If this set is the training set" in advice.cautions[0]
    )


@pytest.mark.parametrize(
    ("text", "lengths"),
    [
        (RUNS, [12, 6]),
        (csv({"seed": [1] * 12 + [2] * 12, "epoch": EPOCHS * 2, "val_loss": VAL * 2}), [12, 12]),
        (csv({"epoch": EPOCHS * 2, "val_loss": VAL * 2}), [12, 12]),
    ],
)
def test_runs_in_one_table(text, lengths):
    log = parse_log(text.encode())
    assert [len(curve.values) for curve in runs_of(log, choose(log)).curves] == lengths


def test_every_run_that_is_left_out_is_named_with_its_reason():
    good = csv(KERAS)
    files = {
        "a.csv": good,
        "bad cell.csv": good.replace("0.55", "oops"),
        "b.csv": good.replace("val_loss", "Val Loss"),
        "other curve.csv": csv({"loss": TRAIN, "val_mae": VAL}),
        "model.pkl": "\x80\x04",
    }
    advice = advise(parse_logs([(name, text.encode("latin-1")) for name, text in files.items()]))
    assert advice.runs == ["a.csv - val_loss", "b.csv - Val Loss"]
    reasons = {
        "bad cell.csv": "'oops' in row 5",
        "other curve.csv": "has no 'val_loss'",
        "model.pkl": "pickle",
    }
    assert list(advice.left_out) == list(reasons)
    for run, reason in reasons.items():
        assert any(run in said and reason in said for said in advice.cautions)


def test_a_long_log_is_decided_on_every_check():
    values = np.linspace(1, 2, 100_000)
    values[54_320] = 0.5
    assert advise(parse_log(csv({"val_loss": values}).encode()), 54_320).kept == 54_321


def test_an_empty_validation_column_is_not_passed_over_in_silence():
    advice = advise(parse_log(csv({"val_loss": [None] * 12, "val_acc": SCORE}).encode()))
    assert (advice.metric, advice.cautions[0]) == ("val_acc", "The column 'val_loss' is empty.")
