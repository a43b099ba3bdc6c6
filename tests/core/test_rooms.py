import pytest

from core.errors import InputError
from core.game import rooms as rooms_module
from core.game.rooms import ABANDONED_SECONDS, IDLE_SECONDS, Rooms
from tests.support.runs import scripted_round

ROUND = scripted_round()


def test_one_answer_for_each_player_and_round_and_only_in_that_room():
    rooms = Rooms()
    code, other = rooms.open("host").code, rooms.open("other").code
    tries = [(1, "a", 10), (1, "a", 20), (2, "b", 10), (1, "b", 0), (1, "b", 101), (1, "b", 100)]
    assert [rooms.answer(code, *answer) for answer in tries] == [True, *[False] * 4, True]
    assert rooms.find(f" {code[:3]} {code[3:]}".lower()).stops == {"a": 10, "b": 100}
    assert rooms.find(other).stops == {}


def test_only_the_host_reveals_moves_on_and_closes():
    rooms = Rooms()
    code = rooms.open("host").code
    rooms.answer(code, 1, "a", 10)
    rooms.reveal(code, "a", 1, ROUND)
    rooms.close(code, "a")
    rooms.next_round(code, "host")
    assert rooms.find(code).phase == (1, False, False)
    rooms.reveal(code, "host", 1, ROUND)
    assert not rooms.answer(code, 1, "late", 10)
    rooms.next_round(code, "host")
    rooms.reveal(code, "host", 1, ROUND)  # from a tab that is behind
    now = rooms.find(code)
    assert (now.phase, now.stops, now.results[0].stops) == ((2, False, False), {}, [10])
    assert rooms.hosted_by("host") is now and now.seeds[0] != now.seeds[1]
    rooms.close(code, "host")
    assert rooms.find(code).is_closed and not rooms.hosted_by("host")
    assert not rooms.answer(code, 2, "a", 10)


def test_a_players_run_goes_on_from_their_first_start():
    now = [10]
    rooms = Rooms(lambda: now[0])
    code = rooms.open("host").code
    for now[0] in 10, 13:
        rooms.begin(code, 1, "a")
    assert [rooms.seconds_played(rooms.find(code), player) for player in "ab"] == [3, 0]
    rooms.reveal(code, "host", 1, ROUND)
    rooms.next_round(code, "host")
    assert rooms.seconds_played(rooms.find(code), "a") == 0


def test_rooms_that_were_opened_and_left_lock_nobody_out():
    rooms = Rooms()
    playing, waiting = rooms.open("playing").code, rooms.open("waiting").code
    rooms.answer(playing, 1, "a", 5)
    for number in range(450):
        rooms.keep_open(waiting, "waiting")
        rooms.open(f"visitor {number}")
    assert rooms.find(playing) and rooms.find(waiting) and not rooms.hosted_by("visitor 0")


def test_rooms_are_bounded_and_expire(monkeypatch):
    monkeypatch.setattr(rooms_module, "MOST_ROOMS", 2)
    monkeypatch.setattr(rooms_module, "MOST_PLAYERS", 1)
    now = [0]
    rooms = Rooms(lambda: now[0])
    attended, abandoned = rooms.open("one").code, rooms.open("two").code
    for code in attended, abandoned:
        assert [rooms.answer(code, 1, player, 5) for player in "ab"] == [True, False]
    with pytest.raises(InputError, match="2 rooms are playing"):
        rooms.open("three")
    now[0] = ABANDONED_SECONDS + 1
    rooms.keep_open(attended, "one")
    rooms.open("three")
    assert rooms.find(attended) and not rooms.find(abandoned)
    now[0] += IDLE_SECONDS
    assert not rooms.find(attended)
