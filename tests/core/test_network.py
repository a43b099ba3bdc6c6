from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import log_loss

from core.errors import InputError
from core.network import run as run_module
from core.network.digits import load_digits, make_split
from core.network.lesson import EXERCISES, STORY_SEED, longer_is_better, verdict
from core.network.model import Weights, forward, gradient, initial_weights
from core.network.patience import by_patience, loss_against_accuracy
from core.network.run import run, run_in_stages
from core.network.scoring import answers, score
from core.network.settings import WATCHED, Rule, Settings
from core.network.study import (
    PUBLISHED_CROSS_CHECK,
    affordable_seeds,
    study,
    summarise,
    train_stack,
)
from tests.support.reference import DIGITS, reference_loop


def test_digits_are_scikit_learns():
    images, labels = load_digits()
    np.testing.assert_array_equal(images[:, :64], DIGITS.data / 16)
    np.testing.assert_array_equal(labels, DIGITS.target)


def test_gradient_matches_finite_differences():
    rng = np.random.default_rng(0)
    flat = initial_weights(5, rng).astype(float)[None]
    images, labels = (part[:7] for part in load_digits())
    images, targets = images.astype(float)[None], np.eye(10)[labels].T[None]

    def losses(stack):
        logits = forward(Weights(stack), images.mT)[1]
        return (np.log(np.exp(logits).sum(1)) - (logits * targets).sum(1)).sum(1)

    found = Weights(np.empty_like(flat))
    gradient(Weights(flat), images, targets, 1.0, found)
    nudges = 1e-6 * np.eye(flat.size)
    numerical = (losses(flat + nudges) - losses(flat - nudges)) / 2e-6
    np.testing.assert_allclose(found.flat[0], numerical, atol=1e-6)


def test_scores_match_scikit_learns():
    examples = make_split(Settings(), 0).train
    flat = initial_weights(32, np.random.default_rng(0))[None]
    odds = np.exp(forward(Weights(flat), examples.images.T)[1][0].T.astype(float))
    scores = score(flat, examples)
    assert scores.loss[0] == pytest.approx(log_loss(examples.labels, odds / odds.sum(1)[:, None]))
    assert scores.accuracy[0] == (odds.argmax(1) == examples.labels).mean()
    np.testing.assert_array_equal(answers(flat, examples)[0], odds.argmax(1))


@pytest.mark.parametrize("size", [50, 299, 800])
def test_lesson_split_is_stratified_and_disjoint(size):
    split = make_split(Settings(train_size=size), seed=4)
    parts = [split.train, split.validation, split.test]
    assert [len(part.rows) for part in parts] == [size, 501, min(997, 1296 - size)]
    assert len(np.unique(np.concatenate([p.rows for p in parts]))) == sum(
        len(p.rows) for p in parts
    )
    for part in parts:
        expected = np.bincount(DIGITS.target) * len(part.rows) / 1797
        assert np.abs(np.bincount(part.true_labels) - expected).max() < 2


def test_noise_touches_only_the_labels_it_should():
    noisy, both = (make_split(Settings(noisy_validation=flag), 1) for flag in (False, True))
    wrong = noisy.train.mislabelled()
    assert 35 < len(wrong.rows) < 75
    assert (wrong.labels != wrong.true_labels).all()
    assert not len(noisy.validation.mislabelled().rows) and not len(both.test.mislabelled().rows)
    assert len(both.validation.mislabelled().rows) > 50


def test_same_seed_same_run_however_it_is_staged(monkeypatch):
    settings = Settings(seed=5, epochs=12)
    whole = run(settings)
    monkeypatch.setattr(run_module, "SECONDS_BETWEEN_YIELDS", 0)
    stages = list(run_in_stages(settings))
    assert [stage.epochs_done for stage in stages] == list(range(1, 13))
    np.testing.assert_array_equal(stages[-1].validation.loss, whole.validation.loss)
    np.testing.assert_array_equal(stages[-1].answers, whole.answers)
    assert run(replace(settings, seed=6)).validation.loss[0] != whole.validation.loss[0]


