from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import log_loss

from core.errors import InputError
from core.network import run as run_module
from core.network.digits import load_digits, make_split
from core.network.model import Weights, backward, forward, initial_weights
from core.network.patience import patience_effects
from core.network.run import run, run_in_stages, run_together
from core.network.scoring import answers, score
from core.network.settings import Settings
from core.network.study import (
    PUBLISHED_CROSS_CHECK,
    affordable_seeds,
    study,
    summarise,
    train_stack,
)
from core.network.wording import WATCHED
from core.stopping import Rule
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
        return (np.log(np.exp(logits).sum(1)) - (logits * targets).sum(1)).mean(1)

    found = Weights(np.empty_like(flat))
    backward(Weights(flat), images.mT, targets, found)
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
        rule = Rule(3, min_delta, keep_best=keep_best)
        assert [trained.result(rule, watch) for trained in studied] == [
            trained.result(rule, watch) for trained in single
        ]
        ours, theirs = (
            patience_effects(runs, rule, patiences, watch) for runs in (studied, single)
        )
        np.testing.assert_allclose(ours.test_accuracy, theirs.test_accuracy, equal_nan=False)


@pytest.mark.parametrize("watch", WATCHED)
def test_a_study_scores_what_it_had_left_out_when_asked(watch):
    studied, rule = study(Settings(epochs=40), 2)[1], Rule(5, keep_best=False)
    found = studied.result(rule, watch)
    assert (
        0.7
        < found.accuracy_kept
        == run(Settings(1, epochs=40)).test.accuracy[found.outcome.trained - 1]
    )


def test_a_stack_of_visitors_gives_each_their_own_run():
    stack = [Settings(1, 0, epochs=10), Settings(2, 50, epochs=10, noisy_validation=True)]
    assert stack[0].shape == stack[1].shape != Settings(hidden=9, epochs=10).shape
    for settings, together in zip(stack, run_together(stack), strict=True):
        np.testing.assert_array_equal(together.validation.loss, run(settings).validation.loss)


def test_a_study_at_the_last_seed_goes_on_from_the_first():
    assert [trained.seed for trained in study(Settings(999_999, epochs=10), 2)] == [999_999, 0]


def test_same_data_varies_only_weights_and_order():
    settings = Settings(seed=3, epochs=10)
    fixed, free = (train_stack(settings, [3, 4], same_data=flag) for flag in (True, False))
    assert fixed[0].validation.loss[-1] == free[0].validation.loss[-1]
    assert len({each.validation.loss[-1] for each in (fixed[0], fixed[1], free[1])}) == 3


def test_slow_settings_get_fewer_seeds():
    assert affordable_seeds(Settings()) == 100
    assert affordable_seeds(Settings(hidden=128, batch_size=4, train_size=800, epochs=200)) < 5


def test_settings_out_of_range_are_refused():
    with pytest.raises(InputError, match="noise must be from 0 to 100"):
        Settings(noise=float("nan"))
