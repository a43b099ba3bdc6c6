"""Every figure and verdict of a comparison, on recordings that were written by hand."""

import numpy as np
import pytest

from core.errors import InputError
from core.search import wording as say
from core.search.compare import (
    Band,
    BudgetCurve,
    Means,
    Ranking,
    article_comparison,
    budget_curve,
    compare,
    interval,
    judge,
    mean_over_orders,
    order_count,
    ranking,
    times_sooner,
    trial_orders,
    usual_budget,
)
from core.search.decision import (
    best_patience,
    decide,
    enough_patience,
    findings,
    means_by_patience,
)
from core.search.refitting import refit_rounds
from core.search.replay import Stopping, Tuning
from tests.support.recordings import FINISH, LADDER, THREE, alike, curve, replay_by_hand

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


@pytest.mark.parametrize(
    ("trials", "holds", "sentence"),
    [
        (
            eight_rounds(),
            True,
            "is 2.0× cheaper than tuning, and scores as well: the article's claim holds here.",
        ),
        (
            eight_rounds(0.6),
            True,
            (
                "is 2.0× cheaper than tuning, with better test log loss: the article's "
                "claim holds here."
            ),
        ),
        (
            eight_rounds(0.4),
            False,
            (
                "is 2.0× cheaper than tuning, with worse test log loss: the article's "
                "claim fails here."
            ),
        ),
        (
            eight_rounds(0.5, 0.6),
            False,
            (
                "is 2.0× cheaper than tuning, with worse test recall: the article's "
                "claim fails here."
            ),
        ),
        (
            eight_rounds(monitor=0.05),
            False,
            (
                "is 1.9× cheaper than tuning, and scores as well: short of the article's "
                "half the time."
            ),
        ),
        (
            eight_rounds(monitor=1),
            False,
            "costs as much as tuning, and scores as well: short of the article's half the time.",
        ),
        (
            eight_rounds(monitor=3),
            False,
            (
                "is 2.0× dearer than tuning, and scores as well: short of the article's "
                "half the time."
            ),
        ),
    ],
)
def test_the_articles_claim(tmp_path, trials, holds, sentence):
    claim = article_comparison(replay_by_hand(tmp_path, trials), patience=2)
    assert (claim.bears_out_the_article, say.article_claim(claim, 2)) == (
        holds,
        f"Patience 2 {sentence}",
    )


@pytest.mark.parametrize(
    ("monitor", "verdict"), [(0, "better"), (0.5, "better"), (1, EQUAL), (3, "worse")]
)
def test_the_verdict_on_time(tmp_path, monitor, verdict):
    claim = article_comparison(replay_by_hand(tmp_path, eight_rounds(monitor=monitor)), 2)
    assert (claim.times_cheaper.verdict, claim.times_cheaper.low) == (
        verdict,
        pytest.approx(2 / (1 + monitor)),
    )


def scoring(**scores):
    return {
        name: Means(1, 1, 0, {"log_loss": score, "auc": score}) for name, score in scores.items()
    }


