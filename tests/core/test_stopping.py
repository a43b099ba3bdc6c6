import math

import lightgbm
import numpy as np
import pytest

from core.errors import InputError
from core.stopping import History, Outcome, PatienceCounter, Rule, apply_rule, early_stop, value_at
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


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        (Rule(2), Outcome(1, 3, 1, 3)),
        (Rule(2, keep_best=False), Outcome(3, 3, 1, 3)),
        (Rule(9, keep_best=False), Outcome(7, None, 1, 7)),
        (Rule(2, warm_up=1), Outcome(4, 6, 7, 6)),
        (Rule(2, maximize=True), Outcome(2, 4, 2, 4)),
        (Rule(2, warm_up=7), Outcome(None, None, None, 7)),
    ],
)
def test_each_setting_of_the_rule(rule, expected):
    assert apply_rule(rule, [1, 9, 8, 5, 6, 7, 4]) == expected


def test_a_warm_up_is_no_fewer_than_0_checks():
    with pytest.raises(InputError, match="warm-up"):
        Rule(warm_up=-1)


def test_the_index_by_hand():
    history = History([5, 6, 4, 4, 7, 3, 9])
    assert (history.improvements.tolist(), history.pauses.tolist()) == ([1, 3, 6], [0, 1, 2])
    assert (history.best, history.last_improvement, history.patience_needed) == (6, 6, 3)
    leaders, waited = history.counter_at(np.arange(1, 8))
    assert (leaders.tolist(), waited.tolist()) == ([1, 1, 3, 3, 3, 6, 6], [0, 1, 0, 1, 2, 0, 1])
    nothing = History([NAN])
    assert (nothing.best, nothing.last_improvement, nothing.patience_needed) == (None, 0, 1)
    assert value_at(history.values, 2) == 6 and math.isnan(value_at(history.values, None))


def test_the_sweep_by_hand():
    histories = [History([5, 6, 4, 4, 7, 3, 9]), History([NAN, NAN, 1]), History([NAN])]
    swept = sweep(histories, np.array([1, 2, 3]))
    assert swept.kept.tolist() == [[1, 3, 6], [0, 0, 3], [0, 0, 0]]
    assert swept.trained.tolist() == [[2, 5, 7], [1, 2, 3], [1, 1, 1]]
    assert swept.misses_best.tolist() == [[True, True, False], [True, True, False], [True] * 3]


def test_the_index_gives_what_the_counter_counts():
    """Two ways to the same answers: one looks them up, the other walks the curve."""
    rng = np.random.default_rng(1)
    for curve, patience, min_delta, maximize in random_cases():
        curve[rng.random(len(curve)) < 0.1] = NAN
        rule = Rule(patience, min_delta, maximize, bool(rng.integers(2)), int(rng.integers(4)))
        history, outcome, counter = (
            History(curve, rule),
            apply_rule(rule, curve),
            PatienceCounter(rule),
        )
        assert tuple(map(int, history.ends(patience))) == (outcome.kept or 0, outcome.trained)
        for check, value in enumerate(curve, start=1):
            counter.should_stop(value)
            assert history.counter_at(np.array(check)) == (counter.best_check, counter.waited)


def test_grid_holds_the_chosen_patience():
    assert patience_grid(4, 9).tolist() == [1, 2, 3, 4, 9]
    assert patience_grid(60).tolist() == list(range(1, 61))
    assert 61 in patience_grid(61) and len(patience_grid(61)) < 60
    assert patience_grid(1000, points=4).tolist() == [1, 10, 100, 1000]
    assert {1, 777, 100_000} <= set(patience_grid(100_000, 777))


def test_thinning_keeps_extremes_and_marks():
    curve = np.random.default_rng(0).normal(size=100_001)
    shown = points_to_draw(curve, 12_345)
    assert len(shown) < 1000
    assert {0, 12_344, 100_000, curve.argmin(), curve.argmax()} <= set(shown)
