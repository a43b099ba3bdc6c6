"""Every figure on Your run, for a log of twelve checks that was written by hand.

With patience 2 it keeps check 3 and stops at 5, and its best is check 6. Its epochs count from 0.
"""

import pytest

from tests.support.logs import EPOCHS, SCORE, TRAIN, VAL, csv

from .conftest import chart_with, charts, facts_of, labelled, plainly, rows, sweeps

LOG = "".join(
    f"Epoch {epoch + 1}/12\nloss: {training} - val_loss: {loss}\n"
    for epoch, training, loss in zip(EPOCHS, TRAIN, VAL, strict=True)
)
TABLE = csv({"epoch": EPOCHS, "loss": TRAIN, "val_loss": VAL})


def test_the_verdict(paste):
    # The best is check 6 of 12, and the patience is at most half of the run.
    app = paste(LOG)
    for sentence in (
        "This run overfits after check 6. Keep the best weights.",
        "val_loss goes from 0.4 there to 0.65 at the end, while the training curve goes on "
        "improving. Going back from the last check to check 6 gains 0.25 of val_loss.",
        "Use patience 6. That is the recommended patience, and any from 4 to 9 is reasonable. "
        "Patience 6 stops at check 12 and keeps check 6",
        "Read printed lines from Keras: 12 checks of val_loss (epoch 1 to epoch 12). Lower is "
        "better.",
        "This run, in hindsight.",
    ):
        assert sentence in plainly(app)
    assert "An example" not in plainly(app) and not app.warning
    assert [button.label for button in app.button if "Use" in button.label] == []


def test_a_patience_of_ones_own(paste):
    app = paste(LOG, patience=2)
    assert "You are trying patience 2. The recommended patience is 6, and any from 4" in plainly(
        app
    )
    assert (
        "Patience 2 stops at check 5 and keeps check 3, missing the best at 6. That saves 58% of "
        "the training, and gives up 0.1 of val_loss."
    ) in plainly(app)
    assert "patience=2," in app.code[0].value
    assert "patience=6," in labelled(app.button, "Use 6").click().run().code[0].value


def test_the_table_of_marks(paste):
    assert paste(TABLE, patience=2).table[0].value.to_numpy().tolist() == [
        ["Kept", "3", "epoch 2", "0.5"],
        ["Stopped", "5", "epoch 4", "0.55"],
        ["Best", "6", "epoch 5", "0.4"],
    ]
    assert paste("0.9 0.4 0.7", patience=5).table[0].value.to_numpy().tolist() == [
        ["Kept", "2", "–", "0.4"],
        ["Best", "2", "–", "0.4"],
    ]


def test_the_chart(paste):
    data = chart_with(paste(TABLE, patience=2), "curves")
    marks = {"kept": 3, "stopped": 5, "trained": 5, "best": 6, "checks": 12, "complete": 1}
    values = {"kept_value": 0.5, "last_value": 0.55, "best_value": 0.4, "metric": "val_loss"}
    assert facts_of(data).items() >= (marks | values).items()
    assert data["curves"].groupby("label").value.apply(list).to_dict() == {
        "validation": VAL,
        "training": TRAIN,
    }
    assert data["counter"].waited.tolist() == [0, 0, 0, 1, 2, 0, 1, 2, 3, 4, 5, 6]


def test_the_chart_marks_a_warm_up_and_each_drop_of_the_learning_rate(paste):
    log = csv({"val_loss": VAL, "lr": [0.1] * 5 + [0.01] * 4 + [0.001] * 3})
    data = chart_with(paste(log, warm_up=3), "curves")
    assert rows(data["drops"], "check", "first") == [[6, 1], [10, 0]]
    assert facts_of(data)["warm_up"] == 3


@pytest.mark.parametrize(("name", "label"), [("test_loss", "test"), ("score", "yours")])
def test_a_curve_is_not_called_validation_unless_it_is(paste, name, label):
    assert set(chart_with(paste(csv({name: VAL})), "curves")["curves"].label) == {label}


def test_other_patiences(paste):
    app = paste(TABLE, patience=2)
    assert sweeps(app, 3) == {
        "Training saved: 58%": ([0.6667, 0.5833, 0.25], None),
        "Given up against the best: 0.1": ([0.1, 0.1, 0], None),
    }
    facts = [facts_of(data) for _, data in charts(app) if "sweep" in data]
    assert [(chart["is_share"], chart["patience"], chart["largest"]) for chart in facts] == [
        (1, 2, 12),
        (0, 2, 12),
    ]


@pytest.mark.parametrize(
    ("label", "value", "effect", "code"),
    [
        ("Least gain", 0.25, "stops at check 5 and keeps check 3", "min_delta=0.25,"),
        ("Checks to ignore", 3, "stops at check 8 and keeps check 6", "start_from_epoch=3,"),
        (
            "Weights to keep",
            "last",
            "stops at check 5 and keeps check 5",
            "restore_best_weights=False",
        ),
        ("Better is", "higher", "stops at check 3 and keeps check 1", "mode='max'"),
        ("Library", "XGBoost", "stops at check 5 and keeps check 3", "rounds=2,"),
    ],
)
def test_each_control_reaches_the_result_and_the_lines(paste, label, value, effect, code):
    app = paste(LOG, patience=2)
    labelled([*app.number_input, *app.button_group], label).set_value(value).run()
    assert effect in plainly(app) and code in app.code[0].value
    assert labelled([*app.number_input, *app.button_group], label).value == value


def test_several_runs(paste):
    # The second run is best at once, so patience 2 saves 9 of its 12 checks.
    app = paste(csv({"a - val_loss": VAL, "b - val_loss": [0.1] + [0.9] * 11}), patience=2)
    assert "patience across 2 runs is 6," in plainly(app)
    assert "the first of 2 runs." in plainly(app) and "Means over 2 runs," in plainly(app)
    assert "Training saved: 67%" in sweeps(app, 1)
    labelled(app.toggle, "Advise from this run alone").set_value(True).run()
    assert "patience is 6," in plainly(app) and "Advise from this run alone: on" in plainly(app)
    assert not paste(TABLE).toggle


def test_two_cautions_are_in_view_and_the_rest_are_counted(paste):
    log = csv(
        {
            "step": [1, 2, 3, 4, 90, 91, 92, 93, 94, 95, 96, 97],
            "test_loss": VAL,
            "test_acc": SCORE[::-1],
            "val_x": [None] * 12,
        }
    )
    app = paste(log)
    assert app.warning[0].value.count("\n\n") == 1 and "is empty" in plainly(app)
    (folded,) = app.expander
    assert folded.label == "3 more to know" and folded.markdown[0].value.count("\n\n") == 2
    assert not paste(csv({"test_loss": TRAIN, "val_x": [None] * 12})).expander


def test_equally_likely_curves_are_left_to_the_visitor(paste):
    app = paste(csv({"val_box_loss": VAL, "val_cls_loss": VAL}))
    assert "2 curves are equally likely" in app.info[0].value and not charts(app)
