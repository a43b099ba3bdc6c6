import math

import lightgbm
import numpy as np
import pytest

from core.errors import InputError
from core.stopping import History, Outcome, early_stop
from core.sweep import patience_grid, sweep
from core.thinning import points_to_draw

NAN = math.nan


def random_cases(count=400):
    """Coarse values, so that ties and gains of exactly min_delta are common."""
    rng = np.random.default_rng(0)
    for _ in range(count):
        curve = rng.integers(-2, 3, rng.integers(1, 40)).cumsum() / 4
        yield (
            curve,
            int(rng.integers(1, 9)),
            rng.choice([0, 0.25, 0.6]).item(),
            bool(rng.integers(2)),
        )


def lightgbm_decides(curve, patience, min_delta, maximize, monkeypatch):
    """Train for real, with a metric that reads from the curve."""
    values, messages = iter(curve), []
    monkeypatch.setattr(lightgbm.callback, "_log_info", messages.append)
    data = lightgbm.Dataset(np.arange(40.0)[:, None], np.arange(40) % 2)
    booster = lightgbm.train(
        {"metric": "None", "verbosity": -1, "num_threads": 1},
        data,
        len(curve),
        valid_sets=[data.create_valid(np.zeros((2, 1)), [0, 1])],
        feval=lambda *_: ("scripted", next(values), maximize),
        callbacks=[lightgbm.early_stopping(patience, min_delta=min_delta)],
        keep_training_booster=True,
    )
    stopped = messages[-1].startswith("Early stopping")
    return booster.best_iteration, len(curve) - len(list(values)) if stopped else None


def test_decides_as_lightgbm_does(monkeypatch):
    endings = set()
    for case in random_cases():
        outcome = early_stop(*case)
        assert (outcome.kept, outcome.stopped) == lightgbm_decides(*case, monkeypatch), case
        endings.add(outcome.stopped is None)
    assert endings == {True, False}


@pytest.mark.parametrize(
    ("curve", "patience", "expected"),
    [
        ([3, 2, 2, 2], 2, Outcome(2, 4, 2, 4)),  # patience ends on the last check: a stop
        ([3, 2, 2, 2], 3, Outcome(2, None, 2, 4)),
        ([3, 2, NAN, NAN, 1], 2, Outcome(2, 4, 5, 4)),
        ([NAN, 2, 3], 2, Outcome(2, None, 2, 3)),
        ([NAN, NAN, 1], 2, Outcome(None, 2, 3, 2)),
        ([NAN, math.inf], 5, Outcome(None, None, None, 2)),
        ([], 1, Outcome(None, None, None, 0)),
        ([2, 1], 10**30, Outcome(2, None, 2, 2)),
    ],
)
def test_edges(curve, patience, expected):
    assert early_stop(curve, patience) == expected


def test_min_delta_can_hide_the_best():
    assert early_stop([1.0, 0.95, 0.92, 0.93], 3, min_delta=0.1) == Outcome(1, 4, 3, 4)


@pytest.mark.parametrize(("patience", "min_delta"), [(0, 0), (1, -0.1), (1, NAN)])
def test_refuses_nonsense(patience, min_delta):
    with pytest.raises(InputError):
        early_stop([1, 2], patience, min_delta)


def test_sweep_counter_and_needed_patience_agree_with_the_rule():
    for curve, patience, *options in random_cases(150):
        history, outcome = History(curve, *options), early_stop(curve, patience, *options)
        swept = sweep([history], np.array([patience]))
        assert (swept.kept[0, 0], swept.trained[0, 0]) == (outcome.kept, outcome.trained)
        assert history.best_so_far()[outcome.trained - 1] == outcome.kept
        final = history.stop(len(curve)).kept
        reaching = [p for p in range(1, len(curve) + 1) if history.stop(p).kept == final]
        assert history.patience_needed() == reaching[0]


def test_grid_holds_the_chosen_patience():
    assert patience_grid(4, 9).tolist() == [1, 2, 3, 4, 9]
    assert {1, 777, 100_000} <= set(patience_grid(100_000, 777))


def test_thinning_keeps_extremes_and_marks():
    curve = np.random.default_rng(0).normal(size=100_001)
    shown = points_to_draw(curve, 12_345)
    assert len(shown) < 1000
    assert {0, 12_344, 100_000, curve.argmin(), curve.argmax()} <= set(shown)
