import errno
import itertools
import os
import signal
import subprocess
import sys
import threading
import time
from dataclasses import replace

import numpy as np
import psutil
import pyarrow.parquet as pq
import pytest

from core.errors import InputError
from core.search.learners import learner_class
from core.search.libraries import LIBRARIES
from core.search.recorder import cluster, run, trial
from core.search.recorder.parts import locked_parts
from core.search.recorder.plan import Search, plan_search
from core.search.recorder.run import record
from core.search.recording import read_recording, shipped_recordings
from core.search.recording.format import write_recording
from core.search.recording.stored import read_stored
from core.search.spaces import Range, default_space, draw_trial
from core.search.table.dataset import TableOptions, load_dataset
from tests.support.server import ROOT

SMALL = Search(trials=4, max_rounds=20)
CLUSTER = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}


def quietly(dataset, out, search=SMALL, **options):
    return record(dataset, search, out, **{"jobs": 1} | options)


def wait_for_parts(out, count):
    folder, deadline = out.with_name(out.name + ".parts"), time.monotonic() + 120
    while len(parts := list(folder.glob("*.parquet"))) < count:
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return parts


@pytest.mark.parametrize("library", LIBRARIES)
def test_draws_cover_the_space_and_stay_inside_it(library):
    space = default_space(library, "binary")
    draws = [draw_trial(space, 0, number, 4000) for number in range(500)]
    assert 10 <= min(rounds for _, rounds in draws) < 100 < 3900 < max(r for _, r in draws) <= 4000
    for name, source in space.items():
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
    trained, run_trial = [], run.run_trial
    monkeypatch.setattr(run, "run_trial", lambda *a: trained.append(a[2]) or run_trial(*a))
    resumed = quietly(dataset, out, Search(trials=12, max_rounds=120))
    assert trained == sorted(set(range(12)) - finished)
    np.testing.assert_array_equal(
        resumed.drawn.validation_loss, read_recording(recording_file).drawn.validation_loss
    )
    assert [path.name for path in tmp_path.iterdir()] == ["killed.parquet"]


@pytest.mark.parametrize("library", LIBRARIES)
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
    log_rounds, doomed = (
        trial.log_rounds,
        draw_trial(default_space("lightgbm", "binary"), 0, 2, 20)[0],
    )

    def sometimes(learner, parameters, log):
        spoiled = {"num_leaves": 1} if parameters == doomed else {}
        return log_rounds(learner, parameters | spoiled, log)

    monkeypatch.setattr(trial, "log_rounds", sometimes)
    recording = quietly(dataset, tmp_path / "out.parquet")
    assert recording.numbers.tolist() == [1, 2, 4]
    assert "num_leaves" in recording.failures[3]


def test_parallel_workers_give_the_same_curves(dataset, recording_file, tmp_path):
    parallel = quietly(dataset, tmp_path / "out.parquet", Search(trials=12, max_rounds=120), jobs=2)
    np.testing.assert_array_equal(
        parallel.drawn.validation_loss, read_recording(recording_file).drawn.validation_loss
    )


def test_a_dask_cluster_survives_a_killed_worker(dataset, tmp_path):
    from distributed import LocalCluster

    out, search, killed = tmp_path / "dask.parquet", Search(trials=24, max_rounds=300), []
    with LocalCluster(n_workers=2, **CLUSTER) as machines:

        def kill_one():
            finished = len(wait_for_parts(out, 3))
            os.kill(machines.workers[0].pid, getattr(signal, "SIGKILL", signal.SIGTERM))
            killed.append(finished)

        killer = threading.Thread(target=kill_one)
        killer.start()
        clustered = quietly(dataset, out, search, scheduler=machines.scheduler_address)
        killer.join()
    assert killed[0] < search.trials and not clustered.failures
    local = quietly(dataset, tmp_path / "local.parquet", search)
    np.testing.assert_array_equal(clustered.drawn.validation_loss, local.drawn.validation_loss)


@pytest.mark.parametrize(
    ("library", "caveat"),
    [("xgboost", "installed. To install"), ("catboost", "CatBoost needs Python 3.14")],
)
def test_a_missing_extra_is_named(monkeypatch, library, caveat):
    monkeypatch.delitem(sys.modules, f"core.search.learners.{library}_learner", raising=False)
    monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(InputError, match=caveat) as refusal:
        learner_class(library)
    assert sys.executable in str(refusal.value)
    assert str(refusal.value).endswith(f" -m pip install {library}")


