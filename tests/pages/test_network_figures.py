"""Every figure on Learn, for a run of ten epochs that was written by hand.

With patience 2 it keeps epoch 2 and stops at 4, and its best is 5. No two curves agree there.
"""

from dataclasses import replace

import numpy as np
import pytest

from core.network.digits import Examples, Split
from core.network.run import LossParts, Run
from core.network.scoring import Scores
from core.network.settings import Settings
from pages.sections.network import lab, path, study

from .conftest import chart_with, charts, columns, facts_of, labelled, plainly, rows, sweeps

TRAINING_LOSS = [1.2, 1.0, 0.8, 0.62, 0.48, 0.4, 0.3, 0.25, 0.2, 0.1]
TRAINING = [0.7, 0.71, 0.73, 0.76, 0.78, 0.8, 0.85, 0.9, 0.95, 0.99]
VALIDATION_LOSS = [0.9, 0.6, 0.7, 0.65, 0.5, 0.55, 0.6, 0.7, 0.75, 0.8]
VALIDATION = [0.65, 0.74, 0.8, 0.75, 0.72, 0.7, 0.69, 0.68, 0.67, 0.66]
TEST = [0.6, 0.7, 0.78, 0.8, 0.85, 0.82, 0.79, 0.77, 0.76, 0.75]


def scores(loss, accuracy):
    return Scores(np.array(loss, float), np.array(accuracy, float))


# The first three digits are 0, 1 and 2. They are given as 3, 4 and 5.
WRONG = Examples(np.arange(3), np.array([3, 4, 5]))
RUN = Run(
    7,
    Settings(7, 20, hidden=9, learning_rate=0.2, batch_size=16, epochs=10),
    Split(*(Examples(np.arange(size), np.zeros(size, int)) for size in (30, 40, 50))),
    scores(TRAINING_LOSS, TRAINING),
    scores(VALIDATION_LOSS, VALIDATION),
    scores([2] * 10, TEST),
    WRONG,
    np.array([[0, 1, 2], [3, 1, 2]] + [[3, 4, 2]] * 7 + [[3, 4, 5]]),
    LossParts(
        true_labels=np.array(TRAINING_LOSS) - 0.45,
        right_answers=np.array([0.5, 0.4, 0.45, 0.3, 0.2, 0.2, 0.2, 0.2, 0.2, 0.2]),
        wrong_answers=np.full(10, 1.5),
        confidence=np.array([0.4, 0.5, 0.55, 0.6, 0.71, 0.8, 0.8, 0.8, 0.8, 0.8]),
    ),
)
# Its loss is lowest at epoch 2, where it scores 90%. It ends at 60%.
OTHER = replace(
    RUN,
    validation=scores([0.7, 0.4] + [1.0] * 8, [0.5, 0.84] + [0.6] * 8),
    test=scores([2] * 10, [0.5, 0.9] + [0.6] * 8),
)


@pytest.fixture
def learn(open_page, monkeypatch):
    def opened(run=RUN, seeds_trained=(RUN, OTHER), **address):
        monkeypatch.setattr(lab, "growing_run", lambda *_: [run])
        monkeypatch.setattr(lab, "finished_run", lambda *_: OTHER)  # the pinned one
        monkeypatch.setattr(study, "studied_seeds", lambda *_, **__: seeds_trained)
        return open_page(**{"patience": 2, "epochs": 10, "seed": 7} | address)

    return opened


@pytest.fixture
def on_the_path(open_page, monkeypatch):
    monkeypatch.setattr(path, "finished_run", lambda *_: RUN)
    monkeypatch.setattr(path, "studied_seeds", lambda *_, **__: [RUN, OTHER])
    return open_page


