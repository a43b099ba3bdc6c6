import ast
import io
import json
import runpy
import sys
from argparse import Namespace
from dataclasses import replace

import lightgbm
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss

from core.search.export import standalone
from core.search.export.script import search_script
from core.search.export.trials import trials_csv
from core.search.libraries import LIBRARIES
from core.search.recorder.dataset import TableOptions, load_dataset
from core.search.recorder.plan import Search
from core.search.recorder.run import record
from core.search.recording import read_recording
from core.search.replay import Replay, Stopping
from core.search.replay.strategies import RECOMMENDED
from tests.support.recordings import LADDER, THREE, replay_by_hand
from tests.support.tables import small_table


@pytest.mark.parametrize(
    ("label", "metric"), [("bought", None), ("bought", "auc"), ("colour", None), ("size", None)]
)
@pytest.mark.parametrize("library", LIBRARIES)
def test_the_script_finds_the_replays_winner_and_saves_it(
    library, label, metric, table_file, tmp_path, monkeypatch, capsys
):
    dataset = load_dataset(table_file, TableOptions(label), 0)
    recording = record(dataset, Search(library, 4, 40, metric=metric), tmp_path / "out", jobs=1)
    expected = Replay(recording).run(RECOMMENDED, budget=1e9).winners
    (tmp_path / "search.py").write_text(search_script(recording.about, RECOMMENDED))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["search.py", str(table_file), label, "4", "--seconds", "1e9"])
    runpy.run_path("search.py", run_name="__main__")

    *_, best, saved, score = capsys.readouterr().out.splitlines()
    parameters, rounds = best.removeprefix("Best parameters: ").split(", at round ")
    rate = RECOMMENDED.stages[expected.stage[0]].learning_rate
    assert ast.literal_eval(parameters) == pytest.approx(
        recording.parameters[expected.trial[0]] | {"learning_rate": rate}
    )
    assert int(rounds) == expected.round[0]
    assert float(score.rpartition(":")[2]) == pytest.approx(
        expected.test[recording.about.metric][0], rel=0.25
    )
    model = tmp_path / saved.rpartition(" ")[2]
    coding = json.loads(model.with_name(f"{model.name}.columns.json").read_text())
    assert model.stat().st_size > 500 and coding["classes"] == dataset.classes


def test_the_script_refits_its_winner_with_the_validation_rows(
    dataset, table_file, recording_file, tmp_path, monkeypatch, capsys
):
    about = read_recording(recording_file).about
    (tmp_path / "search.py").write_text(search_script(about, Stopping(10)))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["search.py", str(table_file), "bought", "3"])
    runpy.run_path("search.py", run_name="__main__")
    *_, best, _, score = capsys.readouterr().out.splitlines()
    parameters, rounds = best.removeprefix("Best parameters: ").split(", at round ")

    # 540 rows train and 180 validate, so the refit has a third more rows, and of rounds.
    both = dataset.train, dataset.validation
    rows = lightgbm.Dataset(
        np.vstack([part.features for part in both]),
        np.concatenate([part.labels for part in both]),
        categorical_feature=dataset.categorical,
    )
    fixed = about.metadata["fixed"] | {"seed": 0, "num_threads": 1}
    refitted = lightgbm.train(
        fixed | ast.literal_eval(parameters), rows, round(int(rounds) * 4 / 3)
    )
    expected = refitted.predict(dataset.test.features)
    saved = lightgbm.Booster(model_file=tmp_path / "model.txt")
    assert int(rounds) > 3 and saved.predict(dataset.test.features) == pytest.approx(expected)
    assert float(score.rpartition(":")[2]) == pytest.approx(log_loss(dataset.test.labels, expected))


SAVED = {
    "semicolons and decimal commas": lambda t, path: t.to_csv(
        path, sep=";", decimal=",", index=False
    ),
    "a saved index": lambda t, path: t.to_csv(path),
    "an index in Parquet": lambda t, path: t.set_axis(np.arange(900) ** 2).to_parquet(path),
    "gzip": lambda t, path: t.to_csv(path, compression="gzip", na_rep="NA"),
    "UTF-16, in capitals": lambda t, path: t.rename(columns=str.upper).to_csv(
        path, sep="\t", encoding="utf-16"
    ),
    "a title and empty rows": lambda t, path: path.write_text(
        "Shop\n\n" + t.to_csv(index=False).replace("\n", "\r\n\r\n")
    ),
}


@pytest.mark.parametrize("how", SAVED)
def test_the_script_treats_a_table_as_record_does(how, dataset, tmp_path):
    SAVED[how](small_table(), tmp_path / "table")
    options = {"positive": None, "split_by": None, "drop": [], "category": [], "seed": 0}
    sets, _ = standalone.prepare(Namespace(table=tmp_path / "table", label="bought", **options))
    for (features, labels), rows in zip(
        sets, [dataset.train, dataset.validation, dataset.test], strict=True
    ):
        np.testing.assert_array_equal(features.to_numpy(), rows.features)
        np.testing.assert_array_equal(labels, rows.labels)


def test_a_recordings_text_stays_a_string_in_the_script(recording_file):
    about, name = read_recording(recording_file).about, "x'\"\nimport os # " * 20
    about = replace(
        about, space={name: (name,)}, metadata=about.metadata | {"table": {"dropped": [name]}}
    )
    script = {}
    exec(search_script(about, Stopping(7)), script)
    assert (script["SPACE"], script["DROP"], script["STAGES"]) == (
        {name: [name]},
        [name],
        [(None, 7, 1)],
    )
    assert "os" not in script and "xgboost_trainer" not in script


def test_trials_csv_follows_the_budget_and_holds_no_formula(tmp_path):
    recording = replay_by_hand(tmp_path, THREE, LADDER).recording
    parameters = [drawn | {"=name": "@SUM(A1)"} for drawn in recording.parameters]
    replay = Replay(replace(recording, parameters=parameters, failures={4: "=cmd()"}))

    def table(*limits):
        return pd.read_csv(io.StringIO(trials_csv(replay, {"stop": Stopping(2)}, *limits)))

    whole, limited = table(), table(2, 9)
    assert (whole.trial.tolist(), whole.stop_kept[:3].tolist()) == ([1, 2, 3, 4], [2, 2, 6])
    assert (whole["parameter_=name"][0], whole.error[3]) == ("'@SUM(A1)", "'=cmd()")
    assert (limited.stop_ended.tolist(), limited.stop_seconds.tolist()) == ([4, 1], [6, 2.5])
    assert limited.stop_test_log_loss.tolist() == pytest.approx([0.8, 0.9])
