"""What the lesson says: by hand on a scripted run, then against the figures of many real ones."""

import re
from dataclasses import replace

import numpy as np
import pytest

from core.logs.advice import advise
from core.logs.reading import parse_log
from core.network import exercises
from core.network.export import COLUMNS, run_csv
from core.network.findings import STORY_SEED, choose_patience, has_diverged
from core.network.path import STEPS
from core.network.patience import patience_effects
from core.network.puzzles import higher_training_loss, two_bests
from core.network.run import run
from core.network.settings import Settings
from core.network.study import loss_band, summarise, train_stack
from core.network.wording import run as say
from core.network.wording.patience import loss_against_accuracy, which_to_use
from core.network.wording.puzzles import why_higher, why_two_bests
from core.network.wording.seeds import study_finding
from core.stopping import Rule
from tests.support.runs import scripted_run

RUN = scripted_run()


@pytest.mark.parametrize(
    ("rule", "watch", "expected"),
    [
        (Rule(2), "validation_loss", (2, 4, 5, 0.70, 0.85, 0.75)),
        (Rule(2, keep_best=False), "validation_loss", (4, 4, 5, 0.80, 0.85, 0.75)),
        (Rule(2), "validation_accuracy", (3, 5, 3, 0.78, 0.78, 0.75)),
        (Rule(2), "training_loss", (8, None, 8, 0.75, 0.75, 0.75)),
    ],
)
def test_results(rule, watch, expected):
    found = RUN.result(rule, watch)
    accuracies = found.accuracy_kept, found.accuracy_best, found.accuracy_last
    assert (found.kept, found.outcome.stopped, found.outcome.best, *accuracies) == expected


def test_verdicts_and_figures():
    assert say.verdict(RUN, Rule(2)) == (
        "Patience 2 stops at epoch 4 and keeps epoch 2, missing the best at 5. "
        "Here stopping costs accuracy: training to the end would gain 5.0 points."
    )
    assert say.verdict(RUN, Rule(3)).endswith(
        "the best of the whole run. Training to the end would lose 10.0 points of test accuracy."
    )
    assert say.verdict(RUN, Rule(3), "training_loss").endswith(
        "the lowest training loss of the whole run. Watching validation loss would gain 10.0 "
        "points of test accuracy."
    )
    assert say.figures(RUN, RUN.result(Rule(2))) == [
        ("Test accuracy", "70.0%", "75.0% at the end"),
        ("Memorised", "1 of 2", "2 at the end"),
        ("Epochs saved", "4", "of 8"),
    ]


def test_every_patience():
    effects = patience_effects([RUN], Rule(), np.array([1, 2, 3]))
    assert (effects.epochs.tolist(), effects.misses_best.tolist()) == (
        [[3, 4, 8]],
        [[True, True, False]],
    )
    assert effects.test_accuracy.tolist() == [[0.7, 0.7, 0.85]]
    assert loss_against_accuracy(choose_patience(effects)) == (
        "The lowest loss is not the best accuracy here.",
        "In hindsight, patience 3 gives the lowest validation loss, with a validation accuracy of "
        "72.0%; patience 1 gives 74.0%. On test they score 85.0% and 70.0%.",
    )


def test_a_summary_of_seeds():
    better_at_the_end = scripted_run(test=[0.6] * 7 + [0.9])
    diverged = scripted_run(test=[0.6] * 7 + [np.nan])
    summary = summarise([trained.result(Rule(3)) for trained in (RUN, better_at_the_end, diverged)])
    assert study_finding(summary) == (
        "Training to the end scores lower than stopping in 1 of 2 seeds, and higher in 1.",
        "On average, stopping scores 72.5% and the end 82.5%. The best epoch is 5 in all. 1 more "
        "diverged.",
    )
    runs = [scripted_run(validation=[n] * 8) for n in range(101)]
    assert loss_band(runs)[:, 0].tolist() == [5, 50, 95]


def test_the_default_seed_tells_the_story():
    noisy = run(Settings(STORY_SEED))
    short, long = noisy.result(Rule(5)), noisy.result(Rule(10))
    assert short.outcome.stopped < short.outcome.best == long.kept
    assert short.accuracy_kept < long.accuracy_kept
    assert 0.08 < long.accuracy_kept - long.accuracy_last < 0.12
    assert noisy.memorised[long.kept - 1] < noisy.memorised[-1] / 2