def test_the_verdict_and_its_three_figures(learn):
    app = learn()
    assert (
        "Patience 2 stops at epoch 4 and keeps epoch 2, missing the best at 5. Here stopping costs "
        "accuracy: training to the end would gain 5.0 points."
    ) in plainly(app)
    assert [(metric.label, metric.value, metric.delta) for metric in app.metric] == [
        ("Test accuracy", "70.0%", "75.0% at the end"),
        ("Memorised", "1 of 3", "3 at the end"),
        ("Epochs saved", "6", "of 10"),
    ]
    assert "tells the story" not in plainly(app)


def test_the_method_names_the_runs_own_settings(learn):
    assert (
        "30 images train, 40 choose the stop, and 50 others give the test score. Each training "
        "label is redrawn from all ten digits with probability 20%; 3 changed. The network is "
        "64 → 9 → 10 with ReLU, trained just now by SGD (step 0.2, momentum 0.9, batches of 16)."
    ) in plainly(learn())


def test_the_first_step_shows_each_set_with_its_labels(on_the_path):
    app = on_the_path()
    assert "from 30 training images. Their labels are noisy: 3 are wrong." in plainly(app)
    data = chart_with(app, "sets")
    assert data["sets"]["size"].tolist() == ["30 images", "40 images", "50 images"]
    # Every label is 0 here, and the images run 0 to 9, over and over.
    assert data["images"].query("row == 0").label.tolist() == ["0", "0", "0", "0: wrong"]


@pytest.mark.parametrize(
    ("guess", "reply"),
    [
        ("True", "Not quite. You said “true”, but the answer is “false”."),
        ("False", "Right. The answer is “false”."),
    ],
)
def test_true_or_false(on_the_path, guess, reply):
    assert (
        f"{reply} From epoch 5 to 10, training accuracy goes from 78.0% to 99.0%, and test "
        "accuracy from 85.0% to 75.0%. This is overfitting: better on its own images, worse on new "
        "ones. It has memorised 3 of the 3 wrong labels.\n"
    ) in plainly(labelled(on_the_path(step=2).button, guess).click().run())


def test_the_close_up_marks_each_new_low(on_the_path):
    frame = chart_with(on_the_path(step=3), "close_up")["close_up"]
    assert frame.loss.tolist() == VALIDATION_LOSS
    assert frame.query("is_low == 1").epoch.tolist() == [1, 2, 5]
    assert frame.query("is_named == 1").epoch.tolist() == [2, 5]


def test_the_two_puzzles(learn):
    app = learn()
    # A tenth of the images are wrong, so the others' 0.55 is 0.495 of the mean of 1.
    assert (
        "The network is charged for disagreeing with wrong labels. At epoch 2 the training loss is "
        "1.00, and the validation loss 0.60. The wrong labels are 10% of the training images and "
        "50% of their loss. Without them it is 0.55."
    ) in plainly(app)
    assert (
        "The loss also charges for doubt. Epoch 3 is right most often, on 80.0% of the validation "
        "images, and is 55% sure of its answers. Epoch 5 has the lowest loss: it is right on "
        "72.0%, and 71% sure. A right answer costs 0.45 of loss at epoch 3, and 0.20 at epoch 5."
    ) in plainly(app)
    app.session_state["why_higher"] = app.session_state["why_two_bests"] = True
    app.run()
    losses, answers = (data for _, data in charts(app) if "puzzle" in data)
    assert lines(losses["puzzle"])["training loss without the wrong labels"][1] == 0.55
    assert lines(answers["puzzle"])["how often it is right"] == VALIDATION
    assert (losses["named"].check.tolist(), answers["named"].check.tolist()) == ([2], [5, 3])


def test_confident_mistakes_can_be_the_reason_too(learn):
    parts = replace(RUN.parts, wrong_answers=np.array([1, 1, 3.5, 1, 1.5, 1, 1, 1, 1, 1]))
    said = plainly(learn(replace(RUN, parts=parts)))
    assert "charges for confident mistakes." in said
    assert "A wrong answer costs 3.50 of loss at epoch 3, and 1.50 at epoch 5." in said


