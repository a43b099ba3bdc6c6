"""`fit` against the libraries' own early stopping and scikit-learn's scores."""

import json
import signal
import subprocess
import sys
from dataclasses import replace
from functools import partial

import catboost
import lightgbm
import numpy as np
import pytest
from sklearn.metrics import log_loss, roc_auc_score, root_mean_squared_error

import core
from core.errors import InputError
from core.search.fitting import wording as say
from core.search.learners import learner_class
from core.search.libraries import LIBRARIES, fixed_parameters
from core.search.table.dataset import TableOptions, load_dataset
from tests.support.server import ROOT
from tests.support.tables import small_table

QUICK = {"trials": 2, "max_rounds": 40, "progress": False, "jobs": 2, "seconds": 600}
STUMPS = {"num_leaves": 2, "learning_rate": 0.001}  # which the defaults are sure to beat


@pytest.mark.parametrize("label", ["bought", "colour", "size"])
@pytest.mark.parametrize("library", LIBRARIES)
def test_every_library_and_task_learns_and_survives_saving(library, label, tmp_path, monkeypatch):
    def table(seed):
        shop = small_table(seed=seed)
        hint = np.random.default_rng(seed).normal(size=len(shop)) / 2
        return shop.assign(hint=hint + shop.colour.str.len(), twice=hint + 2 * shop["size"])

    monkeypatch.chdir(tmp_path)
    model, new = core.fit(table(0), label, library=library, **QUICK), table(1)
    model.save("model.zip")
    loaded, truth = core.load("model.zip"), new.pop(label)
    assert [path.name for path in tmp_path.iterdir()] == ["model.zip"]
    assert repr(loaded) == repr(model) and (loaded.predict(new) == model.predict(new)).all()
    if label == "size":
        loss, guessing = root_mean_squared_error(truth, loaded.predict(new)), truth.std()
    else:
        assert loaded.classes == sorted(set(truth))
        shares = truth.value_counts(normalize=True)
        loss, guessing = (
            log_loss(truth, loaded.predict_proba(new)),
            -(shares * np.log(shares)).sum(),
        )
    assert loss < 0.85 * guessing and model.summary.test_loss == pytest.approx(loss, rel=0.3)


def lightgbm_set(rows, dataset, reference=None):
    return lightgbm.Dataset(
        rows.features, rows.labels, reference, categorical_feature=dataset.categorical
    )


def test_the_defaults_are_stopped_refitted_and_scored_as_by_hand():
    table = small_table(2000)
    model = core.fit(table, "bought", split_by="month", space=STUMPS, **QUICK | {"max_rounds": 999})
    dataset = load_dataset(table, TableOptions("bought", split_by="month"), 0)
    plain = {"objective": "binary", "verbosity": -1, "num_threads": 1}
    train, stop = lightgbm_set(dataset.train, dataset), lightgbm.early_stopping(100, verbose=False)
    watched = [lightgbm_set(dataset.validation, dataset, train)]
    best = lightgbm.train(plain, train, 999, watched, callbacks=[stop]).best_iteration

    def refitted(rows):
        rounds = round(best * rows / len(dataset.train))
        return lightgbm.train(plain, lightgbm_set(dataset.rows[:rows], dataset), rounds)

    tested, saved = refitted((table.month < 4).sum()), refitted(2000)
    expected = log_loss(dataset.test.labels, tested.predict(dataset.test.features))
    summary = model.summary
    assert (summary.best_round, summary.rounds, summary.folds) == (best, saved.num_trees(), 1)
    assert summary.test_loss == summary.untuned_test_loss == pytest.approx(expected)
    assert model.predict_proba(table)[:, 1] == pytest.approx(saved.predict(model.features(table)))
    assert "Searching bought nothing: no trial clearly beat LightGBM's defaults" in repr(model)


