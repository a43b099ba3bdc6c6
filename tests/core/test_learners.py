"""What is recorded, against the libraries' own early stopping, scikit-learn and a fake clock."""

import numpy as np
import pytest
from sklearn import metrics as oracle

from core.search.libraries import LIBRARIES
from core.search.metrics import METRICS
from core.search.recorder.dataset import TableOptions, load_dataset
from core.search.recorder.learners.tape import Tape
from core.search.recorder.plan import Search
from core.search.recorder.run import record
from core.search.recording import read_recording, shipped_recordings
from core.search.replay import Replay, Stopping, Tuning
from core.search.replay.pruning import Halving
from core.search.replay.strategies import PRUNING, RECOMMENDED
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

    def check(stint, real):
        assert stint.kept[0].tolist() == [trial.kept for trial in real]
        assert stint.ended[0].tolist() == [trial.ended for trial in real]
        traces = stint.track.traces
        recorded = traces.at(traces.test, stint.trials[0], stint.kept[0]).T
        for scores, trial in zip(recorded, real, strict=True):
            if trial.kept:
                predictions = trial.predict(dataset.test.features)
                expected = [
                    ORACLES[name](dataset.test.labels, predictions)
                    for name in recording.about.test_metrics
                ]
                assert scores.tolist() == pytest.approx(expected, rel=2e-3)

    for strategy in Tuning(), Stopping(3), Stopping(10, Halving(4, 2)):
        check(replay.run(strategy).legs[0], real_search(learner, recording, strategy))
    for leg, stint in zip(RECOMMENDED.legs, replay.run(RECOMMENDED, budget=1e9).legs, strict=True):
        order = stint.trials[0].tolist()
        check(
            stint,
            real_search(learner, recording, leg.stopping, order, learning_rate=leg.learning_rate),
        )


def test_those_searches_include_rounds_that_add_no_tree(recording_file):
    assert 0 < read_recording(recording_file).drawn.adds_tree.mean() < 1


@pytest.mark.parametrize(
    "strategy", [Stopping(100, PRUNING["usual"]), Stopping(30, PRUNING["hard"])], ids=repr
)
def test_optunas_pruner_decides_as_the_replay_does(strategy):
    replay = Replay(read_recording(shipped_recordings()["bank-marketing-lightgbm"]))
    (stint,) = replay.run(strategy).legs
    ours = list(zip(stint.ended[0].tolist(), (stint.kept[0] == 0).tolist(), strict=True))
    assert ours == optuna_replay([own.values for own in replay.drawn.histories], strategy)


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
        f"core.search.recorder.learners.{library}_learner.thread_time", lambda: next(ticks)
    )
    search = Search(library, 1, 4, space={"learning_rate": (0.1,)})
    drawn = record(dataset, search, tmp_path / "out", jobs=1).drawn
    assert drawn.train_seconds.tolist() == pytest.approx(training, rel=0.03)
    watching = drawn.watched_seconds - drawn.train_seconds
    assert watching.tolist() == pytest.approx(monitoring * np.arange(1, 5), rel=0.03)


def test_the_test_error_is_the_standard_error_of_the_best_rounds_score(table_file):
    dataset = load_dataset(table_file, TableOptions("size"), 0)
    labels, tape = dataset.test.labels, Tape(dataset, ["mae"], most_rounds=2)
    misses = np.arange(len(labels)) % 2 * 2.0  # 0 or 2, so their standard deviation is 1
    tape.write(0.5, labels + misses, 1, 1)
    tape.write(0.6, labels + 100 * misses, 1, 1)
    assert tape.ended and tape.test_errors()[0] == pytest.approx(len(labels) ** -0.5, rel=0.25)