@pytest.mark.parametrize("seed", [0, 7])
def test_sklearn_recipe_follows_mlp_classifier(seed):
    losses, best, last = reference_loop(seed)
    ours = run(Settings(seed, recipe="sklearn"))
    np.testing.assert_allclose(ours.validation.loss[:40], losses[:40], rtol=1e-3)
    np.testing.assert_allclose(ours.validation.loss, losses, rtol=2e-2)
    result = ours.result(Rule(100))
    assert (result.accuracy_best, result.accuracy_last) == pytest.approx((best, last), abs=0.004)


def test_sklearn_recipe_gives_the_published_line():
    ours = summarise([each.result(Rule()) for each in study(Settings(recipe="sklearn"), 10)])
    line = ours.best_epochs, round(ours.accuracy_best, 3), round(ours.accuracy_last, 3)
    assert (ours.seeds, *line, ours.last_below_best) == (10, (13, 23), 0.872, 0.764, 10)
    assert tuple(vars(PUBLISHED_CROSS_CHECK).values()) == (10, (13, 23), 0.872, 0.764, 10)


@pytest.mark.parametrize("keep_best", [True, False])
@pytest.mark.parametrize("watch", WATCHED)
def test_a_study_gives_what_single_runs_give(watch, keep_best):
    settings, patiences = Settings(epochs=30), np.arange(1, 12)
    studied = train_stack(settings, [3, 4], watch, keep_best)
    single = [run(replace(settings, seed=seed)) for seed in (3, 4)]
    for min_delta in 0, 0.02:
        rule = Rule(3, min_delta, watch, keep_best)
        assert [each.result(rule) for each in studied] == [each.result(rule) for each in single]
        ours, theirs = (by_patience(runs, rule, patiences) for runs in (studied, single))
        np.testing.assert_allclose(ours.test_loss, theirs.test_loss, rtol=1e-5, equal_nan=False)


def test_same_data_varies_only_weights_and_order():
    settings = Settings(seed=3, epochs=10)
    fixed, free = (train_stack(settings, [3, 4], same_data=flag) for flag in (True, False))
    assert fixed[0].validation.loss[-1] == free[0].validation.loss[-1]
    assert len({each.validation.loss[-1] for each in (fixed[0], fixed[1], free[1])}) == 3


def test_slow_settings_get_fewer_seeds():
    assert affordable_seeds(Settings()) == 100
    assert affordable_seeds(Settings(hidden=128, batch_size=4, train_size=800, epochs=200)) < 5


def test_the_default_seed_tells_the_story():
    noisy = run(Settings(STORY_SEED))
    short, long = noisy.result(Rule(5)), noisy.result(Rule(10))
    assert short.outcome.stopped < short.outcome.best == long.kept
    assert short.accuracy_kept < long.accuracy_kept
    assert 0.08 < long.accuracy_kept - long.accuracy_last < 0.12
    assert noisy.memorised[long.kept - 1] < noisy.memorised[-1] / 2
    assert f"{long.accuracy_kept:.1%}" in EXERCISES[1].answer(noisy)
    assert "new data worse" in longer_is_better(noisy)


def test_sentences_follow_runs_that_contradict_the_moral():
    hasty = run(Settings(noise=0, learning_rate=0.002))
    assert "stopping costs accuracy" in verdict(hasty, Rule(1, min_delta=0.5))
    assert "never stops" in verdict(hasty, Rule(5))
    assert "little or no harm" in longer_is_better(hasty)
    answers_given = {EXERCISES[1].answer(run(Settings(seed, epochs=50))) for seed in range(10)}
    assert any("not always a higher accuracy" in answer for answer in answers_given)
    assert any("bought nothing" in answer for answer in answers_given)


def test_loss_against_accuracy_names_the_patiences_it_found():
    effects = by_patience(study(Settings(epochs=50), 10), Rule(), np.arange(1, 21))
    said = loss_against_accuracy(effects)
    assert f"atience {effects.test_loss.mean(0).argmin() + 1} gives" in said
    assert f"{effects.test_accuracy.mean(0).max():.1%}" in said


def test_a_diverged_run_is_explained():
    assert "diverged" in verdict(run(Settings(learning_rate=10, epochs=20)), Rule())
    assert not run(Settings(learning_rate=0.001, epochs=10)).diverged


def test_settings_out_of_range_are_refused():
    with pytest.raises(InputError, match="noise must be from 0 to 100"):
        Settings(noise=float("nan"))
