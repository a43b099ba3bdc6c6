"""Each threshold of the diagnosis, from just above it and just below."""

import numpy as np
import pytest

from core import advise
from core.logs.pace import has_gaps
from core.logs.series import Series


def kind(**curves):
    return advise(curves).diagnosis


def best_before_the_last(waited, checks):
    return np.linspace(2, 1, checks - waited).tolist() + [2.5] * waited


@pytest.mark.parametrize(
    ("curves", "diagnosis"),
    [
        ({"val_loss": [1.5, 1, 11.5]}, "diverged"),  # ten times the best loss above it
        ({"val_loss": [1.5, 1, 10.5]}, "overfits"),
        ({"val_loss": [4, 3, 1, 32]}, "diverged"),  # and ten times what was gained
        ({"val_loss": [4, 3, 1, 30]}, "overfits"),
        ({"val_acc": [0.5, 0.9, 0.44]}, "diverged"),  # half the best score, and below the first
        ({"val_acc": [0.5, 0.9, 0.46]}, "overfits"),
        ({"val_acc": [0.1, 0.9, 0.4]}, "overfits"),
        ({"val_acc": [0.5, 0.6, 0.9, 0.8, 0.44]}, "diverged"),
    ],
)
def test_a_blow_up(curves, diagnosis):
    assert kind(**curves) == diagnosis


@pytest.mark.parametrize(
    ("eighths", "swing", "diagnosis"),
    [
        ([2, 1, 1, 1, 1, 1, 1, 1.011], 0, "overfits"),
        ([2, 1, 1, 1, 1, 1, 1, 1.009], 0, "levels off"),
        ([2, *[1.003] * 6, 1], 0, "still improving"),
        ([2, *[1.0015] * 6, 1], 0, "levels off"),
        # The seventh counts as its mean with the sixth, since it may be a lucky one.
        ([2, 1.5, 1.2, 1.1, 1.05, 1.005, 1, 1], 0, "still improving"),
        ([2, 1.5, 1.2, 1.1, 1.05, 1.003, 1, 1], 0, "levels off"),
        ([2, 1.5, 1.2, 1.1, 1.05, 1.001, 1.009, 1], 0, "levels off"),
        # Second differences of 0.08, over 16 checks a stretch, are a noise of 0.02.
        ([2, 1, 1, 1, 1, 1, 1, 1.041], 0.04, "overfits"),
        ([2, 1, 1, 1, 1, 1, 1, 1.039], 0.04, "levels off"),
        ([2, *[1.011] * 6, 1], 0.04, "still improving"),
        ([2, *[1.009] * 6, 1], 0.04, "levels off"),
    ],
)
def test_the_last_eighth_against_the_others(eighths, swing, diagnosis):
    assert kind(val_loss=np.repeat(eighths, 16) + np.tile([0, swing], 64)) == diagnosis


@pytest.mark.parametrize(
    ("losses", "diagnosis"),
    [
        ([2, 1], "still improving"),
        ([1, 2], "overfits"),
        ([2, 1.5, 1, 1], "levels off"),
        ([2, 1.8, 1.5, 1, 1], "still improving"),
        ([2, 1, 1.1, 1, 1.1, 1, 1.1], "overfits"),  # too short to measure its noise
        ([2, 1, 1.1, 1, 1.1, 1, 1.1, 1.1], "levels off"),
        ([2, 1.4, 1.36, 1.3, 1.36, 1.28, 1.27, 1.29, 1.38, 1.41], "overfits"),  # three rises
        ([2, 1.4, 1.36, 1.3, 1.36, 1.28, 1.27, 1.38, 1.29, 1.41], "levels off"),
        ([2] + [1] * 75 + [1.5] * 4, "levels off"),  # less than half of the last eighth
        ([2] + [1] * 74 + [1.5] * 5, "overfits"),
    ],
)
def test_short_curves_and_short_rises(losses, diagnosis):
    assert kind(val_loss=losses) == diagnosis


def test_one_check_after_the_warm_up_has_no_trend():
    assert advise({"val_loss": [3, 2, 1]}, warm_up=2).diagnosis == "levels off"


@pytest.mark.parametrize(
    ("start", "end", "diagnosis"),
    [(3, 2.11, "diverged"), (3, 2.09, "overfits"), (9, 2.36, "diverged"), (9, 2.34, "overfits")],
)
def test_training_worsens_by_a_twentieth_of_its_loss_and_of_its_gain(start, end, diagnosis):
    # From 2 at the best check, it rises evenly to `end`, and stays there for the last 20 checks.
    training = [start] * 19 + np.linspace(2, end, 61).tolist() + [end] * 20
    advice = advise({"val_loss": best_before_the_last(80, 100), "loss": training})
    assert advice.diagnosis == diagnosis
    assert ("gets worse too" in advice.explanation) == (diagnosis == "diverged")


@pytest.mark.parametrize("training", [[0.3] * 5 + [0.6] * 5, [0.5, 0.7, 0.3, 0.6, 0.4] * 2])
def test_the_jumps_of_a_batchs_loss_are_no_divergence(training):
    assert kind(val_loss=[0.9, 0.6, 0.5, *np.linspace(0.55, 0.8, 7)], loss=training) == "overfits"


def test_a_blow_up_says_nothing_of_the_training_curve():
    assert "training" not in advise({"val_loss": [2, 1, 1e30]}).explanation


def steps_with(gap, times, checks):
    return np.cumsum([0] + [gap] * times + [1] * (checks - times - 1))


@pytest.mark.parametrize(
    ("steps", "is_flagged"),
    [
        (steps_with(2.6, 1, 4), True),
        (steps_with(2.4, 1, 4), False),
        (np.array([9, 8, 9, 10, 20]), False),
        # Exporters sample a curve down to one of these lengths.
        *((steps_with(1.4, 1, checks), True) for checks in (500, 1000, 1500)),
        (steps_with(1.2, 1, 1000), False),
        (steps_with(1.4, 1, 999), False),
        (steps_with(1.4, 50, 201), True),
        (steps_with(1.4, 30, 201), False),
        (steps_with(1.4, 50, 200), False),
    ],
)
def test_gaps(steps, is_flagged):
    values, epochs = np.ones(len(steps)), np.arange(len(steps))
    assert has_gaps(Series("val_loss", values, {"step": steps})) == is_flagged
    assert not has_gaps(Series("val_loss", values, {"step": steps, "epoch": epochs}))