def test_a_winner_is_scored_beside_the_defaults_as_by_hand():
    table, space = small_table(), {"num_leaves": 6, "learning_rate": 0.2, "extra_trees": True}
    options = QUICK | {"max_rounds": 999}
    summary = core.fit(table, "bought", metric="auc", space=space, **options).summary
    dataset = load_dataset(table, TableOptions("bought"), 0)
    plain = {"objective": "binary", "verbosity": -1, "num_threads": 1, "seed": 0}
    both = lightgbm_set(dataset.rows[: dataset.test_start], dataset)
    rounds = round(summary.best_round * len(both.label) / len(dataset.train))
    predictions = lightgbm.train(plain | space, both, rounds).predict(dataset.test.features)
    assert summary.parameters == space and summary.test_loss != summary.untuned_test_loss
    assert summary.test_loss == pytest.approx(1 - roc_auc_score(dataset.test.labels, predictions))
    assert summary.validation_loss < summary.untuned_validation_loss < 0.3
    assert 0.015 < summary.test_error < 0.04 and summary.difference_error < summary.test_error


@pytest.mark.parametrize("group_by", [None, "shop"])
def test_folds_validate_each_row_once_and_never_touch_the_test_rows(group_by):
    table = small_table().assign(shop=np.arange(900) % 90, row=np.arange(900))
    dataset = load_dataset(table, TableOptions("bought", group_by=group_by), 0)
    folds = [dataset, *dataset.other_folds()]
    validated = np.concatenate([fold.validation.features[:, -1] for fold in folds])
    assert sorted([*validated, *dataset.test.features[:, -1]]) == list(range(900))
    for fold in folds:
        sets = [rows.features[:, -1] for rows in (fold.train, fold.validation, dataset.test)]
        assert sorted(np.concatenate(sets)) == list(range(900))
        assert not (group_by and set(sets[0] % 90) & set(sets[1] % 90))


def test_folds_stop_on_their_mean_as_lightgbms_own_cv_does():
    table = small_table().assign(row=np.arange(900))
    summary = core.fit(
        table, "size", drop="row", space=STUMPS, **QUICK | {"max_rounds": 999}
    ).summary
    dataset = load_dataset(table, TableOptions("size", drop=("row",)), 0)
    curves = []
    for fold in dataset, *dataset.other_folds():
        train, found = lightgbm_set(fold.train, fold), {}
        plain = {"metric": "rmse", "verbosity": -1, "num_threads": 1}
        watched, keep = (
            [lightgbm_set(fold.validation, fold, train)],
            lightgbm.record_evaluation(found),
        )
        lightgbm.train(plain, train, 120, watched, callbacks=[keep])
        curves.append(found["valid_0"]["rmse"])
    mean = np.mean(curves, axis=0)
    assert (summary.folds, summary.best_round) == (4, mean.argmin() + 1)
    assert summary.validation_loss == pytest.approx(mean.min())


def test_catboosts_defaults_are_its_own(dataset):
    learner = learner_class("catboost")(
        dataset, fixed_parameters("catboost", "binary", "log_loss"), 0
    )
    own = catboost.CatBoostClassifier(verbose=False, allow_writing_files=False, thread_count=1)
    own.fit(learner.sets({}).train, eval_set=learner.sets({}).validation, early_stopping_rounds=5)
    curve = own.evals_result_["validation"]["Logloss"]
    assert list(learner.validation_scores(learner.defaults(), len(curve))) == pytest.approx(curve)


@pytest.mark.parametrize("library", LIBRARIES)
def test_cores_change_nothing_but_the_time(library):
    options = QUICK | {"trials": 5, "max_rounds": 15, "library": library}
    alone, several = (core.fit(small_table(), "bought", **options | {"jobs": n}) for n in (1, 4))
    assert (alone.summary.trials, several.summary.trials) == (16, 16)
    assert (alone.predict_proba(small_table()) == several.predict_proba(small_table())).all()


def test_with_almost_no_time_there_is_still_a_model_and_a_caution():
    model = core.fit(small_table(), "bought", 1e-6, progress=False)
    assert 10 <= model.summary.rounds <= 17 and model.summary.test_loss < 0.55
    assert "There was too little time to search" in repr(model)
    assert "Give it more seconds" in repr(model) and "It needed more than" in repr(model)


