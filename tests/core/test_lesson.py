"""What the lesson says: by hand on a scripted run, then against the figures of many real ones."""

import re
from dataclasses import replace

import numpy as np
import pytest

from core.network import wording as say
from core.network.exercises import EXERCISES
from core.network.findings import STORY_SEED, choose_patience, training_longer
from core.network.patience import patience_effects
from core.network.run import run
from core.network.settings import Settings
from core.network.study import loss_band, summarise, train_stack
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
    assert say.loss_against_accuracy(choose_patience(effects)) == (
        "The lowest loss is not the best accuracy here.",
        "Patience 3 gives the lowest validation loss, with a validation accuracy of 72.0%; "
        "patience 1 gives 74.0%. On test they score 85.0% and 70.0%.",
    )


def test_a_summary_of_seeds():
    better_at_the_end = scripted_run(test=[0.6] * 7 + [0.9])
    diverged = scripted_run(test=[0.6] * 7 + [np.nan])
    summary = summarise([trained.result(Rule(3)) for trained in (RUN, better_at_the_end, diverged)])
    assert say.study_finding(summary) == (
        "Training to the end scores lower than stopping in 1 of 2 seeds:",
        "82.5% against 72.5% on average. The best epoch is 5 in all. 1 more diverged.",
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
    first, second, third = (exercise.quiz(long) for exercise in EXERCISES)
    stops_and_keeps = [tuple(map(int, re.findall(r"\d+", option))) for option in first.options]
    assert (stops_and_keeps, first.right) == (
        [(3, 2), (9, 4), (9, 9), (17, 12)],
        "It stops at 9 and keeps 4",
    )
    assert second.right.startswith("Lower") and "For 13 more epochs" in second.explanation
    assert "not always a higher accuracy" in second.explanation
    assert third.right == "About the same" and "costs 8 more epochs" in third.explanation


def what_ifs():
    """The corners that once gave false sentences, then a seeded spread over every range."""
    yield from (
        Settings(STORY_SEED, **changed) for changed in ({"hidden": 2}, {"noise": 100}, {"noise": 0})
    )
    yield from (Settings(STORY_SEED, learning_rate=rate) for rate in (0.001, 0.5, 10))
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
            assert "would diverge" not in said or np.isnan(test[-1])

    said = say.longer_is_better(training_longer(trained), settings.noise)
    if span := re.search(r"From epoch (\d+) to (\d+)", said):
        figures = percents(said)
        assert int(span[1]) < int(span[2]) and figures[2:] == [
            round(test[int(epoch) - 1], 1) for epoch in span.groups()
        ]
        assert f"training data {way(*figures[:2])}, and new data {way(*figures[2:])}." in said
        assert "Noisy labels" not in said or settings.noise < 20
    else:
        assert np.isnan(test[-1])

    for runs, small in ([trained], 1), (train_stack(replace(settings, epochs=15), [1, 2, 3]), 0.3):
        finding, figures = say.loss_against_accuracy(
            choose_patience(patience_effects(runs, Rule(), np.arange(1, 9)))
        )
        if "is not the best" in finding:
            assert way(*percents(figures)[:2], small) == "better"
        assert "atience 1 gives" not in figures or max(percents(figures)) > 20
