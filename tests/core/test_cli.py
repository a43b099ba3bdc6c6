import io
import json
import re
import sys

import numpy as np
import pandas as pd
import pytest

from core import early_stop
from core.cli import digits, main
from core.network.settings import Settings
from core.search.recording import read_recording, shipped_recordings
from tests.support.recordings import LADDER, THREE, alike, write_by_hand
from tests.support.reference import reference_loop
from tests.support.runs import scripted_run
from tests.support.tables import small_table


@pytest.fixture
def facts(capsys):
    """Runs a command both ways, and returns its JSON."""

    def both_ways(*arguments):
        arguments = list(map(str, arguments))
        assert main(arguments) == 0
        assert capsys.readouterr().out.strip()
        assert main([*arguments, "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return both_ways


def test_digits_gives_the_published_line(facts):
    found = facts("digits", "--recipe", "sklearn", "--seeds", 10)
    summary = found["summary"]
    assert (summary["best_epochs"], summary["last_below_best"]) == ([13, 23], 10)
    assert (round(summary["accuracy_best"], 3), round(summary["accuracy_last"], 3)) == (
        0.872,
        0.764,
    )
    losses, best, last = reference_loop(0)
    kept = early_stop(losses, 5)
    assert found["runs"][0] == {
        "seed": 0,
        "best_epoch": kept.best,
        "kept_epoch": kept.kept,
        "stop_epoch": kept.stopped,
        "test_accuracy_best": pytest.approx(best, abs=0.004),
        "test_accuracy_kept": pytest.approx(best, abs=0.004),
        "test_accuracy_last": pytest.approx(last, abs=0.004),
    }


def test_compare(facts, tmp_path):
    path = write_by_hand(tmp_path / "hand.parquet", THREE, LADDER)
    found = facts("compare", path, "--patience", 2)
    stopped, against = (
        found["strategies"]["early_stopping"],
        found["against_tuned"]["early_stopping"],
    )
    keys = "seconds", "validation_loss", "test_log_loss", "test_recall", "patience"
    assert [stopped[key] for key in keys] == pytest.approx([25, 0.5, 0.6, 0.5, 2])
    assert (against["times_cheaper"]["value"], against["test_recall"]["verdict"]) == (
        0.64,
        "better",
    )
    assert (found["recommended"], found["article_claim_holds"], found["winner"]["trial"]) == (
        "scouted",
        False,
        3,
    )
    assert found["same_cpu"]["budget"] == 33 / 4
    assert found["same_cpu"]["strategies"]["scouted"]["validation_loss"] == pytest.approx(0.4)
    assert facts("compare", path, "--budget", 100)["winner"]["trial"] == 2
    spent = [
        search["seconds"] for search in facts("compare", path, "--budget", 6)["strategies"].values()
    ]
    assert all(5 <= seconds <= 6 for seconds in spent)


def printed(capsys, *arguments):
    """Each line, with its columns a single space apart."""
    assert main(list(map(str, arguments))) == 0
    return [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]


def test_compares_report(tmp_path, capsys):
    # A round takes 1 s, or 1.25 s when watched. Tuning runs 12, and patience 2 ends after 4.
    trials = alike(8, validation=[0.9, 0.4] + [0.6] * 9 + [0.7], monitor=0.25)
    lines = printed(capsys, "compare", write_by_hand(tmp_path / "hand", trials), "--patience", 2)
    assert lines[2].startswith("With only 8 trials, much of this is luck.")
    assert lines[5:9] == [
        "given the same trials CPU trials validation log loss test log loss test recall at 5% "
        "false positives",
        "tuned tree count 96.0 s 8 0.7000 0.8000 30.0%",
        "patience 2 40.0 s 8 0.4000 0.5000 60.0%",
        "Patience 2 is 2.4× cheaper than tuning, and its model is better on test log loss and "
        "recall at 5% false positives.",
    ]
    assert lines[9].startswith("With only 8 trials, this cannot say which patience is enough.")
    assert lines[12:15] == [
        "tuned tree count 30.0 s 3 0.6000 0.7000 40.0%",
        "patience 2 30.0 s 6 0.4000 0.5000 60.0%",
        "Given 30 s each, stopping clearly has the best test log loss, 0.5000.",
    ]
    assert lines[16] == "Given 30 s, use stopping." and "with patience 2." in lines[17]
    assert not re.search("prun|article", " ".join(lines))
    options = "--patience", 2, "--trees", 10, "--pruning", "usual"
    capped = printed(capsys, "compare", tmp_path / "hand", *options)
    assert capped[6].startswith("tuned tree count, up to 10 80.0") and "10 trees," in capped[8]
    assert capped[14] == "patience 2 with pruning 30.0 s 6 0.4000 0.5000 60.0%"


@pytest.mark.parametrize(
    ("option", "value"), [("weight_decay", 0.01), ("dropout", 0.5), ("validation_size", 20)]
)
def test_digits_passes_on_each_cure(facts, monkeypatch, option, value):
    asked = []
    monkeypatch.setattr(
        digits, "study", lambda settings, _: asked.append(settings) or [scripted_run()]
    )
    facts("digits", f"--{option.replace('_', '-')}", value)
    assert set(asked) == {Settings(**{option: value})}


def test_digits_report(capsys):
    lines = printed(capsys, "digits", "--seed", 602)
    assert lines[0] == "seed best kept stopped test at best test kept test at end"
    assert lines[1].startswith("602 27 19 24 90.5% 88.5% ") and len(lines) == 3
    assert printed(capsys, "digits", "--recipe", "sklearn", "--seeds", 10)[-2] == (
        "Best epoch 13 to 23. Mean test accuracy 87.2% there and 76.4% at the end, "
        "lower in 10 of 10."
    )


def test_a_regression_reports_its_own_scores_and_ends_with_a_decision(
    facts, table_file, tmp_path, capsys
):
    space = tmp_path / "space.json"
    space.write_text('{"num_leaves": {"low": 2, "high": 5}, "min_child_samples": 9}')
    options = ["--label", "size", "--trials", 3, "--max-rounds", 30, "--jobs", 1, "--space", space]
    found = facts("record", table_file, *options, "--out", tmp_path / "out.parquet")
    assert {"test_rmse", "test_mae"} < set(
        found["strategies"]["tuned"]
    ) and "test_recall" not in str(found)
    for drawn in read_recording(tmp_path / "out.parquet").parameters:
        assert 2 <= drawn["num_leaves"] <= 5 and drawn["min_child_samples"] == 9
    assert main(["compare", str(tmp_path / "out.parquet"), "--script", str(tmp_path / "s.py")]) == 0
    assert (
        "To refit it" in capsys.readouterr().out
        and "'regression'" in (tmp_path / "s.py").read_text()
    )


def test_record_then_compare(facts, table_file, tmp_path):
    out = tmp_path / "new folder" / "mine.parquet"
    options = ["--label", "bought", "--out", out, "--trials", 3, "--max-rounds", 30, "--jobs", 1]
    assert (
        facts("record", table_file, *options, "--drop", "size", "--split-by", "month")["failed"]
        == 0
    )
    assert read_recording(out).about.metadata["table"]["dropped"] == ["size"]
    found = facts("compare", out, "--patience", 2)["strategies"]
    assert list(found) == ["tuned", "early_stopping", "pruned", "scouted"]
    assert found["early_stopping"]["patience"] == 2
    assert all(
        search["seconds"] > 0
        and 0 < search["test_log_loss"] < 1
        and 0 <= search["test_recall"] <= 1
        for search in found.values()
    )


def test_fit_then_predict(facts, tmp_path, capsys):
    table, model, out = tmp_path / "shop.csv", tmp_path / "new" / "model", tmp_path / "out.csv"
    shop = small_table().replace({"yes": "=Yes()", "no": "No"})
    shop.to_csv(table, index=False)
    options = ["--label", "bought", "--out", model, "--trials", 2, "--jobs", 1, "--json"]
    found = json.loads("".join(printed(capsys, "fit", table, *options)))
    assert 0.3 < found["test_loss"] < 0.6 and 0.3 < found["untuned_test_loss"] < 0.6
    assert found["split_rows"] == pytest.approx([540, 180, 180], abs=1) and found["rounds"] > 5
    assert found["parameters"]["learning_rate"] > 0 and 0 < found["seconds"] < 60

    shop.assign(colour=shop.colour.mask(shop.index < 3, "pink")).to_csv(table, index=False)
    out.write_text("prediction\n1.5\n")  # earlier predictions are replaced
    assert facts("predict", model, table, "--out", out)["new_categories"] == {"colour": 3}
    written = pd.read_csv(out)
    assert list(written) == ["prediction", "probability_=Yes()", "probability_No"]
    assert (written.prediction == np.where(written.probability_No > 0.5, "No", "'=Yes()")).all()
    assert ((written.prediction == "No") == (shop.bought == "No")).mean() > 0.75


@pytest.mark.parametrize(("code_page", "times"), [("cp437", "x"), ("cp1252", "×")])
def test_output_survives_a_windows_code_page(
    code_page, times, recording_file, tmp_path, monkeypatch
):
    for stream in "stdout", "stderr":
        monkeypatch.setattr(
            sys, stream, io.TextIOWrapper(io.BytesIO(), code_page, write_through=True)
        )
    small_table().rename(columns={"colour": "颜色"}).to_csv(tmp_path / "t.csv", index=False)
    options = f"--label bought --out {tmp_path}/m --trials 1 --max-rounds 5".split()
    assert main(["fit", str(tmp_path / "t.csv"), *options]) == 0
    assert main(["compare", str(shipped_recordings()["bank-marketing-lightgbm"])]) == 0
    printed = sys.stdout.buffer.getvalue().decode(code_page)
    assert "categories: '\\u989c\\u8272'" in printed and f"4.9{times}" in printed


def test_advise(facts, tmp_path):
    log = tmp_path / "log.csv"
    log.write_text("epoch,loss,val_loss\n0,5,3\n1,4,2\n2,3,2.5\n3,2,2.5\n4,1,1\n")
    found = facts("advise", log, "--patience", 2)
    assert [found[key] for key in ("metric", "checks", "kept", "stopped", "best")] == [
        "val_loss",
        5,
        2,
        4,
        5,
    ]
    assert facts("advise", log, "--patience", 2, "--metric", "loss")["stopped"] is None
    assert facts("advise", log, "--patience", 2, "--direction", "max")["best"] == 1
    assert facts("advise", log, "--patience", 2, "--keep", "last")["kept"] == 4
    assert facts("advise", log, "--warm-up", 2, "--patience", 1)["kept"] == 3
    assert [found["stated"][key] for key in ("planned", "patience", "best")] == [None] * 3
    unasked = facts("advise", log, log, "--library", "lightgbm")
    assert unasked["patience"] == unasked["recommended_patience"] == unasked["lines"]["patience"]
    assert (unasked["lines"]["library"], len(unasked["runs"]), unasked["checks_since_best"]) == (
        "LightGBM",
        2,
        0,
    )


def test_advise_with_no_log_gives_patiences_to_start_from(facts):
    found = facts("advise")
    libraries = [start["lines"]["library"] for start in found.values()]
    assert libraries == ["Transformers", "Keras", "LightGBM"]
    assert all(start["patience"] < start["lines"]["limit"] for start in found.values())


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("digits --patience 0", "--patience"),
        ("digits --noise 101", "noise"),
        ("digits --dropout 1", "dropout must be from 0 to 0.9"),
        ("digits --weight-decay nan", "weight decay must be from 0 to 1"),
        ("digits --validation-size 502", "validation size must be from 10 to 501"),
        ("digits --recipe other", "--recipe"),
        ("train", "invalid choice"),
        ("advice", "maybe you meant 'advise'"),
        ("digits --recipe sklern", "maybe you meant 'sklearn'"),
        ("compare missing.parquet", "No such file"),
        ("compare {table}", "The record command makes"),
        ("advise {table}", "See --metric."),
        ("advise {folder}", "holds no log"),
        ("advise {folder}/missing.csv", "Cannot read"),
        ("advise {table} --metric size --library jax", "See --library."),
        ("record {table} --label month --out {folder}/a.parquet", "See --task."),
        ("record {table} --label size --metric auc --out {folder}/a.parquet", "See --metric."),
        ("record {table} --label size --space {table} --out {folder}/a.parquet", "must be JSON"),
        ("record {table} --label nope --out {folder}/a.parquet", "no column 'nope'"),
        ("record {table} --label bought --out {table}/a.parquet", "Not a directory"),
        ("fit {table} --label bought --out {table}", "exists and is left as it is"),
        ("fit {table} --label bought --out {table}/model.zip", "model.zip': Not a directory"),
        ("fit {table} --label bought --out {folder}/m --seconds 0", "See --seconds."),
        ("fit {table} --label bought --out {folder}/m --seconds nan", "See --seconds."),
        ("fit {table} --label bought --out {folder}/m --sample 100", "too small to judge by"),
        ("fit {table} --label month --out {folder}/m", "See --task."),
        ("predict {table} {table} --out {folder}/p.csv", "is not a model file"),
        ("predict {folder}/none.zip {table} --out {folder}/p.csv", "No such file"),
        ("predict {folder}/none.zip {table} --out {table}", "exists and is left as it is"),
        ("record {table} --label bought --out {folder}/a.parquet --trials 99999", "The limit is"),
    ],
)
def test_bad_input_exits_2_with_one_line(line, cause, table_file, tmp_path, capsys):
    assert main(line.format(table=table_file, folder=tmp_path).split()) == 2
    printed = capsys.readouterr()
    assert printed.out == "" and printed.err.count("\n") == 1 and cause in printed.err