def test_a_space_that_never_trains_is_given_up_early(capfd):
    with pytest.raises(InputError, match="Every trial failed"):
        core.fit(small_table(), "bought", 3600, space={"num_leaves": 1}, progress=False, jobs=1)
    assert capfd.readouterr().err.count("Fatal") <= 30  # LightGBM prints each itself


def test_a_column_that_gives_the_label_away_gets_a_caution(summary):
    table = small_table().assign(copy=lambda shop: shop.bought)
    assert "gives the label away" in repr(core.fit(table, "bought", **QUICK | {"max_rounds": 200}))
    assert say.cautions(summary) == []


def test_ctrl_c_keeps_the_best_so_far(table_file, tmp_path):
    options = f"--label bought --out {tmp_path}/model --seconds 3600 --json".split()
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    command = [sys.executable, "-m", "core", "fit", table_file, *options]
    # A test run in the background ignores Ctrl-C, and its children would inherit that.
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, cwd=ROOT, preexec_fn=listen, **pipes) as process:
        try:
            next(line for line in process.stderr if "best validation log loss" in line)
            process.send_signal(signal.SIGINT)
            facts = json.loads(process.communicate(timeout=100)[0])
        finally:
            process.kill()
    assert process.returncode == 0 and facts["interrupted"] and facts["trials"] > 0
    new = small_table(seed=1)
    assert log_loss(new.bought, core.load(tmp_path / "model").predict_proba(new)) < 0.55


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"table": [[1, 2]]}, "DataFrame or a file's path"),
        ({"table": small_table().set_axis([*"aabcd", "bought"], axis=1)}, "several columns"),
        ({"label": small_table().bought}, "label is the name of a column"),
        ({"library": "forest"}, "library is one of"),
        ({"task": "ranking"}, "task is one of"),
        ({"seconds": "60"}, "more than 0 seconds"),
        ({"trials": 0}, "whole number from 1"),
        ({"space": {"num_leaves": 1}}, "Every trial failed.*num_leaves"),
        ({"drop": list(small_table())[:-1]}, "No column is left"),
    ],
)
def test_refusals_name_the_cause(options, cause):
    with pytest.raises(InputError, match=cause):
        core.fit(**QUICK | {"table": small_table(), "label": "bought"} | options)


@pytest.fixture(scope="module")
def summary():
    return core.fit(small_table(), "size", **QUICK).summary


@pytest.mark.parametrize(
    ("loss", "error", "sentence"),
    [
        (
            1.8,
            0.09,
            "Searching helped: the winner's test RMSE is 10.0% lower than that of LightGBM",
        ),
        (1.8, 0.11, "Searching may have helped: the winner's test RMSE is 10.0% lower"),
        (
            1.99,
            0.001,
            "Searching bought nothing worth having: the winner's test RMSE is 0.5% lower",
        ),
        (2.1, 0.06, "Searching bought nothing: the winner's test RMSE is 5.0% higher"),
        (
            2.1,
            0.04,
            "Searching bought nothing, and did harm: the winner's test RMSE is 5.0% higher",
        ),
    ],
)
def test_the_verdict_follows_the_test_scores(loss, error, sentence, summary):
    scores = {"test": {"rmse": loss}, "untuned_test": {"rmse": 2.0}, "kept_defaults": False}
    changed = replace(summary, **scores, difference_error=error, test_error=0.5)
    assert say.verdict(changed).startswith(sentence)
    winner, defaults, errors, *why = (" ".join(line.split()) for line in say.scores(changed))
    assert ("won on validation data" in " ".join(why)) == ("higher" in say.verdict(changed))
    assert (winner, defaults) == (
        f"The winner: RMSE {loss:.3f}",
        "Defaults with early stopping: RMSE 2.000",
    )
    assert "180 test rows" in errors and errors.endswith(
        f"is 0.500, and that of their difference is {error:.3f}."
    )
