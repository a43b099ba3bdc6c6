import json
import subprocess
import sys

import pytest

from core.cli import main
from core.network.run import run
from core.network.settings import Rule, Settings
from core.search.recording import read_recording
from tests.support.server import ROOT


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


def test_digits(facts):
    one = facts("digits", "--seed", 3, "--patience", 10)
    result = run(Settings(3)).result(Rule(10))
    assert one["seconds"] > 0
    assert one["runs"] == [
        {
            "seed": 3,
            "best_epoch": result.outcome.best,
            "kept_epoch": result.kept,
            "stop_epoch": result.outcome.stopped,
            "test_accuracy_best": result.accuracy_best,
            "test_accuracy_kept": result.accuracy_kept,
            "test_accuracy_last": result.accuracy_last,
        }
    ]
    assert facts("digits", "--seed", 2, "--seeds", 3, "--patience", 10)["runs"][1] == one["runs"][0]


def test_record_then_compare(facts, table_file, tmp_path):
    out = tmp_path / "new folder" / "mine.parquet"
    options = ["--label", "bought", "--out", out, "--trials", 3, "--max-rounds", 30, "--jobs", 1]
    assert (
        facts("record", table_file, *options, "--drop", "size", "--split-by", "month")["failed"]
        == 0
    )
    assert read_recording(out).about.metadata["table"]["dropped"] == ["size"]
    found = facts("compare", out, "--patience", 2)["strategies"]
    assert list(found) == ["tuned", "early_stopping", "pruned"]
    assert found["early_stopping"]["patience"] == 2
    assert all(
        own["seconds"] > 0 and 0 < own["test_log_loss"] < 1 and 0 <= own["test_recall"] <= 1
        for own in found.values()
    )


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


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("digits --patience 0", "--patience"),
        ("digits --noise 101", "noise"),
        ("digits --recipe other", "--recipe"),
        ("train", "invalid choice"),
        ("compare missing.parquet", "No such file"),
        ("compare {table}", "no Parquet file"),
        ("advise {table}", "--patience"),
        ("advise {folder} --patience 3", "Cannot read"),
        ("record {table} --label nope --out {folder}/a.parquet", "no column 'nope'"),
        ("record {table} --label bought --out {table}/a.parquet", "Not a directory"),
        ("record {table} --label bought --out {folder}/a.parquet --trials 99999", "The limit is"),
    ],
)
def test_bad_input_exits_2_with_one_line(line, cause, table_file, tmp_path, capsys):
    assert main(line.format(table=table_file, folder=tmp_path).split()) == 2
    printed = capsys.readouterr()
    assert printed.out == "" and printed.err.count("\n") == 1 and cause in printed.err


def test_core_never_imports_the_interface():
    check = """
import importlib, pkgutil, sys, core
for module in pkgutil.walk_packages(core.__path__, "core."):
    importlib.import_module(module.name)
print(sorted({"streamlit", "altair", "pages"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", check], cwd=ROOT, text=True) == "[]\n"
