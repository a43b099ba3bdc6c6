import pytest

from core.errors import InputError
from core.game import rooms as rooms_module
from core.game import wording as say
from core.game.rooms import IDLE_SECONDS, UNUSED_SECONDS, Rooms
from core.game.standings import Standing, round_settings, standings, tally, timing
from core.network.settings import Settings
from tests.support.runs import scripted_run

RUN = scripted_run()


def test_a_player_keeps_the_best_that_they_saw():
    assert standings(RUN, [4]) == {
        "player": Standing(4, 2, 0.7),
        1: Standing(3, 2, 0.7),
        5: Standing(8, 5, 0.85),
        10: Standing(8, 5, 0.85),
        "end": Standing(8, 8, 0.75),
        "hindsight": Standing(5, 5, 0.85),
    }
    assert standings(RUN, [1, 6])["player"] == Standing(3.5, 3, pytest.approx(0.675))
    assert "player" not in standings(RUN, [])


def test_the_tally():
    found = tally([standings(RUN, [stop]) for stop in (4, 5, 6)])
    assert {who: (score.won, score.lost) for who, score in found.items()} == {
        "player": (0, 0),
        1: (2, 1),
        5: (2, 1),
        10: (2, 1),
        "end": (2, 1),
        "hindsight": (0, 2),
    }


def test_timing():
    assert [timing(stop, 20) for stop in (19, 20, 30, 31)] == [
        "too soon",
        "in time",
        "in time",
        "too long",
    ]
    assert (
        say.round_verdict(31, 20)
        == "Too long: you went on for 11 epochs after the lowest loss, at 20."
    )
    assert say.room_verdict([5, 6, 20, 40], 20).endswith(
        "Of 4 players, 2 stopped too soon, 1 in time, and 1 waited too long."
    )
    assert (
        say.against_hindsight(Standing(1, 1, 0.9), Standing(1, 1, 0.8))
        != ""
        == say.against_hindsight(*[Standing(1, 1, 0.8)] * 2)
    )


def test_one_answer_for_each_player_and_round_and_only_in_that_room():
    rooms = Rooms()
    room, other = rooms.open(), rooms.open()
    tries = [(1, "a", 10), (1, "a", 20), (2, "b", 10), (1, "b", 0), (1, "b", 101), (1, "b", 100)]
    assert [rooms.answer(room.code, *answer) for answer in tries] == [
        True,
        False,
        False,
        False,
        False,
        True,
    ]
    assert (rooms.find(room.code.lower()).stops, rooms.find(other.code).stops) == (
        {"a": 10, "b": 100},
        {},
    )


def test_only_the_host_reveals_and_moves_on():
    rooms = Rooms()
    room = rooms.open()
    rooms.answer(room.code, 1, "a", 10)
    rooms.reveal(room.code, "guéss")
    rooms.next_round(room.code, room.host_key)
    assert (rooms.find(room.code).revealed, rooms.find(room.code).round) == (False, 1)
    rooms.reveal(room.code, room.host_key)
    assert not rooms.answer(room.code, 1, "late", 10)
    rooms.next_round(room.code, room.host_key)
    now = rooms.find(room.code)
    assert (now.round, now.revealed, now.stops) == (2, False, {})


def test_each_round_of_a_room_is_a_new_run_with_wrong_labels(monkeypatch):
    monkeypatch.setattr(rooms_module, "new_seed", iter([11, 22, 33]).__next__)
    rooms = Rooms()
    room, seeds = rooms.open(), []
    for _ in range(2):
        seeds.append(rooms.find(room.code).seed)
        rooms.reveal(room.code, room.host_key)
        rooms.next_round(room.code, room.host_key)
    assert seeds == [11, 22] and round_settings(11) == Settings(seed=11, noise=20)


def test_rooms_are_bounded_and_expire(monkeypatch):
    monkeypatch.setattr(rooms_module, "MOST_ROOMS", 2)
    monkeypatch.setattr(rooms_module, "MOST_PLAYERS", 1)
    now = [0]
    rooms = Rooms(lambda: now[0])
    used, unused = rooms.open(), rooms.open()
    assert [rooms.answer(used.code, 1, player, 5) for player in "ab"] == [True, False]
    with pytest.raises(InputError, match="already has 2 rooms"):
        rooms.open()
    now[0] = UNUSED_SECONDS + 1
    rooms.open()
    assert rooms.find(used.code) and not rooms.find(unused.code)
    now[0] = IDLE_SECONDS
    assert not rooms.find(used.code)
