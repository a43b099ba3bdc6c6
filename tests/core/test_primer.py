import numpy as np
import pytest
from sklearn.ensemble import GradientBoostingRegressor

from core.search.primer import DEPTH, LEARNING_RATES, TREES, boost, primer
from core.search.wording import primer as say
from core.stopping import Rule


def test_two_trees_by_hand():
    # The mean is 4. With four points, a tree of depth 2 fits every error, so each halves them.
    assert boost(np.array([0.0, 2, 6, 8]), 0.5, trees=2).tolist() == [
        [4, 4, 4, 4],
        [2, 3, 5, 6],
        [1, 2.5, 5.5, 7],
    ]


def reference_losses(run):
    model = GradientBoostingRegressor(
        learning_rate=run.learning_rate, n_estimators=TREES, max_depth=DEPTH
    ).fit(run.training.x[:, None], run.training.y)
    return [
        np.square(list(model.staged_predict(points.x[:, None])) - points.y).mean(axis=1)
        for points in (run.training, run.validation)
    ]


@pytest.mark.parametrize("rate", LEARNING_RATES)
def test_the_primer_boosts_as_scikit_learn_does(rate):
    run = primer(rate)
    training, validation = reference_losses(run)
    np.testing.assert_allclose(run.training_loss, training, atol=1e-9)
    np.testing.assert_allclose(run.validation_loss, validation, atol=1e-6)
    best = validation.argmin() + 1
    assert f"keeps tree {best}, the best" in say.verdict(run, Rule(TREES))
    assert f"is {validation[-1] / validation.min() - 1:.0%} above" in say.too_many_trees(run)
    assert f" {best} at {rate:g}" in say.why_the_rate_matters().replace("trees at rate", "at")
