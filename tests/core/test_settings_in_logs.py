"""A curve is a name that recurs as training advances. Whatever is printed once is a setting."""

import json

import pandas as pd
import pytest

from core.errors import InputError
from core.logs import notes
from core.logs.choosing import choose, offered, runs_of
from core.logs.reading import parse_log
from tests.support.logs import SCORE, TRAIN, VAL


def printed(each_check):
    """`each_check` may use e (epoch from 1), t and v (losses), and s (a score)."""
    checks = enumerate(zip(TRAIN, VAL, SCORE, strict=True), start=1)
    return "".join(each_check.format(e=e, t=t, v=v, s=s) + "\n" for e, (t, v, s) in checks)


def curves(text):
    log = parse_log(text.encode())
    runs = runs_of(log, choose(log))
    assert not runs.left_out
    return [curve.values.tolist() for curve in runs.curves]


LOOPS = {
    "one line": printed("Epoch {e}/12 train loss: {t} val loss: {v}"),
    "a heading": printed("epoch: {e}\nloss: {t}\nINFO:trainer:Validation results:\n  loss: {v}"),
    "steps": printed("step {e}00 train loss {t}, val loss {v}"),
}
SETTINGS = {
    "a command": "fit data/ --valid-ratio 0.15 --epoch 12 --step 900\n",
    "arguments": "Namespace(epoch=50, eval_every=2, val_loss_weight=0.5, lr=0.01, seed=4)\n",
    "a dump": "epoch: 50\nmax_step: 900\nbatch: 32\ntest_split: 0.2\nloss_weight: 1.0\n",
    "sizes": "{'train': 5200, 'test': 1300}\nValidation : 20% (400)\n",
    "a list": "eval_steps: [0, 750]\nval_scales = [0.5, 1.0, 2.0]\n",
    "the curve's own name": "val loss: inf, test loss: inf\n",
}


@pytest.mark.parametrize("runs", [1, 3])
@pytest.mark.parametrize("settings", SETTINGS)
@pytest.mark.parametrize("loop", LOOPS)
def test_settings_change_nothing(loop, settings, runs):
    text = (SETTINGS[settings] + LOOPS[loop]) * runs
    assert curves(text) == [VAL] * runs
    assert {(series.name, len(series.values)) for series in offered(parse_log(text.encode()))} == {
        (series.name, 12) for series in offered(parse_log(LOOPS[loop].encode() * runs))
    }


@pytest.mark.parametrize("runs", [1, 3])
@pytest.mark.parametrize("settings", [name for name in SETTINGS if name != "the curve's own name"])
def test_settings_are_no_validation_curve(settings, runs):
    with pytest.raises(
        InputError, match=r"no validation curve\. Choose one of 'loss[^a-z]*(run|$)"
    ):
        curves((SETTINGS[settings] + printed("Epoch {e}/12, loss: {t}")) * runs)


@pytest.mark.parametrize(
    "text",
    [
        "val_split: 0.2\nEpoch 1/9 train loss: 0.9 val loss: 0.8\n",
        "Epoch 7/9 train loss: 0.9 val loss: 0.8\n",
        "val loss: 0.8\nval loss: 0.8\n",
        "val_split: 0.2\n" + printed("Epoch {e} loss: {t}") + "val loss: 0.8\n",
    ],
)
def test_one_check_is_no_curve(text):
    with pytest.raises(InputError, match="'val loss' has a single check"):
        curves(text)


def test_a_stuck_score_is_a_curve_and_a_repeated_setting_is_not():
    assert curves(printed("Epoch {e} val_ratio=0.2 test acc: 0.5")) == [[0.5] * 12]


def test_a_false_start_is_no_check():
    log = parse_log(("Epoch 1/12 train loss: 2.0 val loss: 0.1\n" + LOOPS["one line"]).encode())
    assert (choose(log).values.tolist(), choose(log).notes) == (VAL, (notes.EARLIER_EVALUATION,))


@pytest.mark.parametrize(
    "each_check",
    [
        "Epoch {e}: pérdida entrenamiento={t}, loss validación={v}",
        "Epoch {e}, global step {e}0: 'val_loss' reached {v} (best 0.1), saving to 'epoch=0.ckpt'",
        "Epoch {e}: 100%|##| 8/8 [00:03<00:00, 2.4it/s] val loss: {v}",
        "Epoch {e}\nTrain [1/1] Loss {t}\nTest: [1/2] Loss 7.0\nTest: [2/2] Loss 8.0\n * Loss {v}",
        "Epoch {e}\nValidating\n[1/2] loss 7.0\n[2/2] loss 8.0\nloss {v}",
        "Epoch {e}\nVal step 1/2 loss 7.0\nVal step 2/2 loss 8.0\nVal loss {v}",
        "Epoch {e} val loss: {v} box loss: 3.0",
        "Epoch {e} val cost: 3.1s, val MAE: {v}mm",
    ],
)
def test_finds_the_checks(each_check):
    assert curves(printed(each_check)) == [VAL]


def test_a_check_behind_the_next_epochs_bar():
    text = printed("Epoch {e} loss: {t}\nVal - Acc: {s}").replace(
        "Val - Acc: 0.4\n", "Epoch 5:   0%|    | 0/8 [00:00<?, ?it/s]Val - Acc: 0.4\n", 1
    )
    series = choose(parse_log(text.encode()))
    assert (series.values.tolist(), series.where(4)) == (SCORE, "epoch 4")


@pytest.mark.parametrize(
    "each_check",
    [
        "Epoch {e}\nValidating...\nNet1 loss: {t}, Net2 loss: {v}",
        "Epoch {e}\nNet1 val loss: {t}\nNet2 val loss: {v}",
        "Net 1 val loss: {t}, Net 2 val loss: {v}",
    ],
)
def test_names_that_differ_by_a_number_stay_apart(each_check):
    log = parse_log(printed(each_check).encode())
    with pytest.raises(InputError, match="equally likely"):
        choose(log)
    assert [choose(log, number).values.tolist() for number in "12"] == [TRAIN, VAL]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (printed("lr {t} reg 0.5 val accuracy: {s}"), "another learning rate"),
        (
            printed("iter {e}0 loss {t}\nval acc: 0.11\nval acc: 0.12\nval acc: {s}"),
            "printed for each batch",
        ),
        (
            "Epoch 1: 'val_loss' reached 0.9, saving\nEpoch 2: 'val_loss' reached 0.7, saving\n"
            "Epoch 3: 'val_loss' was not in top 1\nEpoch 4: 'val_loss' reached 0.6, saving\n",
            "only when a better model is saved",
        ),
        ("small: test loss 0.8\nwide: test loss 0.7\n", "only twice"),
        (printed("max validation AUC: {s}\nloss = {t}"), "no validation curve"),
    ],
    ids=["trials", "batches", "bests", "two models", "each run's best"],
)
def test_what_recurs_without_training_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        curves(text)


def test_a_table_of_results_does_not_rival_the_validation_curve():
    outputs = [LOOPS["one line"], pd.DataFrame({"acc": SCORE}).to_string()]
    cells = [{"outputs": [{"text": text}]} for text in outputs]
    assert choose(parse_log(json.dumps({"cells": cells}).encode())).values.tolist() == VAL
