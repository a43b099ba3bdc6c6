"""Console output of many kinds. Each prints the same twelve checks, among lines that are none."""

import numpy as np
import pandas as pd
import pytest

from core.errors import InputError
from core.logs.choosing import choose, runs_of
from core.logs.reading import parse_log
from core.logs.shapes import maximizes
from tests.support.logs import SCORE, TRAIN, VAL


def printed(each_check, before="", after=""):
    """`each_check` may use e (epoch from 1), z (from 0), t, v (losses), s and p (a score, in %)."""
    checks = [
        each_check.format(e=z + 1, z=z, t=t, v=v, s=s, p=round(100 * s), best=min(VAL[: z + 1]))
        for z, (t, v, s) in enumerate(zip(TRAIN, VAL, SCORE, strict=True))
    ]
    return before + "\n".join(checks) + "\n" + after


FRAME = pd.DataFrame({"Train loss": TRAIN, "Val loss": VAL})
BAR = "\x1b[1m{}/40\x1b[0m \x1b[32m━━━━\x1b[0m 1s 9ms/step"
LOSSES = {
    "keras, with bars": (
        printed(
            "Epoch {e}/12\n" + BAR.format(" 7") + " - loss: 3.1\b\b\b\r"
            + BAR.format(40) + " - loss: {t} - val_loss: {v}\n"
            "Epoch {e}: val_loss did not improve from {best}",
            after="Restoring model weights from the end of the best epoch: 6.\n",
        ),
        "val_loss", "Keras",
    ),
    "keras, then evaluate": (
        printed("Epoch {e}/12\n9/9 - 1s - loss: {t} - val_loss: {v}", after="3/3 - 0s - loss: 0.1\n"),
        "val_loss", "Keras",
    ),
    "lightgbm, with its best repeated": (
        printed(
            "[{e}0]\ttraining's l2: {t}\tvalid_1's l2: {v}",
            "Training until validation scores don't improve for 60 rounds\n",
            "Early stopping, best iteration is:\n[60]\ttraining's l2: 0.1\tvalid_1's l2: 0.4\n",
        ),
        "valid_1's l2", "LightGBM",
    ),
    "lightgbm cv": (printed("[{e}]\tcv_agg's valid rmse: {v} + 0.01"), "cv_agg's valid rmse", "LightGBM"),
    "xgboost": (
        printed("[{z}]\tvalidation_0-rmse:{t}\tvalidation_1-rmse:{v}"), "validation_1-rmse", "XGBoost"
    ),
    "xgboost cv": (printed("[{z}]\ttrain-mae:{t}+0.002\ttest-mae:{v}+0.01"), "test-mae", "XGBoost"),
    "catboost": (
        printed("{z}:\tlearn: {t}\ttest: {v}\tbest: {best} (0)\ttotal: 9ms", after="bestTest = 0.4\n"),
        "test", "CatBoost",
    ),
    "catboost, two sets": (printed("{z}:\tlearn: {t}\ttest: {t}\ttest1: {v}"), "test1", "CatBoost"),
    "transformers, evaluated afterwards": (
        printed(
            " 10%|█  | {e}/12 [00:01<00:09, 9.1it/s]{{'loss': {t}, 'epoch': {e}.0}}\n"
            "{{'eval_loss': {v}, 'eval_runtime': 1.2, 'epoch': {e}.0}}",
            after="{'eval_loss': 0.1, 'eval_runtime': 1.2, 'epoch': 12.0}\n",
        ),
        "eval_loss", "Transformers",
    ),
    "transformers, values in quotes": (
        printed("{{'eval_loss': '{v}', 'eval_runtime': '1.2', " "'epoch': '{e}'}}"), "eval_loss", "Transformers"
    ),
    "lightning's bar, which shows the last value until the next": (
        printed(
            "Epoch {z}:  50%|█ | 5/10 [00:01<00:01, 4.1it/s, v_num=0, val_loss=9.9]\r"
            "Epoch {z}: 100%|██| 10/10 [00:02<00:00, 4.1it/s, v_num=0, val_loss={v}]"
        ),
        "val_loss", "Lightning",
    ),
    "time stamps, batches and bests": (
        printed(
            "2025-01-31 10:00:01,120 INFO epoch {e} batch 10/40 loss=3.3\n"
            "2025-01-31 10:00:02,007 INFO Epoch [{e}/12] Train Loss: {t} | Val Loss: {v}\n"
            "2025-01-31 10:00:03,300 INFO saved, best val loss: {best}",
            "lr=0.001, epochs=12, val_size=0.2\n", "Final val loss: 0.1\nTest Loss: 0.2\n",
        ),
        "Val Loss", None,
    ),
    "the set opens the line": (
        printed("Epoch {z}/11\n-----\ntrain Loss: {t} Acc: 0.5\nval Loss: " "{v} Acc: {s}"), "val Loss", None
    ),
    "the set heads the lines": (
        printed("Epoch {e}\nloss: {t}\nValidation results:\n  loss: " "{v}\n  acc: {s}"), "validation loss", None
    ),
    "no colons": (printed("step {z}00: train loss {t}, val loss {v}"), "val loss", None),
    "pipes": (
        printed("| end of epoch {e:3} | time: 5.1s | valid loss {v:5.2f} | " "valid ppl 9.5"), "valid loss", None
    ),
    "words between": (
        printed("Train Epoch: {e} [640/6000 (11%)]\tLoss: {t}\n\nTest set: Average loss: {v}, " "Accuracy: {p}/100 ({p}%)"),
        "Test Average loss", None,
    ),
    "an improvement repeats the value": (
        printed("Epoch {e} val_loss={v} train_loss={t}\nValidation loss decreased (9.0 --> " "{v}). Saving"),
        "val_loss", None,
    ),
    "validation batches, then their mean": (
        printed("Epoch {e}\nVal [1/2] loss 7.0\nVal [2/2] loss 8.0\nVal loss {v}"), "Val loss", None
    ),
    "pasted without its line ends": (printed("Epoch {e}/12 - loss: {t} - val_loss: {v}").replace("\n", " "), "val_loss", "Keras"),
    "said twice, in two spellings": (printed("Epoch {e} loss: {t} val_loss: {v}\nVal Loss = {v}"), "val_loss", "Keras"),
    "a pair": (printed("Epoch {e} train/val loss: {t}/{v}"), "val loss", None),
    "tensors": (printed("epoch {e} val loss: tensor({v}, device='cuda:0')"), "val loss", None),
    "no counter": (printed("val_loss = {v}"), "val_loss", None),
    "decimal commas": (printed("Epoch {e}; val loss: {v}").replace(".", ","), "val loss", None),
    "a model card": (
        printed("| {t} | {e}.0 | {v} |", "# A model\n- Loss: 0.65\n\n| Training Loss | Epoch | Validation Loss |\n|:-:|:-:|:-:|\n", "\nWords."),
        "Validation Loss", "Transformers",
    ),
    "fastai": (printed("{z}      {t}    {v}    00:12", "epoch  train_loss  valid_loss  time\n"), "valid_loss", None),
    "skorch": (
        printed("  {e}    {t}   \x1b[32m{v}\x1b[0m  0.01", "  epoch    train_loss    valid_loss    dur\n-------  ------  -----\n"),
        "valid_loss", None,
    ),
    "a printed frame": (FRAME.to_string(), "Val loss", None),
    "a frame with a named index": (FRAME.rename_axis("epoch").to_string(), "Val loss", None),
    "savetxt": (printed("{t:.18e} {v:.18e}", "# loss val_loss\n"), "val_loss", "Keras"),
    "a dictionary": (str({"loss": TRAIN, "val_loss": VAL}), "val_loss", "Keras"),
    "a dictionary of NumPy's floats": (str({"valid_0": {"l2": list(np.array(VAL))}}), "valid_0/l2", "LightGBM"),
    "ordered dictionaries": (
        f"{{'train': OrderedDict([('logloss', {TRAIN})]), 'val': OrderedDict([('logloss', "
        f"{VAL})])}}",
        "val/logloss", "XGBoost",
    ),
    "assignments": (f"train_loss = {TRAIN}\nval_loss = {np.array(VAL)!r}", "val_loss", None),
    "an array": (str(np.array(VAL)), "value", None),
    "a long array": (np.array2string(np.array(VAL), max_line_width=20), "value", None),
    "one line": (" ".join(map(str, VAL)), "value", None),
    "still being written": (printed("Epoch {e} val_loss {v} loss {t}", after="Epoch 13 val_loss 0."), "val_loss", "Keras"),
}  # fmt: skip
SCORES = {
    "mmengine": (
        printed(
            "01/31 10:00:01 - mmengine - INFO - Epoch(train) [{e}][10/50] lr: 1e-3 loss: {t}\n"
            "01/31 10:00:09 - mmengine - INFO - Epoch(val) [{e}][9/9] accuracy/top1: {s} accuracy/top5: 0.99"
        ),
        "val accuracy/top1", None,
    ),
    "scikit-learn": (printed("Iteration {e}, loss = {t}\nValidation score: {s}"), "Validation score", "scikit-learn"),
    "percentages": (printed("Epoch: {e:03}/012 | Train: 50.0% | " "Validation: {p}.0%"), "Validation", None),
    "a sentence": (printed("Epoch {e}: accuracy on the validation set is {p} %"), "accuracy validation", None),
    "names that differ in a digit": (
        printed("Epoch {e} val top1: {s:.2f}\nEpoch {e} val top5: 0.99"), "val top1", None
    ),
    "ultralytics": (
        printed(
            "      Epoch    GPU_mem   box_loss\n      {e}/12      2.5G      {t}: 100%\n"
            "   Class  Images  Instances  Box(P  R  mAP50  mAP50-95): 100%\n     all  128  929  0.5  0.5  0.9  {s}",
            after="Validating best.pt...\n     all  128  929  0.5  0.5  0.9  0.99\n",
        ),
        "metrics/mAP50-95(B)", "Ultralytics",
    ),
}  # fmt: skip


