"""The branches of each subject's wording that its page's hand-worked example does not reach."""

from dataclasses import replace

import numpy as np
import pytest

from core import advise
from core.logs import wording as about_logs
from core.logs.choosing import offered
from core.logs.reading import parse_log, parse_logs
from core.network import exercises
from core.network.findings import Change, PatienceChoices
from core.network.run import Result
from core.network.scoring import Scores
from core.network.settings import Settings
from core.network.study import Summary
from core.network.wording import run as about_runs
from core.network.wording.patience import loss_against_accuracy
from core.network.wording.seeds import study_finding
from core.phrases import counted, describe_stop, duration
from core.search.compare import Difference, Estimate
from core.search.replay.endings import Ending
from core.search.wording import details, names
from core.search.wording import recording as about_recording
from core.search.wording.same_trials import claim_in_short
from core.stopping import Outcome, Rule
from tests.support.logs import EPOCHS, SCORE, TRAIN, VAL, csv
from tests.support.recordings import THREE, replay_by_hand
from tests.support.runs import scripted_run

NAN = float("nan")


def test_counts_and_durations():
    assert [counted(number, "round") for number in (1, 2, 1200)] == [
        "1 round",
        "2 rounds",
        "1,200 rounds",
    ]
    assert [duration(seconds) for seconds in (9.94, 10.4, 119, 120, 7199, 7200, 1_800_000)] == [
        *("9.9 s", "10 s", "119 s", "2.0 min", "120.0 min", "2.0 h", "500.0 h")
    ]


@pytest.mark.parametrize(
    ("outcome", "rule", "sentence"),
    [
        (
            Outcome(3, 5, 3, 5),
            Rule(2),
            "stops at check 5 and keeps check 3, the best of the whole run.",
        ),
        (
            Outcome(3, 5, 6, 5),
            Rule(2),
            "stops at check 5 and keeps check 3, missing the best at 6.",
        ),
        (
            Outcome(3, 5, 5, 5),
            Rule(2, 0.1),
            "stops at check 5 and keeps check 3; min_delta hid the best at 5.",
        ),
        (
            Outcome(5, 5, 3, 5),
            Rule(2, keep_best=False),
            "stops at check 5 and keeps check 5; the best was at 3.",
        ),
        (
            Outcome(8, None, 8, 9),
            Rule(2),
            "never stops: the run ends at check 9 and keeps check 8, the best of the whole run.",
        ),
        (Outcome(None, 2, 7, 2), Rule(2), "stops at check 2, with no usable check to keep."),
        (
            Outcome(2, 2, None, 2),
            Rule(2, keep_best=False),
            "stops at check 2, with no usable check to keep.",
        ),
    ],
)
def test_what_a_rule_did(outcome, rule, sentence):
    assert describe_stop(outcome, rule, "check") == f"Patience 2 {sentence}"


@pytest.mark.parametrize(
    ("stopped", "kept", "last", "sentence"),
    [
        (
            4,
            0.7,
            0.709,
            "Training to the end scores about the same, so stopping saves time, not accuracy.",
        ),
        (None, 0.7, 0.691, "Training to the end scores about the same, so stopping saves nothing."),
    ],
)
def test_stopping_against_the_end(stopped, kept, last, sentence):
    assert (
        about_runs.against_the_end(Result(Outcome(2, stopped, 2, 4), kept, 0.99, last)) == sentence
    )


def test_watching_the_training_loss_is_judged_at_the_epoch_that_it_keeps():
    # The training loss is 1, 0.5, 0.33, 0.25 and 0.2, so gains of 0.15 end at epoch 3.
    run = scripted_run(test=[0.5, 0.9, 0.8] + [0.6] * 5)
    assert about_runs.verdict(run, Rule(2, 0.15), "training_loss") == (
        "Patience 2 stops at epoch 5 and keeps epoch 3, missing the lowest training loss at 8. "
        "Watching validation loss would gain 10.0 points of test accuracy."
    )


