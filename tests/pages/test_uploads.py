"""One memory budget for all uploads, before and after they are read."""

import pytest
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.uploaded_file_manager import UploadedFileRec

from core.errors import InputError
from pages.shell import upload_gate
from pages.shell.shelf import AWAY_SECONDS, BUDGET, Shelf
from pages.shell.upload_gate import NO_ROOM, TOO_MUCH, UploadGate


@pytest.fixture
def room():
    here, now = {"a", "b", "c"}, [0]
    return Shelf(here.__contains__, lambda: now[0]), here, now


def test_only_its_visitor_gets_an_upload(room):
    shelf, _, _ = room
    shelf.put("a", "log", "mine", 1)
    assert [shelf.get("a", "log"), shelf.get("b", "log"), shelf.get("a", "recording")] == [
        "mine",
        None,
        None,
    ]


def test_a_full_server_says_so_and_loses_nothing(room):
    shelf, here, _ = room
    shelf.put("a", "log", "first", BUDGET // 2)
    shelf.put("b", "log", "second", BUDGET // 2)
    shelf.put("b", "log", "replaced", BUDGET // 2)
    with pytest.raises(InputError, match="no room"):
        shelf.put("b", "log", "too large", BUDGET)
    assert (shelf.get("a", "log"), shelf.get("b", "log")) == ("first", "replaced")
    here.remove("a")
    shelf.put("c", "log", "third", BUDGET // 2)
    assert (shelf.get("a", "log"), shelf.get("c", "log")) == (None, "third")


def test_an_upload_outlasts_a_pause_but_not_a_departure(room):
    shelf, here, now = room
    shelf.put("a", "log", "mine", 1)
    for now[0], is_here, expected in (
        (1000, True, "mine"),
        (1045, False, "mine"),
        (1001 + AWAY_SECONDS, False, None),
    ):
        if not is_here:
            here.discard("a")
        shelf.tidy()
        assert shelf.get("a", "log") == expected


def test_files_that_wait_to_be_read_are_bounded(monkeypatch):
    store = MemoryUploadedFileManager("/upload")
    gate = UploadGate(store)

    def send(visitor, name):
        store.add_file(visitor, UploadedFileRec(name, name, "text/csv", bytes(19 * 2**20)))
        (file,) = store.get_files(visitor, [name])
        return file.type if not file.data else "kept"

    assert [send("a", "1"), send("a", "2"), send("b", "3"), send("c", "4")] == [
        "kept",
        TOO_MUCH,
        "kept",
        NO_ROOM,
    ]
    gate.release("a", "1")
    assert send("c", "5") == "kept"
    monkeypatch.setattr(upload_gate, "STALE_SECONDS", -1)
    gate.tidy()
    assert store.get_files("b", ["3"]) == []