def test_the_exercises_answers():
    losses = [0.9, 0.7, 0.8, 0.6] + [0.65] * 7 + [0.5] + [0.7] * 18
    long = scripted_run(validation=losses, test=[0.8] * 11 + [0.7] + [0.705] * 18)
    first, second, third = (step.quiz(long) for step in STEPS if step.exercise)
    stops_and_keeps = [tuple(map(int, re.findall(r"\d+", option))) for option in first.options]
    assert (stops_and_keeps, first.right) == (
        [(3, 2), (9, 4), (9, 9), (17, 12)],
        "It stops at 9 and keeps 4",
    )
    assert second.right.startswith("Lower") and "costs 13 more epochs" in second.explanation
    assert "not always a higher accuracy" in second.explanation
    assert third.right == "About the same" and "costs 8 more epochs" in third.explanation


def test_the_path_is_short_and_defines_each_term_before_it_is_used():
    trained, said = run(Settings(STORY_SEED)), ""
    for step in STEPS:
        assert 30 <= len(step.introduction(trained).split()) <= 60
        quiz = step.quiz(trained) if step.quiz else None
        said += (
            f" {step.introduction(trained)} {quiz and quiz.question} {quiz and quiz.explanation}"
        )
    terms = ["training", "validation", "test", "loss", "epoch", "accuracy", "overfitting"]
    terms += ["memorised", "weights", "patience", "kept", "seed", "weight decay", "dropout"]
    for term in terms:
        assert said.lower().index(f"**{term}**") + 2 == said.lower().index(term), term
    published = [(step.noise, step.patience) for step in STEPS if step.exercise]
    assert published == [(20, 5), (20, 10), (0, 10)]


def what_ifs():
    """The corners that once gave false sentences, then a seeded spread over every range."""
    yield from (
        Settings(STORY_SEED, **changed) for changed in ({"hidden": 2}, {"noise": 100}, {"noise": 0})
    )
    yield from (Settings(STORY_SEED, learning_rate=rate) for rate in (0.001, 0.5, 5, 10))
    yield from (Settings(STORY_SEED, weight_decay=1), Settings(STORY_SEED, validation_size=10))
    rng = np.random.default_rng(0)
    for seed in range(50):
        sizes = (
            np.exp(rng.uniform(np.log([50, 2, 16, 10]), np.log([500, 64, 800, 60])))
            .astype(int)
            .tolist()
        )
        rate = float(10 ** rng.uniform(-3, 1))
        yield Settings(
            seed,
            int(rng.choice([0, 20, 60, 100])),
            "lesson",
            rng.random() < 0.2,
            *sizes[:2],
            rate,
            *sizes[2:],
            weight_decay=float(rng.choice([0, 10 ** rng.uniform(-3, 0)])),
            dropout=float(rng.choice([0, rng.uniform(0, 0.9)])),
            validation_size=int(10 ** rng.uniform(1, 2.7)),
        )


def percents(sentence):
    return [float(number) for number in re.findall(r"(\d+\.\d)%", sentence)]


def way(before, after, small=1):
    return (
        "about as well"
        if abs(round(after - before, 1)) < small
        else "better"
        if after > before
        else "worse"
    )


def check_the_recommendation(trained, rule, watch):
    """Your run, given the downloaded file, must say the same."""
    said = str(which_to_use(trained, [], rule, watch))
    assert "nan" not in said
    if patience := re.match(r"Use patience (\d+)", said):
        log = parse_log(run_csv(trained, rule, watch).encode())
        advice = advise(log, metric=COLUMNS[watch], min_delta=rule.min_delta)
        assert int(patience[1]) == advice.recommended_patience
        assert advice.action != "lower the learning rate"
        assert ("more epochs" in said) == (advice.action == "train longer")
        assert ("keep the best" in said) != rule.keep_best
        assert ("largely luck" in said) == ((trained.settings.validation_size or 501) < 50)
        advised = trained.result(Rule(int(patience[1]), rule.min_delta), watch)
        assert f"it trains {advised.outcome.trained} epoch" in said
        results = advised, trained.result(rule, watch)
        assert set(percents(said)) == {round(100 * each.accuracy_kept, 1) for each in results}


