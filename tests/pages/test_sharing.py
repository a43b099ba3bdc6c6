import asyncio
import gc
import subprocess
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from unittest.mock import Mock

import psutil
import pytest
import streamlit as st

from core.errors import InputError
from core.network.settings import Settings
from pages.sections.search import unpacked
from pages.sections.search.unpacked import Packed, unpack
from pages.shell import trainer, work
from pages.shell.trainer import Job, Trainer
from pages.shell.work import SharedWork
from tests.support.server import ROOT, running_server
from tests.support.visitor import visit, visitor


def counting(done):
    for step in range(1, 11):
        done.append(step)
        yield step


def test_visitors_share_one_computation():
    done = []
    shared = SharedWork(lambda: counting(done))
    with ThreadPoolExecutor(8) as pool:
        last = pool.map(lambda _: list(shared.until(lambda n: n == 10, Mock()))[-1], range(8))
    assert list(last) == [10] * 8 and done == list(range(1, 11))


def test_work_rests_when_its_visitor_leaves_and_resumes_for_the_next():
    done = []
    shared = SharedWork(lambda: counting(done))
    next(shared.until(lambda n: n == 10, Mock()))
    assert done == [1]
    assert list(shared.until(lambda n: n == 3, Mock())) == [2, 3]


def test_one_failure_does_not_last():
    attempts = iter([0, 1])
    shared = SharedWork(lambda: (1 / number for number in [next(attempts)]))
    with pytest.raises(InputError, match="try it again"):
        list(shared.until(bool, Mock()))
    assert list(shared.until(bool, Mock())) == [1]


def test_waiting_says_so_once():
    status, go_on = Mock(), threading.Event()
    status.markdown.side_effect = lambda _: go_on.set()
    work._wait_for(Job(go_on.wait), status)
    assert status.markdown.call_count == 1 and "Waiting" in status.markdown.call_args[0][0]


def test_waiting_runs_are_one_stack_and_those_who_left_are_not_in_it(monkeypatch):
    stacks, go_on, shared = [], threading.Event(), Trainer()
    monkeypatch.setattr(trainer, "run_together", lambda stack: stacks.append(stack) or stack)
    jobs = [Job(work) for work in (Settings(1), Settings(2, hidden=9), Settings(3), Settings(4))]
    for job in Job(go_on.wait), Job(go_on.wait), *jobs:  # the first two keep both threads busy
        shared.join(job)
    shared.leave(jobs[2])
    go_on.set()
    assert jobs[1].result.result(10) == jobs[1].work and jobs[3].result.result(10) == Settings(4)
    assert sorted([settings.seed for settings in stack] for stack in stacks) == [[1, 4], [2]]


def test_short_work_goes_first_and_long_work_still_finishes(monkeypatch):
    done, shared = [], Trainer()
    slow_may_end, stage_may_end, stage_began = (threading.Event() for _ in range(3))
    monkeypatch.setattr(trainer, "run_together", lambda stack: done.append("run") or stack)
    slow = [Job(slow_may_end.wait, effort=60) for _ in range(3)]
    for job in *slow, Job(lambda: stage_began.set() or stage_may_end.wait()):
        shared.join(job)
    assert stage_began.wait(10)
    shared.join(next_stage := Job(lambda: done.append("stage")))
    shared.join(Job(Settings(1)))
    stage_may_end.set()
    next_stage.result.result(10)
    assert done == ["run", "stage"] and not any(job.result.done() for job in slow)
    slow_may_end.set()
    assert all(job.result.result(10) for job in slow)


def test_only_the_latest_recordings_stay_unpacked_and_none_outlasts_its_file(monkeypatch):
    half = Mock(total_rounds=unpacked.ROUNDS_KEPT // 2)
    monkeypatch.setattr(unpacked, "Source", lambda name, recording: Mock(recording=half))
    read = []
    files = {name: Packed(name, partial(read.append, name)) for name in "abcd"}
    for name in "abcadab":
        source = weakref.ref(unpack(files[name]))
    assert "".join(read) == "abcdb" and source()
    del files["b"]
    gc.collect()
    assert source() is None


def test_a_reveal_reaches_a_player_who_does_not_ask():
    async def play(server):
        async with visitor(server) as host, visitor(server) as player:
            await host.open("/play")
            await host.click("Open a room for a class")
            await player.open(f"/play?{host.query}")
            await player.stop_at(20)
            await host.click("Reveal")
            (await asyncio.wait_for(player.listen(), 20)).showing("Of 1 player,")

    with running_server() as server:
        asyncio.run(play(server))


def test_tracebacks_stay_hidden_where_the_host_would_show_them(open_page):
    st.set_option("client.showErrorDetails", "full")
    open_page("play")
    assert st.get_option("client.showErrorDetails") == "none"


@pytest.mark.parametrize(
    "address", ["/?noise=20&patience=10&seed=3", "/search", "/your_run", "/play"]
)
def test_a_link_works_as_the_first_visit_to_a_cold_server(address):
    with running_server() as server:
        first = asyncio.run(visit(server, address))
        sockets = psutil.Process(server.process.pid).net_connections()
    assert first.charts and not first.errors
    assert {s.laddr.ip for s in sockets if s.status == "LISTEN"} == {"127.0.0.1"}


def test_no_page_imports_a_library_that_needs_a_system_package_or_slows_the_start():
    check = """
import sys, pages.network, pages.play, pages.search, pages.your_run
unwanted = {"lightgbm", "xgboost", "catboost", "sklearn", "duckdb", "tensorboardX"}
print(sorted(unwanted & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", check], cwd=ROOT, text=True) == "[]\n"
