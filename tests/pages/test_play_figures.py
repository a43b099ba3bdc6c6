"""Every figure of the game, on a round whose scores are worked out in `tests.support.runs`."""

import pytest
import streamlit as st

from pages.charts.colours import NO_STOPPING, STOP
from pages.charts.play import unfolding
from pages.sections.play import room, solo
from tests.support.runs import GAME_LOSSES, scripted_round

from .conftest import chart_with, facts_of, labelled, plainly, rows

RULES = [
    ["Patience 1", "3", "62.2"],
    ["Patience 5", "10", "99.0"],
    ["Patience 10", "15", "98.5"],
    ["Always 60", "20", "98.0"],
    ["Never stop", "20", "98.0"],
    ["Hindsight", "5", "99.5"],
]


@pytest.fixture
def seeds(monkeypatch):
    """Those that were dealt. Buttons stand in for the chart's Start and Stop."""
    asked = []

    def buttons(dealt, key, on_stop, on_start, *resuming):
        unfolding.show_unfolding(dealt, key, on_stop, on_start, *resuming)
        st.button("Begin", on_click=on_start)
        for epoch in 4, 10, 18:
            st.button(f"Stop at {epoch}", on_click=on_stop, args=(epoch,))

    for section in solo, room:
        monkeypatch.setattr(
            section, "dealt_round", lambda seed, _: asked.append(seed) or scripted_round()
        )
        monkeypatch.setattr(section, "show_unfolding", buttons)
    return asked


def press(app, *labels):
    for label in labels:
        assert not labelled(app.button, label).click().run().exception
    return app


def table(app, place=0):
    return app.table[place].value.to_numpy().tolist()


def test_the_score_is_stated_before_play_and_the_curve_is_the_rounds(open_page, seeds):
    app = open_page("play", seed=7)
    assert "earns 100 points" in plainly(app) and "costs 0.1 points" in plainly(app)
    assert seeds == [7] and chart_with(app, "curves")["curves"].value.tolist() == GAME_LOSSES


def test_a_stop_that_came_too_soon(open_page, seeds):
    app = press(open_page("play"), "Stop at 4")
    for sentence in (
        "Too soon: you stopped at epoch 4, for 62.1 points. Stopping at 5 scores 99.5.",
        "You keep epoch 2, with a validation loss of 0.800 against the run's lowest of 0.500. "
        "That earns 62.5 points, less 0.4 for 4 epochs.",
        "your model's loss is 0.900, and the last epoch's is 0.700.",
        "40 hidden units, a learning rate of 0.05 and 30% of its training labels replaced",
    ):
        assert sentence in plainly(app)
    assert table(app) == [["**You**", "**4**", "**62.1**"], *RULES]
    data = chart_with(app, "lanes")
    assert rows(data["lanes"], "epochs", "kept") == [
        [4, 2],
        [3, 2],
        [10, 5],
        [15, 5],
        [20, 5],
        [20, 5],
        [5, 5],
    ]
    assert data["lanes"].name.tolist() == ["You", *(name for name, *_ in RULES)]
    assert data["lanes"].colour.tolist() == [STOP] + [NO_STOPPING] * 6
    marks = {"trained": 4, "best": 5, "best_value": 0.5, "checks": 20, "title": "The whole run"}
    assert facts_of(data).items() >= marks.items()


def test_a_game_of_five_rounds(open_page, seeds):
    app = open_page("play", seed=7)
    for epoch in 10, 4, 10, 18:
        press(app, f"Stop at {epoch}", "Next round")
    said = plainly(press(app, "Stop at 10"))
    assert "You played like patience 5." in said and "2.8 epochs away" in said
    assert "457.3 points in 5 rounds. The best rule in this game, Patience 5, scored 495.0." in said
    assert [row[-1] for row in table(app)] == [
        "",
        "4–0–1",
        "0–3–2",
        "3–0–2",
        "4–0–1",
        "4–0–1",
        "0–0–5",
    ]
    assert len(set(seeds)) == 5
    assert "Round 1" in plainly(press(app, "Play again")) and not app.query_params


def test_a_curve_that_was_seen_is_not_played_again_but_one_that_was_not_is_kept(open_page, seeds):
    def leave_and_return():
        app.switch_page("pages/your_run.py").run().switch_page("pages/play.py").run()

    app = press(open_page("play"), "Stop at 4", "Next round")
    leave_and_return()
    press(app, "Begin")
    assert len(set(seeds)) == 2
    leave_and_return()
    assert len(set(seeds)) == 3 and "Round 2" in plainly(app) and "new curve" in plainly(app)


def test_a_room(open_page, seeds):
    host = press(open_page("play"), "Open a room")
    code = host.query_params["room"]
    assert host.code[0].value.endswith(f"/play?room={code}") and len(host.query_params) == 1
    assert "No phone can open this link" in host.warning[0].value
    players = [press(open_page("play", room=code), f"Stop at {epoch}") for epoch in (4, 4, 10, 18)]
    slow = open_page("play", room=code)
    assert "You stopped at epoch 18." in plainly(players[-1])
    assert [(shown.label, shown.value) for shown in host.run().metric] == [
        ("Answers in round 1", "4")
    ]

    summary = "Of 4 players, 2 stopped too soon, 1 in time, and 1 waited too long."
    assert f"The best stop was at epoch 5. {summary}" in plainly(press(host, "Reveal"))
    assert table(host)[0][:2] == ["**The room**", "**9**"] and table(host)[1:] == RULES
    assert host.code[0].value.endswith(code)
    facts = {"title": "Each dot is a player's stop", "players": 4, "tallest": 2, "trained": 20}
    assert facts_of(chart_with(host, "stops")).items() >= facts.items()
    assert "Too soon: you stopped at epoch 4, for 62.1 points." in plainly(players[0].run())
    dots = rows(chart_with(players[0], "stops")["stops"], "epoch", "place", "is_mine")
    assert dots == [[4, 0, 1], [4, 1, 0], [10, 0, 0], [18, 0, 0]]
    assert "revealed before your stop arrived" in plainly(press(slow, "Stop at 10"))
    late = plainly(open_page("play", room=code))
    assert "You came after round 1" in late and "the next round" in late

    press(host, "Next round")
    assert "Round 2: when would you stop?" in plainly(players[0].run())
    press(players[0], "Stop at 10")
    tallies = [row[-1] for row in table(press(host, "Reveal"), 1)]
    assert tallies == ["", "2–0–0", "0–1–1", "1–0–1", "1–0–1", "1–0–1", "0–0–2"]
    press(host, "Close it now")
    assert "closed by its host" in plainly(players[1].run()) and table(players[1]) == table(host)
    assert "Your own total is 161.1 points from 2 rounds." in plainly(players[0].run())


def test_a_host_finds_the_way_back(open_page, seeds):
    host = press(open_page("play"), "Open a room")
    code = host.query_params.pop("room")
    assert press(host.run(), "Return to your room").query_params["room"] == code


def test_a_room_that_is_full_or_mistyped(open_page, seeds, monkeypatch):
    monkeypatch.setattr(room, "MOST_PLAYERS", 1)
    code = press(open_page("play"), "Open a room").query_params["room"]
    assert press(open_page("play", room=code), "Stop at 4", "Leave the room").query_params == {}
    lost = open_page("play", room="NOPE")
    assert "There is no room NOPE." in plainly(lost)
    lost.text_input[0].input(f"{code.lower()} ")
    assert "This round is full." in plainly(press(lost, "Join"))
    assert lost.query_params["room"] == code