def check_the_puzzles(trained):
    headline, detail = why_higher(trained, higher_training_loss(trained))
    losses = [float(number) for number in re.findall(r"\d+\.\d\d", detail)]
    assert "nan" not in detail
    if losses:
        assert 100 > losses[0] > losses[1]
    elif "diverged" not in headline:
        assert not (trained.train.loss > trained.validation.loss + 0.02).any()
    if len(losses) == 3:
        images, loss = (int(share) / 100 for share in re.findall(r"(\d+)%", detail))
        assert losses[2] * (1 - images) == pytest.approx(
            losses[0] * (1 - loss), abs=0.02 * losses[0] + 0.01
        )
        assert ("is charged" in headline) == (losses[2] <= losses[1])

    headline, detail = why_two_bests(two_bests(trained))
    assert "nan" not in detail
    if costs := re.search(r"A (right|wrong) answer costs (\S+) of loss .* and (\S+) at", detail):
        accurate, lowest = percents(detail)
        assert accurate == round(100 * np.nanmax(trained.validation.accuracy), 1) > lowest
        assert float(costs[2]) >= float(costs[3]) and ("doubt" in headline) == (costs[1] == "right")


@pytest.mark.parametrize(
    "settings",
    list(what_ifs()),
    ids=lambda settings: f"{settings.seed}-{settings.learning_rate:.2g}",
)
def test_every_claim_agrees_with_its_figures(settings):
    rng, trained = np.random.default_rng(settings.seed), run(settings)
    test = 100 * trained.test.accuracy
    for watch in say.WATCHED:
        rule = Rule(
            int(rng.integers(1, 12)), float(rng.choice([0, 0.01])), keep_best=rng.random() < 0.7
        )
        said = say.verdict(trained, rule, watch)
        assert "nan" not in said and ("best of the whole" not in said or watch != "training_loss")
        if "barely learns" in said:
            assert percents(said) == [round(np.nanmax(test), 1)] and np.nanmax(test) <= 20
        if kept := re.search(r"keeps epoch (\d+)", said):
            gain = test[-1] - test[int(kept[1]) - 1]
            if points := re.search(r"end would (lose|gain) (\S+) points", said):
                assert gain == pytest.approx(
                    float(points[2]) * (1 if points[1] == "gain" else -1), abs=0.11
                )
            assert "about the same" not in said or abs(gain) < 1.1
            assert "diverged" in said or not np.isnan(test[-1])

        check_the_recommendation(trained, rule, watch)

    if has_diverged(trained):  # the remedy that it names must work
        slower = run(replace(settings, learning_rate=max(settings.learning_rate / 30, 0.001)))
        assert not slower.train.loss[-1] >= np.median(trained.train.loss[-5:])
    check_the_puzzles(trained)

    said = exercises.true_or_false(trained).explanation
    if span := re.search(r"From epoch (\d+) to (\d+)", said):
        figures = percents(said)
        assert int(span[1]) < int(span[2]) and figures[2:] == [
            round(test[int(epoch) - 1], 1) for epoch in span.groups()
        ]
        fit, new = way(*figures[:2]), way(*figures[2:])
        assert ("overfitting" in said) == (fit == "better" and new == "worse")
        assert ("no counterexample" in said) == (new != "worse")
    else:
        assert np.isnan(test[-1])

    seeds = train_stack(replace(settings, epochs=15), [1, 2, 3])
    results = [seed.result(Rule(2)) for seed in seeds]
    if counted := re.search(
        r"(lower|higher) than stopping in (\d)", str(study_finding(summarise(results)))
    ):
        gains = np.array([result.accuracy_last - result.accuracy_kept for result in results])
        counts = {"lower": (gains < 0).sum(), "higher": (gains > 0).sum()}
        assert int(counted[2]) == counts[counted[1]] == max(counts.values())

    for runs, small in ([trained], 1), (seeds, 0.3):
        finding, figures = loss_against_accuracy(
            choose_patience(patience_effects(runs, Rule(), np.arange(1, 9)))
        )
        if "is not the best" in finding:
            assert way(*percents(figures)[:2], small) == "better"
        assert "atience 1 gives" not in figures or max(percents(figures)) > 20
