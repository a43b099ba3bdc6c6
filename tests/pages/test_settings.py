"""A setting is in view while it is in force, and goes when its owner goes."""

import gc
import weakref

import pytest

from pages.sections.search import source
from pages.sections.search.settings import STEPS
from tests.support.uploads import NO_LOG, logs, recordings

from .conftest import labelled, plainly


def control(app, label):
    return labelled([*app.number_input, *app.slider, *app.selectbox, *app.button_group], label)


def values(app, *labels):
    return [control(app, label).value for label in labels]


def upload(app, name):
    if not app.file_uploader:
        labelled(app.button, "Your own").click().run()
    return app.file_uploader[0].upload(name, (logs() | recordings()).get(name, NO_LOG)).run()


def go_to(app, address):
    """As Back does."""
    app.query_params.clear()
    app.query_params.update(address)
    return app.run()


RULE = "Patience", "Least gain", "Checks to ignore", "Weights to keep", "Better is", "Library"
CHANGED = {"patience": 3, "min_delta": 0.05, "warm_up": 2, "keep": "last", "better": "higher"}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("keras.csv", [6, 0, 0, "best", "lower", "Keras"]),
        ("lesson.csv", [7, 0.02, 0, "last", "lower", "PyTorch"]),
    ],
)
def test_a_new_log_opens_on_its_own_rule(open_page, name, expected):
    app = open_page("your_run", library="CatBoost", curve=1, **CHANGED)
    assert values(app, *RULE) == [3, 0.05, 2, "last", "higher", "CatBoost"]
    assert values(upload(app, name), *RULE) == expected and list(app.query_params) == ["own"]


def test_a_saved_rule_is_in_view_and_can_be_overruled(open_page):
    app = upload(open_page("your_run"), "lesson.csv")
    assert "More · Least gain that counts (min_delta): 0.02 · Weights to keep: last" in plainly(app)
    control(app, "Least gain").set_value(0.0).run()
    control(app, "Weights to keep").set_value("best").run()
    assert "Set under" not in plainly(app) and "> best" not in app.code[0].value
    assert "if value < best:" in app.code[0].value and "load_state_dict" in app.code[0].value


def test_a_direction_goes_with_its_curve(open_page):
    app = upload(open_page("your_run"), "keras.csv")
    control(app, "Patience").set_value(2).run()
    control(app, "Better is").set_value("higher").run()
    control(app, "Curve").select(2).run()
    assert values(app, "Patience", "Better is") == [2, "lower"]


def test_settings_of_a_log_that_is_gone_do_not_pass_to_the_example(open_page):
    app = open_page("your_run", own="true", **CHANGED)
    assert values(app, *RULE)[1:] == [0, 0, "best", "lower", "PyTorch"]
    assert "no longer here" in plainly(app) and "Use patience" in plainly(app)
    control(app, "Patience").set_value(4).run()
    assert app.query_params == {"patience": "4"} and "no longer here" not in plainly(app)


def test_back_undoes_an_upload_and_loses_nothing(open_page):
    app = go_to(upload(open_page("your_run", patience=3), "keras.csv"), {"patience": "3"})
    assert "100 checks of val_loss" in plainly(app) and values(app, "Patience") == [3]
    labelled(app.button, "Return to keras").click().run()
    assert "12 checks of val_loss" in plainly(app) and values(app, "Patience") == [6]


def test_an_earlier_logs_address_does_not_set_the_latest_logs_rule(open_page):
    app = upload(open_page("your_run"), "keras.csv")
    earlier = dict(control(app, "Patience").set_value(2).run().query_params)
    go_to(upload(app, "yolo.csv"), earlier)
    assert "no longer here" in plainly(app) and values(app, "Patience") != [2]


def test_closing_a_log_frees_it_and_its_settings(open_page):
    app = upload(open_page("your_run"), "keras.csv")
    control(app, "Patience").set_value(2).run()
    labelled(app.button, "Close keras").click().run()
    assert app.query_params == {} and "An example" in plainly(app)
    assert [button.label for button in app.button] == ["Read"]


@pytest.mark.parametrize("tab", ["Enough patience", *STEPS["Same CPU"]])
def test_no_control_holds_on_to_a_recording_that_was_closed(open_page, monkeypatch, tab):
    read, parse = [], source.parse_recording

    def parse_and_note(*given):
        read.append(weakref.ref(recording := parse(*given)))
        return recording

    monkeypatch.setattr(source, "parse_recording", parse_and_note)
    app = upload(open_page("search", tab=tab), "binary.parquet")
    labelled(app.button, "More").click().run()
    labelled(app.button, "Close").click().run()
    gc.collect()
    assert [recording() for recording in read] == [None]


def test_a_warm_up_cannot_be_set_past_the_curve(open_page):
    warm_up = control(open_page("your_run", warm_up=5000), "Checks to ignore")
    assert warm_up.value == warm_up.max == 98


def test_a_curve_that_the_log_lacks_takes_its_direction_with_it(open_page):
    assert (
        values(open_page("your_run", curve=7, better="higher"), "Curve", "Better is")[1] == "lower"
    )


def test_curves_that_read_alike_can_both_be_chosen(open_page):
    names = [f"{start} {'x' * 40}.csv" for start in "ab"]
    files = [(name, b"val_loss\n3\n1\n2\n", "text/csv") for name in names]
    options = control(
        open_page("your_run").file_uploader[0].set_value(files).run(), "Curve"
    ).options
    assert [option[:11] for option in options] == ["1. val_loss", "2. val_loss"]