@pytest.mark.parametrize(
    ("settings", "remedy"),
    [
        (Settings(noise=80), "With 80% of the labels redrawn, there is little to learn."),
        (Settings(noise=79), "Try another learning rate, or more hidden units."),
        (Settings(weight_decay=1), "Try less weight decay, or another learning rate."),
    ],
)
def test_a_network_that_barely_learns(settings, remedy):
    run = replace(scripted_run(test=[0.1, 0.15] + [0.12] * 6), settings=settings)
    assert about_runs.verdict(run, Rule()) == (
        "This network barely learns: its best test accuracy is 15.0%, and a guess gets 10%. "
        f"{remedy}"
    )


@pytest.mark.parametrize(
    ("training_loss", "diverged"),
    [
        ([1, 0.8, 0.6, 0.9, 1.2, 1.5, 1.4, 1.6], True),  # driven back up
        ([9, 4, 3, 2.6, 3, 2.5, 3, 2.6], True),  # tossed about above a guess's 2.30
        ([1, 0.8, 0.6, NAN, NAN, NAN, NAN, NAN], True),
        ([2.5, 2.49, 2.48, 2.47, 2.46, 2.45, 2.44, 2.43], False),  # only slow
        ([1, 0.5, 0.1, 0.02, 0.01, 0.03, 0.05, 0.04], False),  # a wobble near 0
    ],
)
def test_a_run_that_diverged_is_told_to_lower_its_rate(training_loss, diverged):
    run = replace(scripted_run(), train=Scores(np.array(training_loss), np.full(8, 0.5)))
    said = about_runs.verdict(run, Rule())
    assert ("diverged" in said) == ("Lower the learning rate" in said) == diverged


@pytest.mark.parametrize(
    ("test_after", "training_after", "ending"),
    [
        (0.9, 0.9, "So this run is no counterexample."),
        (0.841, 0.9, "So this run is no counterexample."),
        (0.7, 0.805, "So longer training made this model worse."),
        (0.7, 0.9, "worse on new ones. It has **memorised** 2 of the 2 wrong labels."),
    ],
)
def test_whether_a_run_is_a_counterexample(test_after, training_after, ending):
    run = scripted_run(test=[0.85] * 7 + [test_after])
    run = replace(run, train=Scores(run.train.loss, np.array([0.8] * 7 + [training_after])))
    assert exercises.true_or_false(run).explanation.endswith(ending)


@pytest.mark.parametrize(
    ("lower", "higher", "headline"),
    [
        (100, 0, "Training to the end scores lower than stopping in 100 of 100 seeds."),
        (
            28,
            61,
            "Training to the end scores higher than stopping in 61 of 100 seeds, and lower in 28.",
        ),
        (0, 0, "Stopping changes no score in these 100 seeds."),
    ],
)
def test_a_study_leads_with_what_most_seeds_did(lower, higher, headline):
    assert study_finding(Summary(100, (9, 40), 0.95, 0.943, 0, 0.941, lower, higher, 0)) == (
        headline,
        "On average, stopping scores 94.1% and the end 94.3%. The best epoch ranges from 9 to 40.",
    )


@pytest.mark.parametrize(
    ("ours", "kept", "last", "detail"),
    [
        (0.805, 0.8, 0.7, "80.0% (70.0% at the end). This run scores about the same."),
        (0.75, 0.8, NAN, "80.0%. This run scores 5.0 points lower."),
        (NAN, 0.8, 0.7, "80.0% (70.0% at the end)."),
        (0.8, NAN, NAN, "It diverged before the rule could keep anything."),
    ],
)
def test_a_run_against_the_pinned_one(ours, kept, last, detail):
    outcome = Outcome(2, 4, 2, 4)
    result, pinned = Result(outcome, ours, 0.99, 0.5), Result(outcome, kept, 0.99, last)
    assert about_runs.against_the_pinned(result, pinned, "seed = 1").detail.endswith(detail)


