"""Every figure of the game, on a run that was written by hand.

Its lowest loss is at epoch 5, which scores 85%. Before that, epoch 2 leads, and scores 70%.
"""

import pytest
import streamlit as st

from core.network.settings import Settings
from pages.charts.colours import NO_STOPPING, STOP
from pages.charts.play import unfolding
from pages.sections.play import room, solo
from tests.support.runs import VALIDATION, scripted_run

from .conftest import chart_with, facts_of, labelled, plainly, rows

LOSSES = VALIDATION + [0.8] * 12
RUN = scripted_run(LOSSES, [0.5, 0.7, 0.78, 0.8, 0.85] + [0.8] * 14 + [0.75])
RULES = [
    ["Patience 1", "70.0%", "3"],
    ["Patience 5", "85.0%", "10"],
    ["Patience 10", "85.0%", "15"],
    ["To the end", "75.0%", "20"],
    ["Hindsight", "85.0%", "5"],
]


@pytest.fixture
def trained(monkeypatch):
    """The settings that were trained. Buttons stand in for stopping the chart by hand."""
    asked = []

    def stop_buttons(run, key, waits_for_start, on_stop):
        unfolding.show_unfolding(run, key, waits_for_start, on_stop)
        st.markdown("It waits." if waits_for_start else "It runs.")
        for epoch in 4, 7, 18:
            st.button(f"Stop at {epoch}", on_click=on_stop, args=(epoch,))

    for section in solo, room:
        monkeypatch.setattr(section, "finished_run", lambda given, _: asked.append(given) or RUN)
        monkeypatch.setattr(section, "show_unfolding", stop_buttons)
    return asked


def press(app, label):
    return labelled(app.button, label).click().run()


def table(app):
    return app.table[0].value.to_numpy().tolist()


def test_a_round_is_the_links_seed_with_noisy_labels_and_the_next_is_another(open_page, trained):
    app = open_page("play", seed=7)
    assert "Round 1: when would you stop?" in plainly(app) and "It waits." in plainly(app)
    press(press(app, "Stop at 4"), "Next round")
    assert "Round 2: when would you stop?" in plainly(app) and "It runs." in plainly(app)
    assert trained[0] == Settings(seed=7, noise=20) != trained[-1] and trained[-1].noise == 20
    assert "seed" not in app.query_params and "It waits." in plainly(app.run())


def test_the_unfolding_run_is_the_runs_own_curves(open_page, trained):
    data = chart_with(open_page("play"), "curves")
    curves = data["curves"].groupby("label").value.apply(list)
    assert (curves["validation"], curves["training"][:2]) == (LOSSES, [1, 0.5])
    assert facts_of(data) == {"trained": 20, "done": 20}


def test_a_stop_that_came_too_soon(open_page, trained):
    app = press(open_page("play"), "Stop at 4")
    assert "Too soon: you stopped at epoch 4, and the lowest loss came at 5." in plainly(app)
    assert "still scores higher" not in plainly(app)
    assert table(app) == [
        ["**You**", "**70.0%**", "**4**", ""],
        *([*rule, "0–1"] for rule in RULES),
    ]
    data = chart_with(app, "lanes")
    assert rows(data["lanes"], "lane", "name", "epochs", "kept") == [
        [0, "You", 4, 2],
        [1, "Patience 1", 3, 2],
        [2, "Patience 5", 10, 5],
        [3, "Patience 10", 15, 5],
        [4, "To the end", 20, 20],
        [5, "Hindsight", 5, 5],
    ]
    assert data["lanes"].colour.tolist() == [STOP] + [NO_STOPPING] * 5
    assert rows(data["stops"], "epoch", "place", "is_mine") == [[4, 0, 1]]
    marks = {"trained": 4, "best": 5, "best_value": 0.5, "checks": 20, "title": "The whole run"}
    assert facts_of(data).items() >= marks.items()
    curves = data["curves"].groupby("label").value.apply(list)
    assert (curves["validation"], curves["training"][:2]) == (LOSSES, [1, 0.5])


def test_the_tally_over_three_rounds(open_page, trained):
    app = open_page("play")
    for label in "Stop at 7", "Next round", "Stop at 7":
        press(app, label)
    assert "Well timed: you stopped at epoch 7, and the lowest loss was at 5." in plainly(app)
    press(press(app, "Next round"), "Stop at 18")
    assert "Too long: you went on for 13 epochs after the lowest loss, at 5." in plainly(app)
    assert "After 3 rounds: 0 too soon, 2 well timed, 1 too long." in plainly(app)
    assert table(app)[0][:3] == ["**You**", "**85.0%**", "**18**"]
    assert [row[-1] for row in table(app)] == ["", "3–0", "2–1", "2–1", "3–0", "0–3"]


def test_a_room(open_page, trained):
    host = press(open_page("play"), "Open a room")
    code = host.query_params["room"]
    assert host.code[0].value.endswith(f"/play?room={code}")
    assert "works only on this computer" in plainly(host)
    players = [press(open_page("play", room=code), f"Stop at {epoch}") for epoch in (4, 4, 7, 18)]
    first_round = trained[-1]
    assert "You stopped at epoch 18." in plainly(players[-1])
    assert f"Room {code}: 4 answers in round 1." in plainly(players[-1])
    assert [(metric.label, metric.value) for metric in host.run().metric] == [
        ("Answers in round 1", "4")
    ]

    summary = "Of 4 players, 2 stopped too soon, 1 in time, and 1 waited too long."
    assert f"The lowest loss was at epoch 5. {summary}" in plainly(press(host, "Reveal"))
    assert table(host) == [["**The room's mean**", "**77.5%**", "**8**"], *RULES]
    facts = {"title": "Each dot is a player's stop", "players": 4, "tallest": 2, "trained": 20}
    assert facts_of(chart_with(host, "stops")).items() >= facts.items()

    said = plainly(players[0].run())
    assert "Too soon: you stopped at epoch 4," in said and "You score 70.0%." in said
    assert rows(chart_with(players[0], "stops")["stops"], "epoch", "place", "is_mine") == [
        [4, 0, 1],
        [4, 1, 0],
        [7, 0, 0],
        [18, 0, 0],
    ]

    press(host, "Next round")
    assert "Round 2: when would you stop?" in plainly(players[0].run())
    assert "It waits." in plainly(players[0])
    assert first_round.noise == trained[-1].noise == 20 and trained[-1].seed != first_round.seed


def test_a_room_that_is_full_or_gone(open_page, trained, monkeypatch):
    monkeypatch.setattr(room, "MOST_PLAYERS", 1)
    code = press(open_page("play"), "Open a room").query_params["room"]
    player = press(open_page("play", room=code), "Stop at 4")
    assert "This round is full." in plainly(open_page("play", room=code))
    assert press(player, "Leave the room").query_params == {}
    assert "There is no room NOPE." in plainly(open_page("play", room="NOPE"))
