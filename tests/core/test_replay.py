from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import log_loss, roc_curve

from core.search.compare import Means, by_patience, check_target, compare
from core.search.learners import learner_class
from core.search.metrics import RecallAtFpr
from core.search.pruning import Halving
from core.search.race import progress, trial_endings
from core.search.recorder import record
from core.search.recording import read_recording, shipped_recordings
from core.search.replay import RECOMMENDED, TUNED, Replay, Strategy, look_up
from core.search.spaces import SPACES
from core.search.trial import Search
from core.search.verdict import verdict
from tests.support.real_search import optuna_replay, real_search


def roc_recall(labels, scores):
    false_positive_rate, recall, _ = roc_curve(labels, scores, drop_intermediate=False)
    return recall[false_positive_rate <= 0.05].max()


def test_recall_matches_the_roc_curve_ties_included():
    rng = np.random.default_rng(0)
    for _ in range(300):
        labels = np.append(np.zeros(rng.choice([3, 19, 20, 60, 100, 141])), np.ones(15))
        scores = (rng.normal(size=len(labels)) + labels).round(rng.integers(-1, 3))
        assert RecallAtFpr(labels)(scores) == pytest.approx(roc_recall(labels, scores))


@pytest.fixture(scope="module", params=SPACES)
def recorded(request, dataset, tmp_path_factory):
    out = tmp_path_factory.mktemp("real") / "out.parquet"
    recording = record(dataset, Search(request.param, 12, 120), out, jobs=1, quiet=True)
    return recording, learner_class(request.param)(dataset, 0)


@pytest.mark.parametrize(
    "strategy", [TUNED, Strategy(3), Strategy(40), Strategy(10, Halving(4, 2))], ids=repr
)
def test_replay_gives_what_a_real_search_gives(recorded, dataset, strategy):
    recording, learner = recorded
    replayed, real = Replay(recording).run(strategy), real_search(learner, recording, strategy)
    assert replayed.kept[0].tolist() == [trial.kept for trial in real]
    assert replayed.ended[0].tolist() == [trial.ended for trial in real]
    assert any(not trial.kept for trial in real) == bool(strategy.halving)
    for index, trial in enumerate(real):
        if trial.kept:
            labels, scores = dataset.test.labels, trial.predict(dataset.test.features)
            model = index, trial.kept - 1
            loss = log_loss(labels, scores.astype(float).clip(1e-15, 1 - 1e-15))  # as LightGBM does
            assert recording.test_loss[model] == pytest.approx(loss, rel=1e-3)
            assert recording.test_recall[model] == pytest.approx(roc_recall(labels, scores))


def test_those_searches_include_rounds_that_add_no_tree(recording_file):
    trees = read_recording(recording_file).trees[:, -1]
    assert trees.min() < 120 == trees.max()


@pytest.fixture(scope="module")
def bank():
    return Replay(read_recording(shipped_recordings()["bank-marketing-lightgbm"]))


@pytest.mark.parametrize("strategy", [RECOMMENDED, Strategy(30, Halving(5, 4))], ids=repr)
def test_optunas_pruner_decides_as_the_replay_does(bank, strategy):
    replayed = bank.run(strategy)
    ours = list(zip(replayed.ended[0].tolist(), (replayed.kept[0] == 0).tolist(), strict=True))
    assert ours == optuna_replay(bank.recording, strategy)


def test_only_stopping_pays_for_monitoring(bank):
    recording, trials = bank.recording, np.arange(100)
    tuned, stopped = bank.run(TUNED), bank.run(Strategy(100))
    np.testing.assert_allclose(
        tuned.seconds[0], look_up(recording.train_seconds, trials, recording.tuned_rounds)
    )
    assert (stopped.seconds[0] > look_up(recording.train_seconds, trials, stopped.ended[0])).all()


def test_test_scores_choose_nothing(bank):
    recording = bank.recording
    upside_down = Replay(replace(recording, test_loss=-recording.test_loss))
    for name, means in compare(bank).means.items():
        assert compare(upside_down).means[name].test_log_loss == -means.test_log_loss
    race = progress(bank, Strategy(100), 100)
    assert race.test_loss[-1] == pytest.approx(compare(bank).means["early_stopping"].test_log_loss)
    assert (np.diff(race.test_loss) > 0).any() or race.test_loss[-1] > recording.test_loss.min()


def test_verdicts_follow_the_data(bank):
    assert compare(bank).against_tuned["early_stopping"].times_cheaper.verdict == "better"
    never_stopping = compare(bank, patience=4000)
    assert never_stopping.against_tuned["early_stopping"].times_cheaper.verdict == "worse"
    assert "dearer" in verdict(never_stopping, 4000)
    # A test set on which later rounds always win: stopping must be called worse.
    falling = np.tile(np.linspace(1, 0.5, 4000, dtype=np.float32), (100, 1))
    rigged = replace(bank.recording, test_loss=falling, tuned_rounds=np.full(100, 4000))
    assert "pruning gives worse log loss" in verdict(compare(Replay(rigged)), 100)


def test_a_smaller_budget_costs_less_and_patience_costs_more(bank):
    whole, fifth = (compare(bank, budget=b).means["tuned"].seconds for b in (100, 20))
    assert fifth == pytest.approx(whole / 5, rel=0.1)
    seconds = [means.seconds for means in by_patience(bank).values()]
    assert seconds == sorted(seconds)


def test_wasted_trees(bank):
    ending = trial_endings(bank, Strategy(100), 5)
    trees = bank.recording.trees[5]
    assert ending.wasted == trees[ending.ended - 1] - trees[ending.kept - 1]


def test_a_missed_target_is_named():
    means = {"tuned": Means(100, 0, 0.5, 0), "early_stopping": Means(20, 0, 0.5, 0)}
    assert not check_target(means | {"pruned": Means(5, 0, 0.504, 0)}).misses
    missed = check_target(means | {"pruned": Means(8, 0, 0.506, 0)}).misses
    assert missed == ["3× cheaper than patience 100", "log loss within 1%"]