def test_loss_and_accuracy_that_agree_and_networks_that_do_not_learn():
    choices = PatienceChoices(7, 3, Change(0.9, 0.905), Change(0.85, 0.87))
    assert str(loss_against_accuracy(choices)) == (
        "Here the patience with the lowest loss is also about the most accurate. In hindsight, "
        "patience 7 gives the lowest validation loss, with a validation accuracy of 90.0%. It "
        "scores 85.0% on test."
    )
    assert "much better than a guess" in loss_against_accuracy(None).detail
    summary = Summary(
        3, (1, 2), 0.5, 0.6, 0, 0.15, last_below_kept=0, last_above_kept=3, diverged=0
    )
    assert (
        str(study_finding(summary)) == "These networks barely learn: they score 15.0% on average."
    )


def test_a_run_with_nothing_kept_has_memorised_nothing():
    run = scripted_run(validation=[NAN] * 8)
    assert about_runs.figures(run, run.result(Rule(2)))[1].value == "0 of 2"


def quizzes(losses, test):
    asked = exercises.find_the_stop, exercises.wait_longer, exercises.clean_labels
    return [quiz(scripted_run(losses, test)) for quiz in asked]


def test_the_exercises_explanations():
    # Patience 5 keeps epoch 4 and stops at 9. Patience 10 keeps 12 and stops at 22, of 30.
    losses = [0.9, 0.7, 0.8, 0.6] + [0.65] * 7 + [0.5] + [0.7] * 18
    first, second, third = quizzes(losses, [0.8] * 11 + [0.805] + [0.7] * 18)
    assert first.explanation == (
        "It waits five epochs after the low at 4, then returns to it. It cannot see ahead, so it "
        "misses the **best** epoch of the whole run, 12."
    )
    assert (second.right, second.explanation) == (
        "About the same",
        "Patience 10 stops at epoch 22 and keeps epoch 12, the best of the whole run. That costs "
        "13 more epochs. The validation loss is lower, and test accuracy goes from 80.0% to 80.5%.",
    )
    assert str(third.reply_to("About the same")).startswith(
        "Not quite. You said “about the same”, but the answer is “lower, by a percentage point or "
        "more”. Training to the end costs 8 more epochs, and test accuracy goes from 80.5% to 70.0%"
    )


def test_the_exercises_on_a_seed_where_five_is_enough():
    first, second, _ = quizzes([0.9, 0.5] + [0.7] * 18, [0.8] * 20)
    assert first.explanation.endswith("On this seed, that is the **best** epoch of the whole run.")
    assert second.explanation == "Patience 5 kept the same epoch, so 5 more epochs bought nothing."


def test_a_logs_report():
    report = repr(advise({"epoch": EPOCHS, "val_accuracy": SCORE}, 2)).splitlines()
    assert (
        report[0] == "Read JSON: 12 checks of val_accuracy (epoch 0 to epoch 11). Higher is better."
    )
    assert report[6:9] == [
        "  kept: check 3, 0.5 (epoch 2)",
        "  stopped: check 5, 0.45 (epoch 4)",
        "  best: check 6, 0.6 (epoch 5)",
    ]
    assert "  kept: check 3, 0.5" in repr(advise(VAL, 2)).splitlines()


def test_a_rule_that_keeps_nothing_claims_no_saving():
    assert about_logs.effect(advise([NAN, NAN, 1.0], 2, direction="min")) == (
        "Patience 2 stops at check 2, with no usable check to keep."
    )


def test_two_runs():
    advice = advise([{"val_loss": VAL}, {"val_loss": VAL}])
    assert about_logs.recommendation(advice).detail.startswith(
        "That is the recommended patience across 2 runs,"
    )
    assert about_logs.understood(advice).endswith("the first of 2 runs. Lower is better.")
    assert about_logs.how_to_read_the_sweep(2).startswith("Means over 2 runs")
    assert advice.cautions[0].startswith("There are several runs (2).")


@pytest.mark.parametrize(
    ("unreadable", "last"), [(20, "'19' is left out."), (21, "1 more runs are left out.")]
)
def test_twenty_runs_that_are_left_out_are_named_and_the_rest_are_counted(unreadable, last):
    files = [
        ("good", csv({"val_loss": TRAIN}).encode()),
        *((str(n), b"words") for n in range(unreadable)),
    ]
    cautions = advise(parse_logs(files)).cautions
    assert len(cautions) == unreadable and cautions[-1].startswith(last)