def test_a_library_without_openmp_says_what_to_install(monkeypatch, tmp_path):
    # XGBoost raises an error of its own, which is a ValueError.
    (tmp_path / "xgboost.py").write_text(
        "raise ValueError('libxgboost could not be loaded.\\nMore')"
    )
    monkeypatch.syspath_prepend(tmp_path)
    for module in "xgboost", "core.search.learners.xgboost_learner":
        monkeypatch.delitem(sys.modules, module, raising=False)
    with pytest.raises(
        InputError, match=r"cannot load \(libxgboost could not be loaded.\).*libomp"
    ):
        learner_class("xgboost")


def test_only_the_rates_that_scouting_uses_are_trained(recording_file):
    assert list(read_recording(recording_file).ladder) == [0.2, 0.1, 0.03]
    assert 0.4 in read_recording(shipped_recordings()["concrete-lightgbm"]).ladder


def test_parts_with_the_rate_that_is_no_longer_trained_are_resumed(dataset, tmp_path):
    out, plan, seen = tmp_path / "out.parquet", plan_search(dataset, SMALL), []
    earlier = replace(plan, ladder={0.4: 10} | plan.ladder)
    with locked_parts(out, earlier) as parts:
        parts.keep(trial.run_trial(dataset, earlier, 0))
    assert quietly(dataset, out, on_progress=lambda now: seen.append(now.done)).trials == 4
    assert seen[0] == 1 and pq.read_table(out).num_rows == 4 * 4 + 1


def test_a_full_disk_names_the_file_and_leaves_no_draft(dataset, tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match=r"Cannot write '.*out.parquet.parts.0.parquet': No space"):
        quietly(dataset, tmp_path / "out.parquet")
    assert list(tmp_path.rglob("*.draft")) == []


def test_killing_the_command_ends_its_workers(table_file, tmp_path):
    out = tmp_path / "killed.parquet"
    options = f"--label bought --out {out} --trials 500 --max-rounds 300 --jobs 2".split()
    process = subprocess.Popen(
        [sys.executable, "-m", "core", "record", table_file, *options], cwd=ROOT
    )
    wait_for_parts(out, 2)
    workers = psutil.Process(process.pid).children(recursive=True)
    process.kill()
    process.wait()
    _, alive = psutil.wait_procs(workers, timeout=20)
    assert len(workers) >= 2 and [worker for worker in alive if worker.status() != "zombie"] == []


def test_two_commands_cannot_share_an_out(dataset, tmp_path):
    out = tmp_path / "out.parquet"
    with (
        locked_parts(out, plan_search(dataset, SMALL)),
        pytest.raises(InputError, match="Another command"),
    ):
        quietly(dataset, out, replace(SMALL, seed=1))
    assert quietly(dataset, out).trials == 4


def test_another_searchs_part_is_caught_as_they_are_joined(dataset, tmp_path):
    out, other = tmp_path / "out.parquet", plan_search(dataset, replace(SMALL, seed=1))

    def plant(progress):
        if progress.done == progress.trials:
            with locked_parts(tmp_path / "other", other) as parts:
                parts.keep(trial.run_trial(dataset, other, 0))
            (tmp_path / "other.parts/0.parquet").replace(tmp_path / "out.parquet.parts/0.parquet")

    with pytest.raises(InputError, match=r"\(seed\)"):
        quietly(dataset, out, on_progress=plant)
    assert not out.exists()


def test_a_cut_part_is_done_again(dataset, tmp_path):
    out, plan, seen = tmp_path / "out.parquet", plan_search(dataset, SMALL), []
    with locked_parts(out, plan) as parts:
        for number in 0, 1:
            parts.keep(trial.run_trial(dataset, plan, number))
    part = tmp_path / "out.parquet.parts/1.parquet"
    part.write_bytes(part.read_bytes()[:500])
    assert quietly(dataset, out, on_progress=lambda now: seen.append(now.done)).trials == 4
    assert seen == [1, 2, 3, 4]


def test_an_old_recording_is_reused_and_keeps_its_clock(dataset, tmp_path, monkeypatch):
    old_path, search = ROOT / "tests/data/version1.parquet", Search(trials=6, max_rounds=60)
    old = read_recording(old_path)
    if old.about.metadata["versions"]["lightgbm"] != learner_class("lightgbm").version:
        pytest.skip("Another LightGBM wrote it, and that is refused.")
    ticks = iter(range(10**9))  # a second for every step, so thousands of times too slow
    monkeypatch.setattr(
        "core.search.recorder.timing.lightgbm_rounds.cpu_seconds", lambda: next(ticks)
    )
    new = quietly(dataset, tmp_path / "new.parquet", search, reuse=old_path)
    np.testing.assert_allclose(new.drawn.watched_seconds, old.drawn.watched_seconds, rtol=0.04)
    assert 0 < new.ladder[0.03].watched_seconds.max() < 2 * old.drawn.watched_seconds.max()
    with pytest.raises(InputError, match=r"cannot be reused.*seed"):
        quietly(dataset, tmp_path / "other.parquet", replace(search, seed=1), reuse=old_path)


