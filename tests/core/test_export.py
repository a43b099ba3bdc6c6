import io
import os
import runpy
import shlex
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import core
from core.cli import main
from core.cli.arguments import build_parser
from core.search.export.command import fit_arguments, script_command
from core.search.export.script import search_script
from core.search.export.trials import trials_csv
from core.search.race import run_race
from core.search.recording import read_recording, shipped_recordings
from core.search.recording.reading import read_about
from core.search.replay import Replay, Stopping
from core.search.replay.strategies import RECOMMENDED
from tests.support.recordings import LADDER, THREE, replay_by_hand
from tests.support.server import ROOT
from tests.support.tables import small_table


@pytest.fixture
def run_script(tmp_path, monkeypatch):
    def run(script, *arguments):
        (tmp_path / "search.py").write_text(script, encoding="utf-8")
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(sys, "argv", ["search.py", *map(str, arguments)])
        monkeypatch.setattr(sys, "path", list(sys.path))
        return runpy.run_path("search.py", run_name="__main__")

    return run


@pytest.mark.parametrize("split", ["--split-by month", "--group-by month"])
def test_the_script_reads_the_table_as_it_was_recorded(split, run_script, tmp_path):
    table, out, script = tmp_path / "shop.csv", tmp_path / "out.parquet", tmp_path / "made.py"
    shop = small_table().assign(leak=lambda table: table.bought, shop=np.arange(900) % 3)
    shop.to_csv(table, index=False)
    (tmp_path / "space.json").write_text('{"num_leaves": 3}')
    options = (
        f"{split} --drop leak --category shop --positive no --sample 800 --seed 4 --metric auc"
    )
    options += f" --space {tmp_path}/space.json --trials 3 --max-rounds 20 --jobs 1 --out {out}"
    assert main(["record", str(table), "--label", "bought", *options.split()]) == 0
    assert main(["compare", str(out), "--script", str(script)]) == 0

    ran = run_script(script.read_text(), table, "bought", 2)
    summary = core.load(tmp_path / "model.zip").summary
    assert summary.table == read_recording(out).about.metadata["table"]
    assert (summary.metric, summary.table["positive"], sum(summary.split_rows)) == (
        "auc",
        "no",
        800,
    )
    assert ran["options"]["space"] == {"num_leaves": [3]} and summary.rounds <= 20

    run_script(script.read_text(), table, "bought", "--drop", "size", 1)
    assert core.load(tmp_path / "model-2.zip").summary.table["dropped"] == ["leak", "size"]


def test_another_table_keeps_its_own_duration(run_script, tmp_path, capsys):
    about = read_about(shipped_recordings()["bank-marketing-lightgbm"])
    table = small_table().rename(columns={"size": "duration", "bought": "y"})
    table.to_csv(tmp_path / "own.csv", index=False)
    script = search_script(about, RECOMMENDED)
    assert "'drop': ['duration']" in script and len(script.splitlines()) < 40
    model = run_script(script, "own.csv", "y", 1)["model"]
    assert model.summary.table["features"][0] == "duration"
    assert "not the recorded table" in capsys.readouterr().err
    assert "duration" not in search_script(about, RECOMMENDED, with_reading=False)


def test_bad_input_to_the_script_is_one_line(run_script, recording_file, table_file, capsys):
    with pytest.raises(SystemExit, match="2"):
        run_script(search_script(read_about(recording_file), RECOMMENDED), table_file, "sold")
    said = capsys.readouterr().err
    assert said.startswith("error: The table has no column 'sold'")
    assert said.endswith("See LABEL.\n")  # the script has no --label


def test_the_script_finds_a_checkout_or_says_what_it_needs(recording_file, table_file, tmp_path):
    script = tmp_path / "search.py"
    script.write_text(search_script(read_about(recording_file), Stopping(5)))
    command = [sys.executable, script, table_file, "bought", "2", "--out", tmp_path / "m.zip"]
    options = {"capture_output": True, "text": True, "env": os.environ | {"PYTHONPATH": ""}}
    assert subprocess.run(command, cwd=tmp_path, **options).stderr.startswith("This script needs")
    assert "It ran 3 trials" in subprocess.run(command, cwd=ROOT, **options).stdout


def test_a_recordings_text_stays_a_string_in_the_script(recording_file):
    about, name = read_about(recording_file), "x'\"\nimport os # {names}" * 20
    table = {"dropped": [name], "split": f"by {name}: last", "features": [name], "positive": name}
    about = replace(about, space={name: (name,)}, metadata={"table": table, "seed": name})
    script = {}
    settings = (
        search_script(about, Stopping(7)).partition("\nSEARCH")[2].partition("\nwith core.")[0]
    )
    exec("SEARCH" + settings, script)
    assert script["READING"] == {"positive": name, "split_by": name, "drop": [name]}
    assert (script["SEARCH"]["space"], script["SEARCH"]["patience"]) == ({name: [name]}, 7)
    assert "os" not in script and "seed" not in script["SEARCH"]


def test_trials_csv_follows_the_budget_and_holds_no_formula(tmp_path):
    recording = replay_by_hand(tmp_path, THREE, LADDER).recording
    parameters = [drawn | {"=name": "@SUM(A1)"} for drawn in recording.parameters]
    replay = Replay(replace(recording, parameters=parameters, failures={4: "=cmd()"}))

    def table(order, budget):
        race = run_race(replay, patience=2, budget=budget)
        found = pd.read_csv(io.StringIO(trials_csv(replay, race, np.array(order))))
        return found.rename(columns=lambda name: name.replace("early_stopping", "stop"))

    whole, limited = table([2, 0, 1], 99), table([0, 1], 9)[:2]
    assert (whole.trial.tolist(), whole.stop_kept[:3].tolist()) == ([3, 1, 2, 4], [6, 2, 2])
    assert (whole["parameter_=name"][0], whole.error[3]) == ("'@SUM(A1)", "'=cmd()")
    assert (limited.stop_ended.tolist(), limited.stop_seconds.tolist()) == ([4, 1], [6, 2.5])
    assert limited.stop_test_log_loss.tolist() == pytest.approx([0.8, 0.9])


def test_the_fit_command_reads_a_table_as_its_recording_did(recording_file):
    about, name = read_about(recording_file), "-a b'; $(x)"
    table = {"file": "my shop.csv", "label": name, "dropped": ["id", name], "split": "by day: last"}
    about = replace(about, metadata={"table": table})
    assert shlex.split(script_command(about)) == ["search.py", "my shop.csv", name]
    options, stopping = (
        build_parser().parse_args(shlex.split(fit_arguments(about, strategy)))
        for strategy in (RECOMMENDED, Stopping(7))
    )
    assert (options.patience, stopping.patience) == (None, 7)
    assert (str(options.table), options.label, options.drop, options.split_by) == (
        "my shop.csv",
        name,
        ["id", name],
        "day",
    )