def test_the_verdict_for_the_same_cpu(three):
    def said(**scores):
        return say.for_the_same_cpu(scoring(**scores), 30, three.recording).removeprefix(
            "Given 30 s each, "
        )

    assert (
        said(tuned=0.88, early_stopping=0.29)
        == "stopping has the best test log loss: 0.2900, against 0.8800 for tuning."
    )
    assert (
        said(tuned=0.295, early_stopping=0.29)
        == "their test log loss differs only within the test set's error of ±0.0100."
    )
    assert said(tuned=0.5, early_stopping=0.295, scouted=0.29).startswith(
        "stopping and scouting tie for the best"
    )
    assert said(tuned=NAN, scouted=0.29).endswith("With tuning, there is no model yet.")
    assert said(tuned=NAN) == "no search gets as far as a model."
    assert ranking(scoring(tuned=0.9, scouted=0.7), "auc", 0.01) == Ranking(
        0.9, ["tuned"], ["scouted"], []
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


def test_a_budget_curve_is_the_mean_at_each_budget(tmp_path):
    # Sixteen trials of 4 s make the usual budget 16 s, so the clock runs from 0.25 s to 64 s.
    replay = replay_by_hand(tmp_path, alike(16, validation=[0.8, 0.6, 0.4, 0.2], monitor=0))
    found = budget_curve(replay, Stopping(9))
    assert found.seconds[::3].tolist() == pytest.approx([0.25, 0.5, 1, 2, 4, 8, 16, 32, 64])
    assert found.validation_loss.mean[::3].tolist() == pytest.approx(
        [NAN, NAN, 0.8, 0.6] + [0.2] * 5, nan_ok=True
    )
    assert [band.mean[-1] for band in found.test.values()] == pytest.approx([0.3, 0.8])


def test_the_band_holds_the_middle_half_of_the_orders(tmp_path):
    replay = replay_by_hand(tmp_path, [curve([loss / 10]) for loss in range(1, 11)])
    found = budget_curve(replay, Stopping(), trials=1).validation_loss
    assert (found.low[-1], found.high[-1]) == pytest.approx((0.3, 0.8), abs=0.051)
    assert found.low.shape == found.high.shape == found.mean.shape


def test_the_time_to_reach_a_loss():
    def through(*losses):
        return BudgetCurve(np.array([1.0, 4.0, 16.0]), Band(*[np.array(losses)] * 3), {})

    slow, fast = through(0.9, 0.7, 0.5), through(0.5, 0.4, 0.3)
    assert slow.seconds_to_reach(0.6 / 1.001) == pytest.approx(8)
    assert (slow.seconds_to_reach(0.95), through(NAN, 0.5, 0.4).seconds_to_reach(0.6)) == (1, 4)
    assert times_sooner(fast, slow, 0.5 / 1.001) == pytest.approx(16)
    assert times_sooner(fast, through(0.9, 0.7, 0.4), 0.4 / 1.001) == pytest.approx(16 / 4)
    assert through(0.9, 0.8, 0.4).seconds_to_reach(0.7 / 1.001) == pytest.approx(4 * 4**0.25)
    assert np.isnan(times_sooner(slow, fast, 0.3))
    assert say.scouting_against("stopping", 0.5).endswith("with 2.0× more CPU.")
    assert "never reaches" in say.scouting_against("stopping", NAN)


def test_which_patience_is_enough(tmp_path):
    replay = replay_by_hand(
        tmp_path, [curve([0.9, 0.5, 0.6, 0.6, 0.4, 0.6, 0.6, 0.6, 0.6, 0.3999])]
    )
    means = means_by_patience(replay, including=4)
    assert {
        patience: search.validation_loss for patience, search in means.items()
    } == pytest.approx({1: 0.5, 2: 0.5, 3: 0.4, 4: 0.4, 5: 0.3999, 10: 0.3999})
    assert (enough_patience(means), best_patience(means)) == (3, 5)
    nothing = means_by_patience(replay, budget=0.1)
    assert (enough_patience(nothing), best_patience(nothing)) == (None, None)


def test_the_decision(three):
    decision = decide(three)
    assert (decision.recommended, decision.patience, decision.enough_patience) == (
        "scouted",
        100,
        1,
    )
    winner = decision.winner
    assert (winner.trial, winner.rounds, winner.validation_loss) == (3, 4, 0.4)
    assert winner.parameters == {"depth": 3, "learning_rate": FINISH}
    assert winner.refit_rounds == 5  # a third more rows
    assert (refit_rounds(300, 600, 800), refit_rounds(10, 1, 2)) == (400, 20)
    assert winner.test == pytest.approx({"log_loss": 0.5, "recall": 0.6})
    assert (
        "trial 3, which patience 100 ends with 4 rounds: test log loss 0.5000 and recall 60.0%"
        in say.describe_decision(decision)[-1]
    )


def test_a_refit_grows_with_the_validation_rows_and_not_the_test_rows(tmp_path):
    table = {"rows": 100, "split": "by hand", "split_rows": [40, 40, 20]}
    assert decide(replay_by_hand(tmp_path, THREE, LADDER, table=table)).winner.refit_rounds == 8


def test_scouting_is_not_recommended_where_it_loses_or_was_not_recorded(tmp_path):
    poor = {rate: [curve([0.99])] * 3 for rate in LADDER}
    for ladder in poor, None:
        decision = decide(replay_by_hand(tmp_path, THREE, ladder))
        assert (
            decision.recommended,
            decision.winner.trial,
            decision.winner.parameters["learning_rate"],
        ) == ("early_stopping", 2, 0.5)
    assert decide(replay_by_hand(tmp_path, [curve([NAN])])).winner is None


@pytest.mark.parametrize(("loss", "search"), [(0.5004, "scouted"), (0.5006, "early_stopping")])
def test_scouting_may_trail_by_a_thousandth(tmp_path, loss, search):
    ladder = {rate: alike(40, validation=[loss]) for rate in LADDER}
    assert (
        decide(replay_by_hand(tmp_path, alike(40, validation=[0.5]), ladder)).recommended == search
    )


def test_a_long_recording_is_swept_over_round_patiences(tmp_path):
    replay = replay_by_hand(tmp_path, [curve([0.5] * 2500)])
    assert list(means_by_patience(replay)) == [
        *(1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 300, 500, 1000, 2000, 2500)
    ]


def test_scouting_is_judged_on_the_watched_test_score(tmp_path):
    drawn = alike(40, validation=[0.5], test=[0.5], recall=[0.5])
    ladder = {rate: alike(40, validation=[0.4], test=[0.45], recall=[0.5]) for rate in LADDER}
    found = findings(replay_by_hand(tmp_path, drawn, ladder, errors=(0.01, 0.2)))
    assert found.scouting_on_test == "better"


def test_the_overview_counts_where_the_claim_holds(tmp_path):
    def long(best_round, scouts_loss):
        losses = [0.9] * (best_round - 1) + [0.5] * (4001 - best_round)
        ladder = {rate: alike(4, validation=[scouts_loss]) for rate in LADDER}
        return findings(replay_by_hand(tmp_path, alike(4, validation=losses, monitor=0), ladder))

    quick, slow = long(2, 0.4), long(300, 0.95)
    assert quick.claim.times_cheaper.value == pytest.approx(4000 / 102)
    assert quick.claim_at_other_cap.times_cheaper.value == pytest.approx(1000 / 102)
    assert (quick.scouting_on_test, slow.scouting_on_test, slow.enough_patience) == (
        "better",
        "worse",
        300,
    )
    assert say.claim_in_short(slow.claim) == "Fails: 39.6× cheaper, with worse log loss and recall"
    assert say.scouting_in_short(slow) == "Never catches up; test worse"
    assert say.overview([quick, slow]) == (
        "The article's claim, half the time at no loss in quality, holds on 1 of 2 recordings.",
        "If tuning draws 1,000 trees at most, it holds on 1. Patience 1 is enough for half of "
        "them, and patience 100 for 1.",
    )
