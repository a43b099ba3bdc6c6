"""What is recorded, against the libraries' own early stopping, scikit-learn and a fake clock."""

import numpy as np
import pyarrow.parquet as pq
import pytest
from sklearn import metrics as oracle

from core.search.libraries import LIBRARIES
from core.search.metrics import METRICS
from core.search.recorder.plan import Search
from core.search.recorder.run import record
from core.search.recorder.timing.round_log import RoundLog
from core.search.recording import read_recording, shipped_recordings
from core.search.replay import Replay, Stopping, Tuning
from core.search.replay.pruning import Halving
from core.search.replay.strategies import PRUNING, RECOMMENDED
from core.search.table.dataset import TableOptions, load_dataset
from tests.support.real_search import learner_for, optuna_replay, real_search


def roc_recall(labels, scores):
    false_positive_rate, recall, _ = oracle.roc_curve(labels, scores, drop_intermediate=False)
    return recall[false_positive_rate <= 0.05].max()


def log_loss(labels, scores):
    scores = scores.astype(float).clip(1e-15, 1 - 1e-15)  # as LightGBM does
    return oracle.log_loss(labels, scores if scores.ndim == 1 else scores / scores.sum(1)[:, None])


ORACLES = {
    "log_loss": log_loss,
    "recall": roc_recall,
    "auc": oracle.roc_auc_score,
    "average_precision": oracle.average_precision_score,
    "accuracy": lambda labels, scores: oracle.accuracy_score(labels, scores.argmax(1)),
    "rmse": oracle.root_mean_squared_error,
    "mae": oracle.mean_absolute_error,
}


@pytest.mark.parametrize("name", ["recall", "auc", "average_precision"])
def test_ranking_scores_match_scikit_learn_ties_included(name):
    rng = np.random.default_rng(0)
    for _ in range(100):
        labels = np.append(np.zeros(rng.choice([3, 19, 20, 60, 100, 141])), np.ones(15))
        scores = (rng.normal(size=len(labels)) + labels).round(rng.integers(-1, 3))
        assert METRICS[name].score(labels, scores) == pytest.approx(ORACLES[name](labels, scores))


TASKS = [
    ("bought", None),
    ("bought", "auc"),
    ("bought", "average_precision"),
    ("colour", None),
    ("size", None),
]


@pytest.mark.parametrize(("label", "metric"), TASKS)
@pytest.mark.parametrize("library", LIBRARIES)
def test_a_replay_gives_what_a_real_search_gives(library, label, metric, table_file, tmp_path):
    dataset = load_dataset(table_file, TableOptions(label), 0)
    recording = record(dataset, Search(library, 6, 60, metric=metric), tmp_path / "out", jobs=1)
    learner, replay = learner_for(recording, dataset), Replay(recording)
    assert not recording.failures

    def check(result, real):
        assert result.kept[0].tolist() == [trial.kept for trial in real]
        assert result.ended[0].tolist() == [trial.ended for trial in real]
        curves = result.index.curves
        recorded = np.transpose([*curves.test_at(result.trials[0], result.kept[0]).values()])
        for scores, trial in zip(recorded, real, strict=True):
            if trial.kept:
                predictions = trial.predict(dataset.test.features)
                expected = [
                    ORACLES[name](dataset.test.labels, predictions)
                    for name in recording.about.test_metrics
                ]
                assert scores.tolist() == pytest.approx(expected, rel=2e-3)

    for strategy in Tuning(), Stopping(3), Stopping(10, Halving(4, 2)):
        check(replay.run(strategy).stage_results[0], real_search(learner, recording, strategy))
    for stage, result in zip(
        RECOMMENDED.stages, replay.run(RECOMMENDED, budget=1e9).stage_results, strict=True
    ):
        order = result.trials[0].tolist()
        check(
            result,
            real_search(
                learner,
                recording,
                Stopping(stage.patience),
                order,
                learning_rate=stage.learning_rate,
            ),
        )


def test_those_searches_include_rounds_that_add_no_tree(recording_file):
    assert 0 < np.concatenate(pq.read_table(recording_file)["adds_tree"].to_pylist()).mean() < 1


@pytest.mark.parametrize(
    "strategy", [Stopping(100, PRUNING["usual"]), Stopping(30, PRUNING["hard"])], ids=repr
)
def test_optunas_pruner_decides_as_the_replay_does(strategy):
    replay = Replay(read_recording(shipped_recordings()["bank-marketing-lightgbm"]))
    (result,) = replay.run(strategy).stage_results
    ours = list(zip(result.ended[0].tolist(), (result.kept[0] == 0).tolist(), strict=True))
    assert ours == optuna_replay([history.values for history in replay.drawn.histories], strategy)


@pytest.mark.parametrize(
    ("library", "training", "monitoring"),
    [
        # Scoring a set again takes one tick, so a quarter a round: it is taken out of training once
        # for each set, and added to monitoring. Setting up adds a tick to round 1.
        ("lightgbm", [1.5, 2, 2.5, 3], 1.25),
        ("xgboost", [1, 2, 3, 4], 1),
        ("catboost", [1, 2, 3, 4], 0.25),
    ],
)
def test_times_on_a_clock_that_ticks_a_second_whenever_it_is_read(
    library, training, monitoring, dataset, tmp_path, monkeypatch
):
    ticks = iter(range(10**6))
    monkeypatch.setattr(
        f"core.search.recorder.timing.{library}_rounds.cpu_seconds", lambda: next(ticks)
    )
    search = Search(library, 1, 4, space={"learning_rate": (0.1,)})
    drawn = record(dataset, search, tmp_path / "out", jobs=1).drawn
    assert drawn.train_seconds.tolist() == pytest.approx(training, rel=0.03)
    watching = drawn.watched_seconds - drawn.train_seconds
    assert watching.tolist() == pytest.approx(monitoring * np.arange(1, 5), rel=0.03)


def test_the_test_error_is_the_standard_error_of_the_best_rounds_score(table_file):
    dataset = load_dataset(table_file, TableOptions("size"), 0)
    labels, log = dataset.test.labels, RoundLog(dataset, ["mae"], most_rounds=2)
    misses = np.arange(len(labels)) % 2 * 2.0  # 0 or 2, so their standard deviation is 1
    log.add_round(0.5, labels + misses, 1, 1)
    log.add_round(0.6, labels + 100 * misses, 1, 1)
    assert log.ended and log.test_errors()[0] == pytest.approx(len(labels) ** -0.5, rel=0.25)
