"""Stopping beside its rivals, on runs that were written by hand."""

from dataclasses import replace

import numpy as np
import pytest

from core.network.cures import (
    Treatment,
    compare_cures,
    cures_in_stages,
    seeds_to_compare,
    tries,
    without_cures,
)
from core.network.settings import Settings
from core.network.wording.cures import against_stopping, how_they_were_compared
from tests.support.runs import scripted_cures

PLAIN = Settings()
CURES = compare_cures(PLAIN, scripted_cures(PLAIN), patience=2)


def test_a_strength_is_chosen_on_validation_and_every_try_is_paid_for():
    # Weight decay 0.03 has the best test score, which must not be what chooses.
    assert CURES.stopped["weight decay"].chosen == Settings(weight_decay=0.01)
    costs = [[each.epochs for each in way.values()] for way in (CURES.to_the_end, CURES.stopped)]
    assert costs == [[8, 24, 24, 24, 16], [4, 12, 12, 12, 8]]
    assert against_stopping(CURES) == (
        "Tuned weight decay does about as well as stopping.",
        "It scores 80.0%, and its three tries take 24 epochs. Stopping scores 80.0% in 4. Weight "
        "decay with stopping scores 85.0%, which beats either alone. The highest score is 92.0%: "
        "twice the data, with stopping.",
    )


def scoring(*accuracies):
    return Treatment(np.array(accuracies), 24, PLAIN)


@pytest.mark.parametrize(
    ("decay", "words"),
    [
        (scoring(0.89, 0.91), ("does better than", "no clear gain")),
        (scoring(0.74, 0.76), ("does worse than", "beats either")),
        (scoring(0.72, 0.98), ("about as well as", "no clear gain")),  # 5 points, within its error
        (scoring(0.8, np.nan), ("no fair comparison",)),
    ],
)
def test_the_finding_follows_the_figures(decay, words):
    cures = replace(CURES, to_the_end=CURES.to_the_end | {"weight decay": decay})
    assert all(word in str(against_stopping(cures)) for word in words)


def test_a_large_training_set_cannot_be_doubled():
    large = Settings(train_size=401)
    cures = compare_cures(large, scripted_cures(large), patience=2)
    assert "more data" not in cures.stopped and "more data" in tries(Settings(train_size=400))
    assert how_they_were_compared(cures, large, 2).endswith("to double the training set.")


def test_every_try_is_trained_on_the_same_seeds():
    small = without_cures(Settings(9, train_size=50, hidden=4, epochs=10, dropout=0.5))
    *_, trained = cures_in_stages(small)
    assert (small.dropout, len(trained), seeds_to_compare(PLAIN)) == (0, 11, 20)
    assert all([run.seed for run in runs] == list(range(20)) for runs in trained.values())
