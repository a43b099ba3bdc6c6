import io
import runpy
import sys
from dataclasses import replace

import optuna
import pandas as pd
import pytest

from core.search.export import optuna_script, trials_csv
from core.search.pruning import Halving
from core.search.recording import read_recording
from core.search.replay import TUNED, Replay, Strategy, strategies
from core.search.spaces import SPACES


@pytest.mark.parametrize("strategy", [TUNED, Strategy(5), Strategy(8, Halving(3, 3))], ids=repr)
@pytest.mark.parametrize("library", SPACES)
def test_the_script_runs_on_a_users_table(
    library, strategy, table_file, tmp_path, monkeypatch, capsys
):
    script = tmp_path / "search.py"
    script.write_text(optuna_script(library, strategy, rounds=40))
    monkeypatch.setattr(sys, "argv", [str(script), str(table_file), "bought", "8"])
    study = runpy.run_path(str(script), run_name="__main__")["study"]
    assert float(capsys.readouterr().out.rpartition(":")[2]) < 0.58  # guessing scores 0.6
    states = {trial.state.name for trial in study.trials}
    assert states == ({"COMPLETE", "PRUNED"} if strategy.halving else {"COMPLETE"})


def test_the_script_decides_as_the_replay_does(dataset, recording_file):
    recording, strategy, script = read_recording(recording_file), Strategy(10, Halving(4, 2)), {}
    exec(optuna_script("lightgbm", strategy, recording.rounds), script)
    script["FIXED"] |= {"seed": 0, "num_threads": 1, "categorical_column": dataset.categorical}
    study = script["make_study"]()
    for parameters in recording.parameters:
        study.enqueue_trial(parameters)
    script["search"](
        study, recording.trials, *vars(dataset.train).values(), *vars(dataset.validation).values()
    )
    replayed = Replay(recording).run(strategy)
    assert [trial.last_step for trial in study.trials] == replayed.ended[0].tolist()
    pruned = [trial.state == optuna.trial.TrialState.PRUNED for trial in study.trials]
    assert pruned == (replayed.kept[0] == 0).tolist()
    assert study.best_value == pytest.approx(replayed.validation_loss.min())


def test_trials_csv_holds_every_trial_and_no_formula(recording_file):
    recording = read_recording(recording_file)
    parameters = [own | {"=name": "@SUM(A1)"} for own in recording.parameters]
    replay = Replay(replace(recording, parameters=parameters, failures={13: "=cmd()"}))
    table = pd.read_csv(io.StringIO(trials_csv(replay, strategies(7))))
    assert table.trial.tolist() == list(range(1, 14))
    assert table.early_stopping_kept[:12].tolist() == replay.run(Strategy(7)).kept[0].tolist()
    assert (table["parameter_=name"][0], table.error[12]) == ("'@SUM(A1)", "'=cmd()")