@pytest.mark.parametrize("page", ["your_run", "search"])
def test_an_upload_error_lasts_until_the_next_step(open_page, page):
    app = upload(open_page(page), "words")
    assert "Still showing" in app.error[0].value and app.run().error
    assert not control(app, "Patience").set_value(4).run().error
    assert not go_to(upload(app, "words"), {}).error


OF_A_RECORDING = {"budget": 3, "trees": 5, "trials": 2, "score": "validation", "trial": 2}
OF_A_RECORDING |= {"library": "catboost", "task": "binary"}


def test_a_new_recording_keeps_only_how_to_search(open_page):
    kept = {"patience": "7", "pruning": "hard", "tab": "Use it"}
    app = upload(open_page("search", **kept, **OF_A_RECORDING), "rmse.parquet")
    assert values(app, "Library", "Task") == ["xgboost", "regression"]
    assert set(app.query_params) == {*kept, "own"}
    app = (
        control(open_page("search", **kept, **OF_A_RECORDING), "Recording")
        .select("concrete-lightgbm")
        .run()
    )
    assert app.query_params == kept | {"recording": "concrete-lightgbm"}


def test_settings_under_more_are_named_while_it_is_closed(open_page):
    app = open_page("search", trees=1000, trials=30, pruning="gentle", score="recall")
    assert (
        "Set under More · Most trees for tuning: 1,000 · Most trials in a search: 30 · Prune "
        "trials that trail: gentle · Score to draw: recall"
    ) in plainly(app)
    labelled(app.button, "More (4)").click().run()
    labels = "Most trees", "Most trials", "Prune", "Score"
    assert values(app, *labels) == [1000, 30, "gentle", "recall"] and "Set under" not in plainly(
        app
    )


def test_settings_that_change_nothing_are_not_counted(open_page):
    app = open_page("search", trees=4000, trials=500, score="log loss")
    assert "Set under" not in plainly(app)
    labelled(app.button, "More").click().run()
    assert values(app, "Most trees", "Most trials", "Score") == [4000, 100, "log loss"]
    assert values(go_to(app, {"trees": "1", "trials": "1"}), "Most trees", "Most trials") == [1, 1]


def test_the_budget_slider_shows_the_budget_in_force(open_page):
    usual, odd = (
        open_page("search", tab="Same CPU", **address).select_slider[0]
        for address in ({}, {"budget": 7.77})
    )
    assert (usual.options[0], usual.options[12], usual.options[-1]) == (
        "0.39 s",
        "25 s",
        "26.7 min",
    )
    assert (round(usual.value), odd.value, len(odd.options)) == (25, 7.77, 26)


def test_what_ifs_are_named_and_undone(open_page):
    app = open_page(noise=35, hidden=9, noisy_validation="true", patience=7)
    assert (
        "What if · Labels redrawn (%): 35 · Hidden units: 9 · Noisy validation labels: on"
        in plainly(app)
    )
    assert control(app, "Training labels").value == 35
    labelled(app.button, "What if (3)").click().run()
    labelled(app.button, "Undo all").click().run()
    assert app.query_params == {"lab": "true", "noise": "20", "patience": "7"}


@pytest.mark.parametrize(("before", "tried"), [(0, 20), (0, 60), (20, 0)])
def test_undo_all_returns_to_the_labels_from_before(open_page, before, tried):
    app = labelled(open_page(noise=before).button, "What if").click().run()
    control(app, "Labels redrawn").set_value(tried).run()
    assert values(labelled(app.button, "Undo all").click().run(), "Labels redrawn") == [before]


@pytest.mark.parametrize(
    ("page", "label", "name", "least"),
    [
        ("network", "Patience", "patience", 1),
        ("search", "Patience", "patience", 1),
        ("your_run", "Patience", "patience", 1),
        ("your_run", "Curve", "curve", 0),
    ],
)
def test_a_link_can_set_the_least_value(open_page, page, label, name, least):
    app = open_page(page, **{name: least})
    assert values(app, label) == [least] and not app.toast


def test_clean_and_noisy(open_page):
    app = open_page(lab="true")
    assert labelled(app.button, "What if").label == "What if" and "Set under" not in plainly(app)
    assert control(app, "Training labels").options == ["Clean", "Noisy"]
    assert control(app, "Training labels").set_value(20).run().query_params["noise"] == "20"


def test_a_value_that_does_not_fit_is_named_and_leaves_with_the_next_action(open_page):
    app = open_page(patience=999, noise="**x**", seed=3)
    assert [toast.value.replace("\\", "") for toast in app.toast] == [
        "The address has 'noise=**x**', 'patience=999', which this page cannot use."
    ]
    labelled(app.button, "What if").click().run()
    assert app.query_params == {"seed": "3"} and not app.toast


def test_a_small_recordings_boxes_can_be_stepped(open_page):
    app = labelled(upload(open_page("search"), "binary.parquet").button, "More").click().run()
    assert [control(app, label).step for label in ("Most trees", "Most trials")] == [1, 1]


def test_a_control_that_was_used_outweighs_an_address_that_lags(open_page):
    app = control(open_page(seed=1), "Seed").set_value(3).run()
    app.query_params.clear()  # the browser has not heard of the seed yet
    labelled(app.button, "What if").click().run()
    assert app.query_params == {"seed": "3", "lab": "true"} and values(app, "Seed") == [3]
