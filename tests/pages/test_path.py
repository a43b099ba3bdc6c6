"""The guided path: its addresses, its questions, and the way to the lab and back."""

import re

import pytest

from pages.sections.network import cures
from tests.support.runs import scripted_cures

from .conftest import chart_with, charts, labelled, plainly, rows


@pytest.fixture(autouse=True)
def quick_cures(monkeypatch):
    monkeypatch.setattr(cures, "trained_cures", scripted_cures)


def step_of(app):
    """None in the lab."""
    found = re.search(r"Step (\d) of 7", plainly(app))
    assert bool(found) != bool(app.metric)
    return found and int(found[1])


def in_force(app):
    widgets = (app.button_group, "Training"), (app.slider, "Patience"), (app.number_input, "Seed")
    return [labelled(*widget).value for widget in widgets]


def click(app, label):
    return labelled(app.button, label).click().run()


def test_next_leads_through_seven_steps_to_the_game(open_page):
    app, seen = open_page(), []
    for number in range(1, 8):
        assert step_of(app) == number and charts(app)
        seen.append(in_force(app)[:2])
        if number < 7:
            assert click(app, "Next").query_params == {"step": str(number + 1)}
    assert seen == [[20, 5]] * 3 + [[20, 10], [0, 10], [20, 10], [20, 10]]
    assert app.get("page_link")[-1].proto.page == "play"
    assert step_of(click(app, "Back")) == 6


@pytest.mark.parametrize(
    ("address", "step"),
    [
        ({"noise": 20, "exercise": "Exercise 1"}, 3),
        ({"noise": 20, "patience": 10, "exercise": "Exercise 2"}, 4),
        ({"patience": 10, "exercise": "Exercise 3"}, 5),
        ({"exercise": "Exercise 2"}, 4),
        ({"exercise": "Exercise 3", "noise": 20}, None),
        ({"step": 3, "seed": 7}, 3),
        ({"step": 3, "patience": 7}, None),
        ({"step": 3, "noise": 0}, None),
        ({"noise": 20}, None),
        ({"patience": 5}, None),
        ({"seed": 3}, None),
        ({"seeds": 10}, None),
        ({"step": 8}, 1),
    ],
)
def test_where_a_link_leads(open_page, address, step):
    app = open_page(**address)
    assert step_of(app) == step == step_of(app.run())


@pytest.mark.parametrize("step", [2, 3, 4, 5])
def test_a_step_asks_before_it_tells(open_page, step):
    app = open_page(step=step)
    assert not re.search(r"%|Right|overfitting", plainly(app)) and len(charts(app)) == 1
    app.button[1].click().run()  # the first option, after What if
    assert app.query_params == {"step": str(step), "answer": "1"}
    assert re.search("Right. |Not quite. ", plainly(app))
    assert "answer" not in click(app, "Next").query_params
    assert click(app, "Back").query_params == {"step": str(step), "answer": "1"}


def test_a_link_keeps_its_seed_along_the_path(open_page):
    assert in_force(click(open_page(step=3, seed=7), "Next")) == [20, 10, 7]


@pytest.mark.parametrize(
    ("touch", "values"),
    [
        (lambda app: labelled(app.slider, "Patience").set_value(5).run(), [20, 5, 602]),
        (lambda app: labelled(app.number_input, "Seed").set_value(3).run(), [20, 10, 3]),
        (lambda app: labelled(app.button_group, "Training").set_value(0).run(), [0, 10, 602]),
        (lambda app: click(app, "What if"), [20, 10, 602]),
        (lambda app: click(app, "Explore"), [20, 10, 602]),
    ],
)
def test_a_control_shows_its_run_and_one_click_returns(open_page, touch, values):
    app = touch(open_page(step=4, answer=1))
    assert step_of(app) is None and in_force(app) == values
    assert in_force(open_page(**app.query_params)) == values
    click(app, "Return to step 4")
    assert step_of(app) == 4 and app.query_params == {"step": "4"} and len(app.slider) == 1


def test_the_lab_stays_open_when_its_settings_return_to_their_defaults(open_page):
    app = labelled(open_page(patience=6).slider, "Patience").set_value(5).run()
    assert step_of(app) is None
    assert step_of(click(app, "Take the guided path")) == 1


def test_the_last_steps_picture(open_page):
    app = open_page(step=7)
    assert rows(chart_with(app, "cures")["cures"], "cure", "way", "accuracy", "epochs")[:4] == [
        ["No other cure", "to the end", 0.7, 8],
        ["No other cure", "with stopping", 0.8, 8],
        ["Weight decay", "to the end", 0.8, 24],
        ["Weight decay", "with stopping", 0.85, 24],
    ]
    assert app.table[0].value.to_numpy().tolist()[0] == ["Weight decay", "0.01", "0.01"]


@pytest.mark.parametrize(
    ("page", "address", "following"),
    [
        ("network", {"lab": "true"}, "play"),
        ("play", {}, "search"),
        ("search", {"tab": "Primer"}, "your_run"),
        ("your_run", {"example": "Where to start"}, ""),
    ],
)
def test_each_page_names_the_product_and_ends_with_the_next(open_page, page, address, following):
    app = open_page(page, **address)
    link = app.get("page_link")[-1].proto
    assert "Early Stopping Lab" in plainly(app)
    assert link.label.startswith("Next") and link.page == following