def test_a_pinned_run_is_drawn_and_compared(learn):
    app = learn(pin="seed:7,epochs:10,patience:3,dropout:0.5")
    assert (
        "The pinned run has patience = 3 and dropout = 0.5. It keeps epoch 2, with a test accuracy "
        "of 90.0% (60.0% at the end). This run scores 20.0 points lower."
    ) in plainly(app)
    assert rows(chart_with(app, "pinned")["pinned"], "value", "is_kept")[:3] == [
        [0.7, 0],
        [0.4, 1],
        [1, 0],
    ]


def test_the_players_marks_and_counter(learn):
    data = chart_with(learn(), "gallery")
    marks = {"kept": 2, "stopped": 4, "trained": 4, "best": 5, "patience": 2, "maximize": 0}
    values = {"kept_value": 0.6, "last_value": 0.65, "best_value": 0.5}
    sizes = {"checks": 10, "done": 10, "complete": 1, "wrong": 3, "images": 3}
    assert facts_of(data).items() >= (marks | values | sizes).items()
    assert columns(data["counter"]) == {
        "check": [1, 2, 3, 4, 5, 6, 7, 8, 9, 10],
        "value": VALIDATION_LOSS,
        "leader": [1, 2, 2, 2, 5, 5, 5, 5, 5, 5],
        "waited": [0, 0, 1, 2, 0, 1, 2, 3, 4, 5],
        "since": [1, 2, 2, 2, 5, 5, 5, 5, 5, 5],
    }


def lines(frame):
    return {label: line.value.tolist() for label, line in frame.groupby("label", sort=False)}


def test_the_players_curves_and_gallery(learn):
    data = chart_with(learn(), "gallery")
    assert lines(data["curves"]) == {"validation": VALIDATION_LOSS, "training": TRAINING_LOSS}
    assert lines(data["accuracies"]) == {
        "training": TRAINING,
        "validation": VALIDATION,
        "test": TEST,
    }
    assert facts_of(data)["lowest_accuracy"] == pytest.approx(0.58)
    assert columns(data["memorised"]) == {
        "check": [1, 2, 3, 4, 5, 6, 7, 8, 9, 10],
        "count": [0, 1, 2, 2, 2, 2, 2, 2, 2, 3],
    }
    assert rows(data["gallery"], "place", "truth", "given", "answers") == [
        [0, 0, 3, "0333333333"],
        [1, 1, 4, "1144444444"],
        [2, 2, 5, "2222222225"],
    ]


@pytest.mark.parametrize(
    ("watch", "curves", "marks"),
    [
        ("validation accuracy", [VALIDATION, TRAINING], {"kept": 3, "stopped": 5, "maximize": 1}),
        (
            "training loss",
            [TRAINING_LOSS, VALIDATION_LOSS],
            {"kept": 10, "stopped": 0, "complete": 1},
        ),
    ],
)
def test_the_watched_curve_comes_first(learn, watch, curves, marks):
    data = chart_with(learn(watch=watch), "gallery")
    assert list(lines(data["curves"]).values()) == curves
    assert facts_of(data).items() >= marks.items()


def test_an_open_exercise_draws_nothing_that_would_answer_it(on_the_path):
    data = chart_with(on_the_path(step=4), "curves")
    assert "accuracies" not in data and data["counter"].empty
    assert facts_of(data).items() >= {"complete": 0, "kept": 0, "best": 0, "trained": 10}.items()


