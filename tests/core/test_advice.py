"""Every figure and verdict of the advice, on curves small enough to work out by hand."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import core
from core import advise
from core.errors import InputError
from core.logs import wording as say
from core.logs.reading import parse_log
from core.logs.recommendation import excess, patience_from, recommend, trade_off
from core.network.export import run_csv
from core.network.run import run
from core.network.settings import Settings
from core.network.study import study
from core.stopping import History, Rule
from tests.support.logs import EPOCHS, SCORE, TRAIN, VAL, csv

NAN = float("nan")


def test_the_figures():
    advice = advise({"epoch": EPOCHS, "loss": TRAIN, "val_loss": VAL}, patience=2)
    assert (advice.checks, advice.kept, advice.stopped, advice.best) == (12, 3, 5, 6)
    assert (advice.checks_since_best, advice.patience_needed, advice.direction) == (6, 3, "min")
    assert (advice.share_saved, advice.given_up) == pytest.approx((7 / 12, 0.1))
    assert advice.in_the_log == {"kept": "epoch 2", "stopped": "epoch 4", "best": "epoch 5"}
    assert say.effect(advice).endswith(
        "That saves 58% of the training, and gives up 0.1 of val_loss."
    )
    assert (
        say.effect(advise(VAL, 300))
        == "Patience 300 does not stop this run before its log ends, and keeps check 6."
    )


def test_one_curve_is_chosen_and_every_run_counts():
    runs = [{"val_loss": VAL, "val_acc": SCORE}] * 2
    assert len(advise(runs).runs) == 2 and advise(runs, metric="val_acc").direction == "max"
    assert advise({"val_loss": [3, 2, 1, 2, 2, 2, 2]}).checks_since_best == 4
    assert advise({"val_loss": [3, 1, 2]}, warm_up=2).kept == 3


def test_each_setting():
    assert advise(VAL, 2, keep_best=False).kept == 5
    assert advise(VAL, 2, min_delta=0.25).kept == 3
    assert advise(VAL, 2, warm_up=3).kept == 6
    assert advise(VAL, 2, direction="max").kept == 1
    for mistake, cause in (
        ({"warm_up": 12}, "covers all 12"),
        ({"direction": "up"}, "'min' or 'max'"),
        ({"patience": 0}, "1 or more"),
    ):
        with pytest.raises(InputError, match=cause):
            advise(VAL, **mistake)


@pytest.mark.parametrize(
    "log",
    [
        {"val_accuracy": SCORE},
        {"val_accuracy": np.array(SCORE, np.float32), "note": "words"},
        pd.DataFrame({"accuracy": TRAIN, "val_accuracy": SCORE}),
        pd.Series(SCORE, name="val_accuracy"),
        SimpleNamespace(history={"val_accuracy": SCORE}, params={"epochs": 12}, epoch=EPOCHS),
        [{"epoch": n, "val_accuracy": value} for n, value in enumerate(SCORE)],
        [{"val_accuracy": SCORE}, {"val_accuracy": SCORE[:5]}],
        SCORE,
        [SCORE, SCORE],
        np.array(SCORE),
    ],
    ids=lambda log: type(log).__name__,
)
def test_the_front_door_takes_what_a_notebook_holds_and_maximises_accuracy(log):
    advice = core.advise(log, patience=2)
    assert (advice.direction, advice.kept, advice.stopped, advice.best) == ("max", 3, 5, 6)
    assert "keeps check 3" in repr(advice)


@pytest.mark.parametrize("log", [None, 3, "", [], {}, [[]]])
def test_what_is_no_log_is_refused(log):
    with pytest.raises(InputError):
        advise(log)


def test_a_scores_loss_is_its_distance_from_perfect():
    def above(values, **rule):
        return excess(History(values, Rule(**rule))).tolist()

    assert above([3, 2, NAN, 2.5]) == [0.5, 0, np.inf, 0.25]
    assert above([0.6, 0.8], maximize=True) == pytest.approx([1, 0])
    assert above([60, 80], maximize=True) == [1, 0]
    assert above([-3, -2], maximize=True) == above([-100, 3, 2], warm_up=1)[1:] == [0.5, 0]
    assert above([101, 100.5], maximize=True) == pytest.approx([0, 0.5 / 101])
    assert above([1.2, 1.5], maximize=True) == pytest.approx([0.3 / 98.5, 0])
    assert above([99, 0.5, 200]) == pytest.approx([100, 0, 199.5 / 0.985])
    assert above([100, 0]) == [100, 0] and above([0, 0]) == [0, 0] and above([NAN]) == [np.inf]


def test_the_recommendation_by_hand():
    # Near its best at check 5. Of checks 3 to 20, fourteen lie 9% above the best so far.
    curve = [9, 8, 1.12, 1.12, 1.01, 1.0] + [1.09] * 14 + [5] * 50
    assert patience_from(History(curve)) == pytest.approx(5 + 6 * 4 * 0.0705 ** (1 / 3))  # 14.9
    assert patience_from(History([NAN] * 2 + curve, Rule(warm_up=2))) == pytest.approx(14.9, 0.01)
    # Near its best at check 24. Of checks 13 to 58, the last 34 are setbacks that count as 30%.
    wild = [5] * 23 + [1] + [5] * 60
    assert patience_from(History(wild)) == pytest.approx(5 + 6 * 9 * 0.22224 ** (1 / 3), 1e-4)
    assert recommend([History(curve), History(wild)]) == round((14.9 * 37.7) ** 0.5) == 24
    assert advise(curve).recommended_range == [10, 22] and advise(curve).patience == 15
    assert recommend([History([NAN, NAN])]) == 1


def test_the_recommendation_counts_from_within_two_percent():
    # Check 13 is the first within 2%. Of checks 7 to 36, nine lie 10% above the best so far.
    curve = [9] * 6 + [1.12] * 5 + [1.03, 1.01] + [1.11] * 9 + [1.01] * 14 + [9] * 9 + [1]
    assert patience_from(History(curve)) == pytest.approx(5 + 6 * 16 ** (2 / 3) * 0.0305 ** (1 / 3))


def test_a_booster_that_prints_few_rounds_gets_the_patience_of_all_its_rounds():
    # Near its best at round 1,000, with no setback: 5 + 6 × 100.2 × 0.0794 rounds.
    assert patience_from(History([*range(20, 10, -1)]), apart=100) == pytest.approx(0.527, 0.01)


@pytest.mark.parametrize(("checks", "patience"), [(2, 1), (3, 2), (5, 2), (6, 3), (11, 5)])
def test_the_recommendation_is_half_of_a_short_run_at_most(checks, patience):
    assert recommend([History([1] + [2] * (checks - 1))]) == patience


def test_the_recommendation_never_gives_up_a_tenth_on_most_runs():
    late = History([1.0] + [1.01] * 999 + [0.5] * 3000)
    assert recommend([late]) == recommend([History([1.11] + [1.12] * 999 + [1.0] * 3000)]) == 1000
    assert recommend([History([1.05] + [1.06] * 999 + [1.0] * 3000)]) < 200


def test_advice_to_train_longer_has_the_patience_to_get_there():
    advice = advise({"val_loss": [1.05] + [1.06] * 99 + np.linspace(1.04, 1, 100).tolist()})
    assert (advice.action, advice.patience, advice.kept) == ("train longer", 100, 200)


def test_the_recommendation_is_steady_between_seeds_and_settles():
    histories = [trained.history(Rule()) for trained in study(Settings(), 24)]
    single = [recommend([history]) for history in histories]
    assert max(single) < 3 * min(single)
    assert abs(recommend(histories[:12]) - recommend(histories[12:])) <= 3


def test_what_other_patiences_would_do():
    found = trade_off([History(VAL), History([1, 2, 3, 4])], recommended=3, including=50)
    assert found.patiences.tolist() == [*range(1, 11), 50]
    assert found.saved[:3].tolist() == pytest.approx(
        [(8 / 12 + 0.5) / 2, (7 / 12 + 0.25) / 2, 3 / 12 / 2]
    )
    assert found.given_up[:3].tolist() == pytest.approx([0.05, 0.05, 0])
    assert trade_off([History(range(100))], 20, 1).patiences[-1] == 40


def falling(checks):
    return (0.5 + 1 / np.arange(1, checks + 1)).tolist()


U = falling(20) + np.linspace(0.56, 0.9, 80).tolist()


@pytest.mark.parametrize(
    ("log", "headline"),
    [
        ({"val_loss": U}, "This run overfits after check 20."),
        ({"val_loss": U, "loss": falling(100)}, "This run overfits after check 20."),
        ({"val_accuracy": [1 - loss / 2 for loss in U]}, "This run overfits after check 20."),
        ({"val_loss": U, "loss": U}, "This run diverged after check 20."),
        ({"val_loss": [*falling(19), 1e30]}, "This run diverged after check 19."),
        ({"val_loss": [*falling(19), NAN]}, "This run diverged after check 19."),
        ({"val_accuracy": [0.3, 0.8, 0.9, 0.1, 0.1]}, "This run diverged after check 3."),
        ({"val_loss": falling(20)}, "This run is still improving."),
        ({"val_loss": [*falling(19), 0.556]}, "This run is still improving."),
        (
            {"val_loss": [2, 1, 0.503] + [0.5, 0.501] * 48 + [0.5]},
            "This run levels off from check 3.",
        ),
        ({"val_loss": [1 + 0.5**n for n in range(100)]}, "This run levels off from check 8."),
        ({"val_loss": U[:25]}, "This run overfits after check 20."),
        ({"val_loss": U[:40]}, "This run overfits after check 20."),
        ({"val_loss": U[:77]}, "This run overfits after check 20."),
    ],
)
def test_the_diagnosis(log, headline):
    assert say.diagnosis(advise(log).review).headline == headline


def test_no_advice_ends_a_run_before_a_drop_that_helped():
    rates = [0.1] * 61 + [0.01] * 39
    helped = advise({"val_loss": [1.0] + [1.005] * 61 + [0.99] * 38, "lr": rates})
    assert ([(d.check, d.patience) for d in helped.review.drops], helped.recommended_patience) == (
        [(62, 62)],
        62,
    )
    assert helped.recommended_range == [62, 93] and "so 62 lasts" in helped.cautions[-1]
    assert (
        "so 5 does not last"
        in advise({"val_loss": helped.series.values, "lr": rates}, 5).cautions[-1]
    )
    useless = advise({"val_loss": [1.0] + [1.005] * 99, "lr": rates})
    assert (
        [(d.check, d.patience) for d in useless.review.drops],
        useless.recommended_patience,
    ) == (
        [(62, 0)],
        8,
    )
    assert advise({"val_loss": U, "learning_rate": 0.5 ** np.arange(100)}).review.drops == []


def test_the_training_curve_is_lined_up_with_the_checks():
    rows = [{"step": step, "loss": step} for step in range(1, 7)]
    rows += [{"step": step, "eval_loss": 1 / step} for step in (2, 5, 6)]
    assert advise(sorted(rows, key=lambda row: row["step"])).review.training.tolist() == [1.5, 4, 6]
    assert advise({"val_loss": VAL, "accuracy": SCORE}).review.training is None


def test_when_loss_and_score_disagree_each_is_given_its_use():
    def said(metric=None, **curves):
        return advise({"val_loss": VAL, **curves}, metric=metric).cautions[0]

    late = [0.5] * 11 + [0.8]
    uses = "if that is what you are judged by, and val_loss if you need probabilities"
    assert said(val_acc=late).startswith(
        f"val_acc prefers check 12, where it is 0.8, against 0.5 at check 6. Watch val_acc {uses}"
    )
    assert f"Watch val_acc {uses}" in said("val_acc", val_acc=late)
    assert f"Watch val_wer {uses}" in said(val_wer=[1 - score for score in late])
    assert "prefers" not in said(val_acc=SCORE) + said(val_mae=late)


def test_cautions_cover_every_run():
    said = " ".join(
        advise([{"val_loss": curve} for curve in (U, falling(20), U[:25], [1, NAN])]).cautions
    )
    assert "In 'run 2': The curve was still improving" in said
    assert "In 'run 4': Some checks are not finite" in said
    assert advise([U, U[:25]], across_runs=False).runs == ["value (run 1)"]


def test_thinned_and_cut_logs_are_flagged():
    def said(steps):
        return " ".join(advise({"Step": steps, "val_loss": falling(len(steps))}).cautions)

    sampled = np.sort(np.random.default_rng(0).choice(5000, 1000, replace=False))
    assert said(np.arange(1000) * 50) == said([0, 100, 200, 300, 333]) == ""
    assert "thinned" in said(sampled) and "thinned or cut" in said([1, 2, 3, 4, 90, 91])


def test_a_run_from_the_lesson_carries_its_rule():
    rule = Rule(7, 0.005, keep_best=False)
    text = run_csv(run(Settings(epochs=10)), rule, "validation_accuracy")
    assert parse_log(text.encode())[0].saved_rule == ("val_accuracy", rule)
    assert parse_log(csv({"val_loss": VAL}).encode())[0].saved_rule is None
