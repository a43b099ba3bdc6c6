import json
import os
import signal
import subprocess
import sys
import threading
import time
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from core.errors import InputError
from core.search import recorder
from core.search.dataset import TableOptions, load_dataset
from core.search.learners import learner_class
from core.search.recorder import record
from core.search.recording import METADATA_KEY, parse_recording, read_recording, shipped_recordings
from core.search.spaces import SPACES, Range, draw_trial
from core.search.trial import Search
from tests.support.server import ROOT

SMALL = Search(trials=4, max_rounds=20)


def quietly(dataset, out, search=SMALL, **options):
    return record(dataset, search, out, **{"jobs": 1, "quiet": True} | options)


def wait_for_parts(out, count):
    folder, deadline = out.with_name(out.name + ".parts"), time.monotonic() + 120
    while len(parts := list(folder.glob("*.parquet"))) < count:
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return parts


@pytest.mark.parametrize("library", SPACES)
def test_draws_cover_the_space_and_stay_inside_it(library):
    draws = [draw_trial(library, 0, number, 4000) for number in range(500)]
    assert 10 <= min(rounds for _, rounds in draws) < 100 < 3900 < max(r for _, r in draws) <= 4000
    for name, source in SPACES[library].drawn.items():
        values = [parameters[name] for parameters, _ in draws]
        if isinstance(source, Range):
            assert source.low <= min(values) < np.median(values) < max(values) <= source.high
        else:
            assert set(values) == set(source)


def test_a_killed_run_resumes_without_repeating_a_trial(
    table_file, dataset, recording_file, tmp_path, monkeypatch
):
    out = tmp_path / "killed.parquet"
    options = f"--label bought --out {out} --trials 12 --max-rounds 120 --jobs 1".split()
    process = subprocess.Popen(
        [sys.executable, "-m", "core", "record", table_file, *options], cwd=ROOT
    )
    wait_for_parts(out, 2)
    process.kill()
    process.wait()
    finished = {int(part.stem) for part in wait_for_parts(out, 2)}
    assert not out.exists()

    with pytest.raises(InputError, match=r"other settings were used \(seed\)"):
        quietly(dataset, out, Search(trials=12, max_rounds=120, seed=1))
    trained, run_trial = [], recorder.run_trial
    monkeypatch.setattr(recorder, "run_trial", lambda *a: trained.append(a[3]) or run_trial(*a))
    resumed = quietly(dataset, out, Search(trials=12, max_rounds=120))
    assert trained == sorted(set(range(12)) - finished)
    np.testing.assert_array_equal(
        resumed.validation_loss, read_recording(recording_file).validation_loss
    )
    assert [path.name for path in tmp_path.iterdir()] == ["killed.parquet"]


@pytest.mark.parametrize("library", SPACES)
def test_only_the_recording_is_written(library, dataset, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    quietly(dataset, tmp_path / "out.parquet", replace(SMALL, library=library))
    assert [path.name for path in tmp_path.iterdir()] == ["out.parquet"]


def test_nothing_is_overwritten(table_file, dataset, tmp_path):
    out = tmp_path / "done.parquet"
    quietly(dataset, out)
    before = out.read_bytes()
    assert quietly(dataset, out).trials == 4
    other_data = load_dataset(table_file, TableOptions("bought", drop=("size",)), 0)
    with pytest.raises(InputError, match=r"\(data\)"):
        quietly(other_data, out)
    with pytest.raises(InputError, match=r"\(max_rounds\)"):
        quietly(dataset, out, replace(SMALL, max_rounds=21))
    with pytest.raises(InputError, match="not a recording"):
        quietly(dataset, table_file)
    assert out.read_bytes() == before


def test_a_failed_trial_is_kept_as_failed(dataset, tmp_path, monkeypatch):
    learner = learner_class("lightgbm")
    train, doomed = learner.train, draw_trial("lightgbm", 0, 2, 20)[0]

    def sometimes(self, parameters, rounds):
        return train(
            self, parameters | {"num_leaves": 1} if parameters == doomed else parameters, rounds
        )

    monkeypatch.setattr(learner, "train", sometimes)
    recording = quietly(dataset, tmp_path / "out.parquet")
    assert recording.numbers.tolist() == [1, 2, 4]
    assert "num_leaves" in recording.failures[3]


def test_parallel_workers_give_the_same_curves(dataset, recording_file, tmp_path):
    parallel = quietly(dataset, tmp_path / "out.parquet", Search(trials=12, max_rounds=120), jobs=2)
    np.testing.assert_array_equal(
        parallel.validation_loss, read_recording(recording_file).validation_loss
    )


def test_a_dask_cluster_survives_a_killed_worker(dataset, tmp_path):
    from distributed import LocalCluster

    out, search, killed = tmp_path / "dask.parquet", Search(trials=24, max_rounds=300), []
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as cluster:

        def kill_one():
            finished = len(wait_for_parts(out, 3))
            os.kill(cluster.workers[0].pid, getattr(signal, "SIGKILL", signal.SIGTERM))
            killed.append(finished)

        killer = threading.Thread(target=kill_one)
        killer.start()
        clustered = quietly(dataset, out, search, scheduler=cluster.scheduler_address)
        killer.join()
    assert killed[0] < search.trials and not clustered.failures
    local = quietly(dataset, tmp_path / "local.parquet", search)
    np.testing.assert_array_equal(clustered.validation_loss, local.validation_loss)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.delitem(sys.modules, "core.search.learners.xgboost_learner", raising=False)
    monkeypatch.setitem(sys.modules, "xgboost", None)
    with pytest.raises(InputError, match="pip install xgboost"):
        learner_class("xgboost")


def rewritten(path, change=lambda table: table, **metadata):
    table, sink = pq.read_table(path), pa.BufferOutputStream()
    about = json.loads(table.schema.metadata[METADATA_KEY]) | metadata
    pq.write_table(change(table.replace_schema_metadata({METADATA_KEY: json.dumps(about)})), sink)
    return sink.getvalue().to_pybytes()


def test_bad_recordings_get_one_clear_message(recording_file):
    good = recording_file.read_bytes()
    flipped = bytearray(good)
    flipped[len(good) // 4] ^= 0xFF
    for content, limits, cause in [
        (b"", {}, "empty"),
        (good[:-100], {}, "corrupt"),
        (bytes(flipped), {}, "corrupt"),
        (rewritten(recording_file, lambda t: t.replace_schema_metadata()), {}, "not a recording"),
        (rewritten(recording_file, lambda t: t.drop_columns("test_loss")), {}, "corrupt"),
        (rewritten(recording_file, max_rounds=7), {}, "corrupt"),
        (rewritten(recording_file, table=None), {}, "corrupt"),
        (rewritten(recording_file, format_version=2), {}, "newer"),
        (good, {"most_rounds": 1000}, "too large"),
        (good * 100, {"megabytes": 1}, "the limit is 1 MB"),
    ]:
        with pytest.raises(InputError, match=cause):
            parse_recording(content, **limits)


def test_shipped_recordings_are_whole():
    paths = shipped_recordings().values()
    assert paths and sum(path.stat().st_size for path in paths) < 25e6
    for recording in map(read_recording, paths):
        about = recording.about
        assert (recording.trials + len(recording.failures), recording.rounds, about.seed) == (
            100,
            4000,
            0,
        )
        assert "CC BY 4.0" in about.credit and len(about.metadata["table"]["sha256"]) == 64
        assert recording.processors and about.library in about.metadata["versions"]
        for number, parameters in zip(recording.numbers, recording.parameters, strict=True):
            assert parameters == pytest.approx(draw_trial(about.library, 0, number - 1, 4000)[0])