def test_of_two_drops_that_helped_the_one_that_needs_more_patience_is_named():
    log = {"val_loss": [1, 2, 2, 0.9, 2, 2, 2, 0.8], "lr": np.repeat([0.1, 0.01, 0.001], [3, 4, 1])}
    assert advise(log, 3).cautions[-1] == (
        "The learning rate drops at check 8, and that helped. It takes patience 4 to get there, so "
        "3 does not last long enough."
    )


def test_a_curves_name_keeps_the_end_of_a_long_run_name():
    long, short = "x" * 40 + "z", "y" * 40
    log = parse_logs([(name, csv({"val_loss": VAL}).encode()) for name in (long, short)])
    assert about_logs.curve_names(offered(log)) == [
        f"val_loss (…{'x' * 37}z)",
        f"val_loss ({short})",
    ]
    assert about_logs.curve_names(parse_log(csv({"val_loss": VAL}).encode())) == ["val_loss"]


def test_a_score_has_four_significant_digits():
    scores = [names.score("rmse", value) for value in (0, 0.012341, 37.704, 132_000.4, 1e-9)]
    assert scores == ["0.000", "0.01234", "37.70", "132,000", "0.00000000"]


def test_a_recording_of_a_sample_says_so(tmp_path):
    table = {"rows": 5000, "split": "by hand", "split_rows": [60, 20, 20]}
    recording = replay_by_hand(tmp_path, THREE, table=table).recording
    assert "binary, 100 of 5,000 rows," in about_recording.describe_recording(recording)


def stopping_that_is(times_cheaper):
    return Difference(Estimate(times_cheaper, 0, 0, "better"), {})


def test_a_ratio_that_rounds_to_1_is_the_same_cpu():
    said = [claim_in_short(stopping_that_is(ratio)) for ratio in (1.04, 0.96, 0.951)]
    assert said == ["Fails: the same CPU", "Fails: the same CPU", "Fails: 1.1× dearer"]


@pytest.mark.parametrize(
    ("gap", "metric", "said"),
    [
        (
            Estimate(-0.02, -0.0559, 0.00002, "better"),
            "log_loss",
            "Stopping is clearly better than tuning: its mean score is 0.0200 lower. Single runs "
            "range from 0.0559 lower to the same.",
        ),
        (
            Estimate(0.009, 0.009, 0.009, "no difference that can be told"),
            "recall",
            "Stopping is too close to tuning to call: its mean score is 0.9 points higher.",
        ),
    ],
)
def test_a_gap_in_words(gap, metric, said):
    assert details.describe_gap("early_stopping", gap, metric, 0.5) == said


def test_why_a_trial_ended():
    def said(*ending, metric="log_loss"):
        return details.why_it_ended(Ending(*ending, learning_rate=None), metric)

    assert said("patience", 5, 4, 0.3, 0) == "Out of patience: 1 round without a new best."
    assert said("pruned", 20, 0, 0.26714, 0.26709) == (
        "Pruned: its validation log loss was 0.26714, and to stay among the leading trials it "
        "needed 0.26709."
    )
    assert "AUC was 0.8, " in said("pruned", 20, 0, 0.2, 0.1, metric="auc")
    assert said("pruned", 20, 0, float("inf"), float("inf")) == "Pruned: it had no usable model."


def test_how_a_table_was_read():
    table = {
        "split_rows": [6000, 20, 30],
        "classes": list("abc"),
        "features": list("wxyz"),
        "categories": ["x"],
        "split": "at random",
        "dates": ["y"],
        "merged_spellings": ["A", "a"],
        "dropped": ["leak"],
        "identifiers": ["name"],
    }
    assert about_recording.describe_table(table, "multiclass") == (
        "6,000 / 20 / 30 rows to train, validate and test (at random). 3 classes. 4 features; "
        "categories: 'x'. Dates, read as numbers: 'y'. Classes ignore letter case, which merges "
        "spellings: 'A', 'a'. Dropped: 'leak'. Left out, as text that differs in almost every row: "
        "'name'."
    )