def test_new_curves_are_put_on_the_clock_of_the_recording_that_they_join(
    dataset, tmp_path, monkeypatch
):
    def recorded(name, seconds_a_round, **options):
        clock = itertools.count(0, seconds_a_round)
        path = "core.search.recorder.timing.xgboost_rounds.cpu_seconds"
        monkeypatch.setattr(path, lambda: next(clock))
        return quietly(dataset, tmp_path / name, Search("xgboost", 1, 3), **options)

    recorded("old.parquet", seconds_a_round=2)
    without(tmp_path / "old.parquet", 0, 0.2, 0.1, 0.03, ladder=[])
    faster = recorded("new.parquet", seconds_a_round=0.5, reuse=tmp_path / "old.parquet")
    for curves in faster.ladder[0.1], faster.untuned:
        assert curves.train_seconds.tolist() == pytest.approx([2, 4, 6], rel=0.04)


def without(path, *rates, **metadata):
    """Rewrites a recording as an earlier release would have made it."""
    stored = read_stored(path)
    kept = [rate not in rates for rate in stored.rows["learning_rate"].to_pylist()]
    write_recording(path, stored.rows.filter(kept), stored.metadata | metadata)


def test_reuse_adds_the_untuned_model_and_changes_no_row(dataset, tmp_path, monkeypatch):
    old, new = tmp_path / "old.parquet", tmp_path / "new.parquet"
    with monkeypatch.context() as patched:
        patched.setattr("core.search.recorder.plan.LADDER", {0.4: 10, 0.2: 20, 0.1: 40, 0.03: 100})
        quietly(dataset, old)
    without(old, 0)
    before, after = read_recording(old), quietly(dataset, new, reuse=old)
    assert before.untuned is None and after.untuned.lengths.tolist() == [20]
    assert read_stored(new).rows[:-1].equals(read_stored(old).rows)
    assert after.test_errors == before.test_errors and set(after.ladder) == set(before.ladder)


def test_the_untuned_model_is_lightgbms_own(dataset, recording_file):
    import lightgbm

    train, validation = (
        lightgbm.Dataset(rows.features, rows.labels, categorical_feature=dataset.categorical)
        for rows in (dataset.train, dataset.validation)
    )
    log = {}
    callbacks = [lightgbm.early_stopping(100, verbose=False), lightgbm.record_evaluation(log)]
    settings = {"objective": "binary", "verbosity": -1, "num_threads": 1}
    lightgbm.train(settings, train, 120, [validation.set_reference(train)], callbacks=callbacks)
    recorded = read_recording(recording_file).untuned.validation_loss
    assert recorded == pytest.approx(log["valid_0"]["binary_logloss"], rel=1e-4)


def test_a_cluster_is_checked_first_and_does_the_work(dataset, tmp_path, monkeypatch):
    from distributed import Future, LocalCluster

    def attempt(name, **options):
        return quietly(dataset, tmp_path / name, scheduler=machines.scheduler_address, **options)

    with LocalCluster(n_workers=1, **CLUSTER) as machines:
        with monkeypatch.context() as patched:
            patched.setattr(trial, "log_rounds", None)  # here, but not on the worker
            assert attempt("one worker").trials == 4
        with monkeypatch.context() as patched:
            patched.setattr(learner_class("lightgbm"), "version", "0.1")
            with pytest.raises(
                InputError, match=r"Dask worker .* has lightgbm .*, and this one 0\.1"
            ):
                attempt("versions")
        with monkeypatch.context() as patched:
            patched.setattr(cluster, "__name__", "not_installed.cluster")
            with pytest.raises(InputError, match="scheduler lacks a package"):
                attempt("package")

        monkeypatch.setattr(cluster, "SECONDS_WITHOUT_WORKERS", 1)
        fetch = Future.result

        def fetch_after_the_worker_has_left(future, **options):
            machines.scale(0)
            while machines.scheduler.workers:
                time.sleep(0.02)
            return fetch(future, **options)

        monkeypatch.setattr(Future, "result", fetch_after_the_worker_has_left)
        with pytest.raises(InputError, match="Every Dask worker has gone"):
            attempt("dying")
        with pytest.raises(InputError, match="no workers"):
            attempt("none")


def test_a_dead_scheduler_is_named(dataset, tmp_path):
    from distributed import LocalCluster

    with LocalCluster(n_workers=1, **CLUSTER) as machines:

        def end_it(progress):
            if progress.done == 1:
                machines.sync(machines.scheduler.close)

        options = {"scheduler": machines.scheduler_address, "on_progress": end_it}
        with pytest.raises(InputError, match="scheduler stopped answering"):
            quietly(dataset, tmp_path / "out", Search(trials=300, max_rounds=300), **options)
