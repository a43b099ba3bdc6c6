"""What a run's training curve, learning rate and other scores add to the watched curve."""

import numpy as np
import pytest

from core import advise
from core.logs.related_series import at_checks
from core.logs.series import Series


def logged(values, rows=None, **positions):
    counters = {name: np.array(at, float) for name, at in positions.items()}
    return Series("loss", np.array(values, float), counters, rows and np.array(rows))


def test_another_series_at_each_check():
    dense, checks = logged([1, 2, 3, 5], step=[1, 2, 3, 4]), logged([0] * 3, step=[2, 4, 9])
    assert at_checks(dense, checks, mean=True).tolist() == [1.5, 4, 5]
    assert at_checks(dense, checks, mean=False).tolist() == [2, 5, 5]
    sparse = logged([1, 2], step=[2, 4])
    assert at_checks(sparse, checks, mean=True).tolist() == [1, 2, 2]


def test_rows_line_them_up_if_a_counter_restarts_or_only_one_has_it():
    checks = logged([0, 0], [2, 5], step=[2, 4])
    for counter in {"step": [1, 2, 1, 2]}, {}:
        dense = logged([1, 2, 3, 5], [0, 1, 3, 4], **counter)
        assert at_checks(dense, checks, mean=True).tolist() == [1.5, 4]
    assert at_checks(logged([1, 2, 3]), checks, mean=True) is None


def test_the_training_curve_is_the_same_metric_at_the_nearest_length():
    def training(**curves):
        return advise(curves).review.training.tolist()

    assert training(val_mae=[5, 4], train_mse=[9, 8], train_mae=[3, 2]) == [3, 2]
    assert training(val_loss=[5, 4], train_total_loss=[3, 2]) == [3, 2]
    assert training(val_loss=[5, 4], train_loss_step=[3, 2]) == [3, 2]
    assert training(val_loss=[5, 4, 3], loss=[9, 8], train_loss=[3, 2, 1]) == [3, 2, 1]


@pytest.mark.parametrize(
    ("losses", "patiences"),
    [
        ([1, 2, 2, 0.9985, 2, 2, 2, 2], [3, 0]),  # a thousandth better, at the drop itself
        ([1, 2, 2, 0.9995, 2, 2, 2, 2], [0, 0]),
        ([1, 2, 2, 2, 2, 0.9, 2, 2], [5, 0]),
        ([1, 2, 2, 2, 2, 2, 0.9, 2], [0, 6]),
        ([1, 2, 2, 2, 2, 2, 2, 0.9], [0, 7]),
        ([1, 2, 0.9, 2, 2, 2, 2, 2], [0, 0]),  # the gain came before it
        ([1, 2, 0.9, 0.95, 2, 2, 2, 2], [0, 0]),
    ],
)
def test_a_drop_helped_if_a_new_best_came_before_the_next(losses, patiences):
    drops = advise({"val_loss": losses, "lr": [0.1] * 3 + [0.01] * 3 + [0.001] * 2}).review.drops
    assert [(drop.check, drop.patience) for drop in drops] == list(
        zip([4, 7], patiences, strict=True)
    )


def test_twenty_drops_are_marked_at_most():
    log = {"val_loss": np.linspace(2, 1, 60), "lr": np.repeat(0.5 ** np.arange(30), 2)}
    assert [drop.check for drop in advise(log).review.drops] == list(range(3, 43, 2))


def test_a_rate_logged_every_step_counts_at_its_latest_value():
    rows = [{"step": step, "lr": 0.1 if step < 30 else 0.01} for step in range(1, 41)]
    rows += [{"step": step, "eval_loss": 1 / step} for step in (10, 20, 30, 40)]
    assert [
        drop.check for drop in advise(sorted(rows, key=lambda row: row["step"])).review.drops
    ] == [3]


def test_a_score_disagrees_if_it_loses_a_hundredth_of_its_distance_from_perfect():
    def disagreement(at_ours):
        log = {"val_loss": [4, 3, 1, 2, 2], "val_acc": [0.1, 0.2, at_ours, 0.3, 0.5]}
        return advise(log).review.disagreement

    found = disagreement(0.494)
    assert (found.best, found.value_there, found.value_at_ours) == (5, 0.5, 0.494)
    assert disagreement(0.496) is None
