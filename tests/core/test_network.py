from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import log_loss

from core.errors import InputError
from core.network import run as run_module
from core.network.batches import dropout_masks
from core.network.digits import load_digits, make_split
from core.network.model import Weights, backward, decay_rates, forward, initial_weights
from core.network.patience import patience_effects
from core.network.run import run, run_in_stages, run_together, scored_run
from core.network.scoring import answers, score
from core.network.settings import Settings
from core.network.study import (
    PUBLISHED_CROSS_CHECK,
    affordable_seeds,
    study,
    summarise,
    train_stack,
)
from core.network.wording.run import WATCHED
from core.stopping import Rule
from tests.support.reference import DIGITS, reference_loop


def test_digits_are_scikit_learns():
    images, labels = load_digits()
    np.testing.assert_array_equal(images[:, :64], DIGITS.data / 16)
    np.testing.assert_array_equal(labels, DIGITS.target)


@pytest.mark.parametrize("weight_decay", [0, 0.3])
@pytest.mark.parametrize("dropout", [0, 0.4])
def test_gradient_matches_finite_differences(weight_decay, dropout):
    rng = np.random.default_rng(0)
    flat = initial_weights(5, rng).astype(float)[None]
    images, labels = (part[:7] for part in load_digits())
    images, targets = images.astype(float).T[None], np.eye(10)[labels].T[None]
    mask = (rng.random((1, 5, 7)) >= dropout) / (1 - dropout)

    def losses(stack):
        layers = Weights(stack)
        logits = layers.second @ (np.maximum(layers.first @ images, 0) * mask) + layers.second_bias
        entropy = (np.log(np.exp(logits).sum(1)) - (logits * targets).sum(1)).mean(1)
        squares = (layers.first[:, :, :64] ** 2).sum((1, 2)) + (layers.second**2).sum((1, 2))
        return entropy + weight_decay / 2 * squares

    found = Weights(np.empty_like(flat))
    backward(Weights(flat), (images, targets, mask if dropout else None), found)
    found.flat += decay_rates(Weights(flat), weight_decay) * flat
    nudges = 1e-6 * np.eye(flat.size)
    numerical = (losses(flat + nudges) - losses(flat - nudges)) / 2e-6
    np.testing.assert_allclose(found.flat[0], numerical, atol=1e-6)


def test_weight_decay_follows_mlp_classifier():
    # scikit-learn divides its alpha by each batch's size, so all batches must be equally large.
    losses, _, last = reference_loop(3, epochs=30, alpha=0.02 * 30, batch_size=30)
    ours = run(Settings(3, recipe="sklearn", batch_size=30, epochs=30, weight_decay=0.02))
    np.testing.assert_allclose(ours.validation.loss, losses, rtol=1e-3)
    assert ours.test.accuracy[-1] == pytest.approx(last, abs=0.002)


def test_dropout_drops_its_share_afresh_and_keeps_the_mean():
    rngs = [np.random.default_rng(seed) for seed in (1, 2)]
    first, second = (dropout_masks(Settings(dropout=0.2), rngs) for _ in range(2))
    assert first.shape == (2, 32, 299) and np.unique(first).tolist() == [0, 1.25]
    assert (first == 0).mean() == pytest.approx(0.2, abs=0.01)
    # Two independent masks agree on 0.2² + 0.8² of the units.
    for one, other in (first, second), first, (first[..., 1:], first[..., :-1]):
        assert (one == other).mean() == pytest.approx(0.68, abs=0.02)


@pytest.mark.parametrize(
    ("cure", "at_the_end"), [({"weight_decay": 0.003}, 0.827), ({"dropout": 0.5}, 0.868)]
)
def test_the_cures_score_as_an_independent_prototype_did(cure, at_the_end):
    summary = summarise([each.result(Rule()) for each in study(Settings(**cure), 16)])
    assert summary.accuracy_last == pytest.approx(at_the_end, abs=0.02)  # 0.777 with neither


def test_the_parts_of_the_loss_match_scikit_learns():
    split = make_split(Settings(), 0)
    flat = 3 * initial_weights(32, np.random.default_rng(0))[None]
    parts = scored_run(Settings(), split, flat).parts

    def probabilities(examples):
        odds = np.exp(forward(Weights(flat), examples.images.T)[1][0].T.astype(float))
        return odds / odds.sum(1)[:, None]

    def loss(examples, chosen):
        return log_loss(examples.labels[chosen], probabilities(examples)[chosen], labels=range(10))

    is_right = probabilities(split.validation).argmax(1) == split.validation.labels
    assert np.ravel(list(vars(parts).values())) == pytest.approx(
        [
            loss(split.train, split.train.labels == DIGITS.target[split.train.rows]),
            loss(split.validation, is_right),
            loss(split.validation, ~is_right),
            probabilities(split.validation).max(1).mean(),
        ],
        rel=1e-5,
    )


@pytest.mark.parametrize("recipe", ["lesson", "sklearn"])
def test_a_smaller_validation_set_leaves_the_other_two_alone(recipe):
    whole, small = (make_split(Settings(recipe=recipe, validation_size=n), 2) for n in (None, 50))
    assert len(small.validation.rows) == 50
    assert set(small.validation.rows) < set(whole.validation.rows)
    for one, other in (whole.train, small.train), (whole.test, small.test):
        assert (one.rows == other.rows).all() and (one.labels == other.labels).all()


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
    settings = Settings(seed=5, epochs=12, dropout=0.3)
    whole = run(settings)
    monkeypatch.setattr(run_module, "SECONDS_BETWEEN_YIELDS", 0)
    stages = list(run_in_stages(settings))
    assert [stage.epochs_done for stage in stages] == list(range(1, 13))
    np.testing.assert_array_equal(stages[-1].validation.loss, whole.validation.loss)
    np.testing.assert_array_equal(stages[-1].answers, whole.answers)
    np.testing.assert_array_equal(stages[-1].parts.confidence, whole.parts.confidence)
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
    usual = Settings(epochs=10, dropout=0.5, weight_decay=0.01)
    stack = [usual, replace(usual, seed=2, noise=50, noisy_validation=True, validation_size=20)]
    assert stack[0].shape == stack[1].shape != replace(usual, dropout=0.4).shape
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
