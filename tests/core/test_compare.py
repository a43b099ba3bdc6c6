"""Every figure and verdict of a comparison, on recordings that were written by hand."""

import numpy as np
import pytest

from core.errors import InputError
from core.search.compare import (
    compare,
    interval,
    judge,
    mean_over_orders,
    order_count,
    trial_orders,
    usual_budget,
)
from core.search.overview import claims
from core.search.patience import enough_patience, means_by_patience
from core.search.replay import Tuning
from core.search.same_trials import run_same_trials
from core.search.wording import same_trials as say
from core.search.wording.details import which_patience
from tests.support.recordings import LADDER, THREE, alike, curve, replay_by_hand

NAN, EQUAL = float("nan"), "no difference that can be told"


@pytest.fixture
def three(tmp_path):
    return replay_by_hand(tmp_path, THREE, LADDER)


def test_means_and_differences(three):
    found = compare(three, patience=2)
    tuned, stopped = found.means["tuned"], found.means["early_stopping"]
    assert list(found.means) == ["tuned", "early_stopping", "pruned", "scouted"]
    assert [
        tuned.seconds,
        tuned.trials,
        tuned.validation_loss,
        *tuned.test.values(),
    ] == pytest.approx([16, 3, 0.7, 0.8, 0.3])
    assert [stopped.seconds, stopped.validation_loss, *stopped.test.values()] == pytest.approx(
        [25, 0.5, 0.6, 0.5]
    )
    difference = found.against_tuned["early_stopping"]
    assert difference.times_cheaper.value == pytest.approx(16 / 25)
    loss, recall = difference.test["log_loss"], difference.test["recall"]
    assert (loss.value, loss.verdict, recall.value, recall.verdict) == (
        pytest.approx(-0.2),
        "better",
        pytest.approx(0.2),
        "better",
    )
    # Redrawn, the trials can all be the third, which scores 0.82 against 1.0. Any other gains 0.2.
    assert (loss.low, loss.high) == pytest.approx((-0.2, -0.18))
    assert (recall.low, recall.high) == pytest.approx((0.18, 0.2))


def test_one_trial_a_search_is_the_mean_of_the_trials(three):
    found = compare(three, patience=2, trials=1).means["early_stopping"]
    assert found.trials == 1
    assert found.seconds == pytest.approx((6 + 10 + 9) / 3, abs=0.3)
    assert found.validation_loss == pytest.approx((0.7 + 0.5 + 0.72) / 3, abs=0.02)


def test_with_a_budget_every_search_spends_it(tmp_path):
    replay = replay_by_hand(
        tmp_path, alike(10, validation=[0.9, 0.8, 0.85, 0.9], train=1, monitor=1)
    )
    means = compare(replay, patience=1, budget=12).means
    assert [(search.seconds, search.trials, search.out_of_trials) for search in means.values()] == [
        (12, 3, False),
        (12, 2, False),
        (12, 2, False),
    ]
    with pytest.raises(InputError, match="above 0"):
        compare(replay, budget=0)
    assert compare(replay, budget=0.5).means["tuned"].test == pytest.approx(
        {"log_loss": NAN, "recall": NAN}, nan_ok=True
    )


def test_a_mean_leaves_out_searches_without_a_model(tmp_path):
    replay = replay_by_hand(tmp_path, [curve([0.4], train=1), curve([0.2], train=5)])
    assert mean_over_orders(replay, Tuning(), 1, 2).validation_loss == pytest.approx(0.4)


def test_an_interval_holds_95_percent():
    assert interval(np.append(np.arange(1001.0), [NAN, np.inf])) == (25, 975)
    assert interval(np.array([NAN])) == pytest.approx((NAN, NAN), nan_ok=True)
    assert interval(np.array([3.0])) == (3, 3)


@pytest.mark.parametrize(
    ("gap", "metric", "verdict"),
    [
        (-0.02, "log_loss", "better"),
        (0.02, "log_loss", "worse"),
        (0.01, "log_loss", EQUAL),
        (-0.01, "rmse", EQUAL),
        (0.02, "recall", "better"),
        (-0.02, "recall", "worse"),
        (0.59, "log_loss", "worse"),
        (NAN, "auc", EQUAL),
    ],
)
def test_a_difference_is_real_only_beyond_the_test_sets_error(gap, metric, verdict):
    assert judge(gap, metric, test_error=0.01) == verdict


def eight_rounds(last_test=0.5, last_recall=0.5, monitor=0):
    """Patience 2 ends at round 4 and keeps round 2. Tuning takes all eight."""
    test, recall = [0.5] * 7 + [last_test], [0.5] * 7 + [last_recall]
    return alike(3, validation=[0.9, 0.4] + [0.6] * 6, monitor=monitor, test=test, recall=recall)


CHEAPER = "is 2.0× cheaper than tuning, and its model is"