@pytest.mark.parametrize("kind", LOSSES | SCORES)
def test_finds_the_twelve_checks(kind):
    text, name, library = (LOSSES | SCORES)[kind]
    series = choose(parse_log(text.encode()))
    assert series.values.tolist() == pytest.approx(VAL if kind in LOSSES else SCORE)
    assert (series.name, series.library, maximizes(series)) == (name, library, kind in SCORES)


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252", "utf-8-sig"])
def test_saved_on_windows(encoding):
    text = printed("Époque – Epoch {e} val_loss: {v}").replace("\n", "\r\n")
    assert choose(parse_log(text.encode(encoding))).values.tolist() == VAL


@pytest.mark.parametrize(
    "fit",
    [
        printed("Epoch {e}/12\n9/9 - loss: {t} - val_loss: {v}"),
        printed("[{z}]\teval-rmse:{v}"),
        printed("step {e}00 val loss {v}"),
        printed("val loss {v}", "Fold {fold}\n"),
    ],
)
def test_several_fits_are_several_runs(fit):
    log = parse_log("".join(fit.replace("{fold}", str(n)) for n in range(3)).encode())
    assert [curve.values.tolist() for curve in runs_of(log, choose(log)).curves] == [VAL] * 3


def test_a_run_resumed_from_a_checkpoint_is_one():
    lines = printed("Epoch {e} val_loss {v}").splitlines(keepends=True)
    text = "".join([*lines[:5], "Epoch 6 val_loss 9.0\n", "Epoch 7 val_loss 9.0\n", *lines[5:]])
    assert choose(parse_log(text.encode())).values.tolist() == VAL


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (printed("Epoch {e} loss: {t} acc: {s}"), "no validation curve"),
        (
            printed("Epoch {e}\nTest: [0/2] Loss 0.7\nTest: [1/2] Loss {v}"),
            "printed for each batch",
        ),
        (str(np.linspace(1, 0, 2000)), "abbreviated"),
        (str(pd.DataFrame({"val_loss": np.linspace(1, 0, 200)})), "abbreviated"),
        (
            "milestones = [30, 60, 90]\n" + "Starting, with some words\n" * 20,
            "no series of numbers",
        ),
        (
            printed(
                "Epoch {e} Step [5/9] Loss: {t}",
                after="Epoch 12 Training Loss: 0.2\nValidation Loss: 0.3\n",
            ),
            "single check",
        ),
    ],
    ids=lambda value: value[:25],
)
def test_what_is_unsure_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        choose(parse_log(text.encode()))


def test_a_typeset_minus_sign():
    printed = "epoch 1 val_loss: −1.5\nepoch 2 val_loss: −2.0\n"
    assert parse_log(printed.encode())[0].values.tolist() == [-1.5, -2]
