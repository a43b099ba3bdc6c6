"""The action that leads the advice, and the length of the next run."""

import numpy as np
import pytest

from core import advise
from core.logs.lines import LIBRARIES
from tests.support.logs import TRAIN, VAL, keras_console

FLAT = [2, 1.5, 1, *[1.005] * 27]


@pytest.mark.parametrize(
    ("log", "headline", "limit"),
    [
        (keras_console(VAL, 12), "Keep the best weights. Going back", 12),
        (keras_console(FLAT, 30), "Use patience", 30),
        (keras_console([*FLAT[:-1], 1.011], 30), "Keep the best weights.", 30),
        (keras_console(TRAIN, 12), "Train longer. Double its length: the lines allow 24", 24),
        (keras_console(TRAIN, 15), "Train longer. Let it finish its plan: the lines allow 15", 15),
        (keras_console([3, 2, 1e9], 3), "Lower the learning rate.", 3),
        ({"val_loss": TRAIN}, "Train longer.", 24),
        ([{"val_loss": TRAIN[:3]}, {"val_loss": VAL}], "Train longer. The lines allow 12", 12),
        ({"epoch": range(41, 53), "val_loss": VAL}, "Keep the best weights.", 52),
    ],
)
def test_the_action_and_the_limit(log, headline, limit):
    advice = advise(log)
    assert headline in advice.explanation and advice.as_json()["lines"]["limit"] == limit


def test_a_training_curve_gives_no_advice_to_train_longer():
    advice = advise({"loss": TRAIN}, metric="loss")
    assert advice.action == "log a validation curve" and "Train longer" not in repr(advice)


@pytest.mark.parametrize("library", sorted(set(LIBRARIES) - {"scikit-learn"}))
def test_a_patience_of_ones_own_is_never_altered(library):
    advice = advise({"val_loss": VAL}, 500, library=library)
    assert (advice.patience, advice.lines.patience, advice.lines.limit) == (500, 500, 12)
    assert "so it cannot stop it" in repr(advice)


def random_log(rng):
    checks, apart = int(rng.integers(2, 40)), rng.choice([1, 1, 5, 0.25])
    epochs = apart * np.arange(1, checks + 1)
    losses = 2 + np.cumsum(rng.normal(rng.choice([-0.05, 0, 0.02]), 0.05, checks)).clip(-1.9)
    planned = int(np.ceil(epochs[-1])) + int(rng.choice([0, 0, 30]))
    rows = [f"| {epoch} | {loss:.4f} |\n" for epoch, loss in zip(epochs, losses, strict=True)]
    card = f"- num_epochs: {planned}\n\n| Epoch | Validation Loss |\n|-|-|\n{''.join(rows)}"
    return card, planned / apart


@pytest.mark.parametrize("seed", range(40))
def test_the_limit_and_the_patience_fit_any_run(seed):
    log, planned_checks = random_log(np.random.default_rng(seed))
    advice = advise(log)
    grows = advice.diagnosis == "still improving"
    assert advice.lines.limit == int(planned_checks * (2 if grows else 1))
    assert advice.recommended_range[0] <= advice.patience <= advice.recommended_range[1]
    for library in LIBRARIES:
        lines = advise(log, library=library).lines
        assert lines.patience < lines.limit and advice.best <= lines.limit
        compile(lines.code, library, "exec")


def test_keeping_the_best_says_whether_the_lines_reach_it():
    def said(patience, **rule):
        return advise({"val_loss": VAL}, patience, **rule).explanation

    gain = "Going back from the last check to check 6 gains 0.25 of val_loss. "
    assert said(3).endswith(f"{gain}The lines below do that.")
    assert said(2).endswith(
        f"{gain}The lines below keep the best check that their patience reaches."
    )
    assert said(3, keep_best=False).endswith(f"{gain}You chose to keep the last.")


def test_a_log_that_shows_part_of_a_run_is_not_called_whole():
    stopped = advise(keras_console(VAL, 100, "Early stopping"), 3)
    assert "It had begun to get worse after check 6." in stopped.explanation
    for advice in stopped, advise({"epoch": range(41, 53), "val_loss": VAL}, 3):
        assert "keeps check 6, the best that this log shows." in repr(advice)
    assert "before its log ends, and keeps check 6." in repr(advise({"val_loss": VAL}, 50))


@pytest.mark.parametrize(("apart", "epochs"), [(0.24, "3"), (0.2, "2.4")])
def test_with_no_plan_a_run_fills_its_last_epoch_only_if_no_check_was_due(apart, epochs):
    log = {"epoch": apart * np.arange(1, 13), "eval_loss": VAL}
    assert f"num_train_epochs={epochs}," in advise(log).lines.code
