"""One memory budget for all uploads, before and after they are read."""

import pytest
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.uploaded_file_manager import UploadedFileRec

from core.errors import InputError
from pages.shell import upload_gate
from pages.shell.upload_cache import AWAY_SECONDS, BUDGET, UploadCache
from pages.shell.upload_gate import NO_ROOM, TOO_MUCH, UploadGate


@pytest.fixture
def room():
    here, now = {"a", "b", "c"}, [0]
    return UploadCache(here.__contains__, lambda: now[0]), here, now


def test_only_its_visitor_gets_an_upload(room):
    cache, _, _ = room
    cache.put("a", "log", "mine", 1)
    assert [cache.get("a", "log"), cache.get("b", "log"), cache.get("a", "recording")] == [
        "mine",
        None,
        None,
    ]


def test_a_full_server_says_so_and_loses_nothing(room):
    cache, here, _ = room
    cache.put("a", "log", "first", BUDGET // 2)
    cache.put("b", "log", "second", BUDGET // 2)
    cache.put("b", "log", "replaced", BUDGET // 2)
    with pytest.raises(InputError, match="no room"):
        cache.put("b", "log", "too large", BUDGET)
    assert (cache.get("a", "log"), cache.get("b", "log")) == ("first", "replaced")
    here.remove("a")
    cache.put("c", "log", "third", BUDGET // 2)
    assert (cache.get("a", "log"), cache.get("c", "log")) == (None, "third")


def test_an_upload_outlasts_a_pause_but_not_a_departure(room):
    cache, here, now = room
    cache.put("a", "log", "mine", 1)
    for now[0], is_here, expected in (
        (1000, True, "mine"),
        (1045, False, "mine"),
        (1001 + AWAY_SECONDS, False, None),
    ):
        if not is_here:
            here.discard("a")
        cache.tidy()
        assert cache.get("a", "log") == expected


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