@pytest.mark.parametrize(
    ("trials", "holds", "sentence"),
    [
        (eight_rounds(), True, f"{CHEAPER} as good."),
        (eight_rounds(0.6), True, f"{CHEAPER} better on test log loss."),
        (eight_rounds(0.4), False, f"{CHEAPER} worse on test log loss."),
        (
            eight_rounds(0.6, 0.6),
            False,
            f"{CHEAPER} worse on test recall at 5% false positives and better on test log loss.",
        ),
        (
            eight_rounds(monitor=0.05),
            False,
            "is 1.9× cheaper than tuning, and its model is as good.",
        ),
        (eight_rounds(monitor=1), False, "costs as much as tuning, and its model is as good."),
        (eight_rounds(monitor=3), False, "is 2.0× dearer than tuning, and its model is as good."),
    ],
)
def test_the_articles_claim(tmp_path, trials, holds, sentence):
    result = run_same_trials(replay_by_hand(tmp_path, trials), patience=2)
    assert result.stopping.bears_out_the_article == holds
    assert say.verdict(result) == f"Patience 2 {sentence}"


def test_no_model_is_not_as_good(tmp_path):
    result = run_same_trials(replay_by_hand(tmp_path, [curve([0.5] + [NAN] * 19)]), patience=1)
    assert say.verdict(result).endswith("their scores cannot be compared.")
    assert not result.stopping.bears_out_the_article


def test_each_trials_time_adds_up_to_the_total(three):
    whole, part = run_same_trials(three, 2), run_same_trials(three, 2, trials=2)
    assert [seconds.tolist() for seconds in whole.seconds.values()] == [[6, 8, 2], [6, 10, 9]]
    assert part.seconds["tuned"] == pytest.approx([16 / 3] * 2, abs=0.4)
    assert part.seconds["tuned"].sum() == pytest.approx(part.means["tuned"].seconds)


@pytest.mark.parametrize(
    ("monitor", "verdict"), [(0, "better"), (0.5, "better"), (1, EQUAL), (3, "worse")]
)
def test_the_verdict_on_time(tmp_path, monitor, verdict):
    claim = run_same_trials(replay_by_hand(tmp_path, eight_rounds(monitor=monitor)), 2).stopping
    assert (claim.times_cheaper.verdict, claim.times_cheaper.low) == (
        verdict,
        pytest.approx(2 / (1 + monitor)),
    )


def test_the_usual_budget_is_a_quarter_of_the_articles_search(three):
    assert (usual_budget(three), usual_budget(three, 1), usual_budget(three, 9)) == (
        33 / 4,
        11 / 4,
        33 / 4,
    )


def test_orders_are_shuffles_and_a_long_recording_gets_fewer(three):
    orders = trial_orders(three)
    assert orders.shape == (200, 3) and len(np.unique(orders, axis=0)) == 6
    assert [order_count(trials) for trials in (1000, 2000, 10_000, 50_000)] == [200, 100, 20, 20]


def test_which_patience_is_enough(tmp_path):
    replay = replay_by_hand(
        tmp_path, [curve([0.9, 0.5, 0.6, 0.6, 0.4, 0.6, 0.6, 0.6, 0.6, 0.3999])]
    )
    means = means_by_patience(replay, including=4)
    assert {
        patience: search.validation_loss for patience, search in means.items()
    } == pytest.approx({1: 0.5, 2: 0.5, 3: 0.4, 4: 0.4, 5: 0.3999, 10: 0.3999})
    assert enough_patience(means) == 3
    assert enough_patience(means_by_patience(replay, budget=0.1)) is None


def test_a_few_trials_cannot_say_which_patience_is_enough():
    assert which_patience(1, 30, None, "auc").headline == "For 30 trials, patience 1 is enough."
    assert which_patience(1, 6, None, "auc").headline == (
        "With only 6 trials, this cannot say which patience is enough."
    )


def test_a_long_recording_is_swept_over_round_patiences(tmp_path):
    replay = replay_by_hand(tmp_path, [curve([0.5] * 2500)])
    assert list(means_by_patience(replay)) == [
        *(1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 300, 500, 1000, 2000, 2500)
    ]


def test_the_overview_counts_where_the_claim_holds(tmp_path):
    def long(best_round):
        losses = [0.9] * (best_round - 1) + [0.5] * (4001 - best_round)
        return claims(replay_by_hand(tmp_path, alike(4, validation=losses, monitor=0)))

    quick, slow = long(2), long(300)
    assert quick.as_recorded.times_cheaper.value == pytest.approx(4000 / 102)
    assert quick.at_other_cap.times_cheaper.value == pytest.approx(1000 / 102)
    assert (quick.enough_patience, slow.enough_patience) == (1, 300)
    assert say.claim_in_short(slow.as_recorded).startswith(
        "Fails: 39.6× cheaper, but worse on test log loss and recall"
    )
    finding = say.overview([quick, slow])
    assert finding.headline.endswith("on 1 of 2 recordings.") and finding.detail.endswith("on 1.")