def test_every_patience_on_one_run(learn):
    app = learn()
    assert sweeps(app, 4) == {
        "Epochs trained: 4": ([3, 4, 8, 9], None),
        "Validation loss: 0.600": ([0.6, 0.6, 0.5, 0.5], None),
        "Validation accuracy: 74.0%": ([0.74, 0.74, 0.72, 0.72], None),
        "Test accuracy: 70.0%": ([0.7, 0.7, 0.85, 0.85], None),
    }
    assert (
        "The lowest loss is not the best accuracy here. In hindsight, patience 3 gives the lowest "
        "validation loss, with a validation accuracy of 72.0%; patience 1 gives 74.0%. On test "
        "they score 85.0% and 70.0%."
    ) in plainly(app)
    assert chart_with(app, "sweep")["sweep"].patience.tolist() == list(range(1, 11))
    # No advice exceeds half of the run's epochs. Patience 5 lasts from epoch 5 to the end.
    assert "Use patience 5." in plainly(app)
    assert (
        "On this run it trains 10 epochs and scores 85.0% on test. Your patience of 2 "
        "trains 4 epochs and scores 70.0% on test. With only 40 validation images,"
    ) in plainly(app)
    assert "This run only;" in plainly(app) and "One run proves little" in plainly(app)


def test_a_study_of_seeds(learn):
    app = learn(seeds=10)
    assert (
        "Training to the end scores lower than stopping in 1 of 2 seeds, and higher in 1. On "
        "average, stopping scores 80.0% and the end 67.5%. The best epoch ranges from 2 to 5.\n"
    ) in plainly(app)
    assert "Solid: mean of 2 seeds, in 1 of which your patience misses the best" in plainly(app)
    assert "On average over 2 seeds it trains 8 epochs and scores 87.5% on test." in plainly(app)
    assert "slow to train" not in plainly(app)
    assert sweeps(app, 3) == {
        "Epochs trained: 4": ([3, 4, 6.5], [3, 4, 8]),
        "Validation loss: 0.500": ([0.5, 0.5, 0.45], [0.6, 0.6, 0.5]),
        "Validation accuracy: 79.0%": ([0.79, 0.79, 0.78], [0.74, 0.74, 0.72]),
        "Test accuracy: 80.0%": ([0.8, 0.8, 0.875], [0.7, 0.7, 0.85]),
    }
    assert rows(chart_with(app, "seeds")["seeds"], "place", "kept", "last") == [
        [1, 0.7, 0.75],
        [2, 0.9, 0.6],
    ]
    best_epochs = chart_with(app, "counts")
    assert rows(best_epochs["counts"], "epoch", "seeds") == [[2, 1], [5, 1]]
    assert facts_of(best_epochs) == {"epochs": 10, "most": 1}
    assert rows(chart_with(app, "band")["band"], "epoch", "lower", "median", "upper")[:2] == [
        [1, 0.71, 0.8, 0.89],
        [2, 0.41, 0.5, 0.59],
    ]


def test_a_seed_that_misses_the_best_is_counted_at_the_patience_on_show(learn):
    assert "mean of 2 seeds, in 0 of which" in plainly(learn(seeds=10, patience=3))


def test_the_cross_check_keeps_our_figures_apart_from_the_published_ones(learn):
    table = learn(cross_check="true").table[0].value
    assert table["Trained here"].tolist() == ["2 to 5", "87.5%", "67.5%", "2 of 2"]
    assert table["Published"].tolist() == ["13 to 23", "87.2%", "76.4%", "10 of 10"]


@pytest.mark.parametrize(
    ("address", "trained"),
    [
        ({"seeds": 30}, ("validation_loss", True, False, 30)),
        ({"seeds": 50, "vary": "weights and order"}, ("validation_loss", True, True, 50)),
        (
            {"seeds": 100, "keep": "last", "watch": "training loss"},
            ("training_loss", False, False, 100),
        ),
    ],
)
def test_a_study_is_trained_as_its_controls_say(open_page, monkeypatch, address, trained):
    asked = []
    monkeypatch.setattr(study, "studied_seeds", lambda *given: asked.append(given) or [RUN])
    open_page(**address)
    assert asked == [(Settings(602, 0), *trained)]


def test_a_slow_study_says_where_it_stops(learn):
    slow = {"hidden": 128, "batch_size": 4, "train_size": 800, "epochs": 200}
    said = plainly(learn(seeds=10, cures="true", **slow))
    assert "so the study stops at 2 seeds." in said and "too slow to train for a comparison" in said
