import asyncio
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import psutil
import pytest

from pages.shell import work
from pages.shell.work import SharedWork
from tests.support.server import ROOT, running_server
from tests.support.visitor import visit


def counting(done):
    for stage in range(1, 11):
        done.append(stage)
        yield stage


def test_visitors_share_one_computation():
    done = []
    shared = SharedWork(counting(done))
    with ThreadPoolExecutor(8) as pool:
        last = pool.map(lambda _: list(shared.until(lambda n: n == 10, Mock()))[-1], range(8))
    assert list(last) == [10] * 8 and done == list(range(1, 11))


def test_work_rests_when_its_visitor_leaves_and_resumes_for_the_next():
    done = []
    shared = SharedWork(counting(done))
    next(shared.until(lambda n: n == 10, Mock()))
    assert done == [1]
    assert list(shared.until(lambda n: n == 3, Mock())) == [2, 3]


def test_waiting_work_says_so():
    status = Mock()
    work._processor.acquire()
    status.markdown.side_effect = lambda _: work._processor.release()
    with work.turn(status):
        assert "Waiting" in status.markdown.call_args[0][0]


@pytest.mark.parametrize("address", ["/?noise=20&patience=10&seed=3", "/search", "/your_run"])
def test_a_link_works_as_the_first_visit_to_a_cold_server(address):
    with running_server() as server:
        first = asyncio.run(visit(server, address))
        sockets = psutil.Process(server.process.pid).net_connections()
    assert first.charts and not first.errors
    assert {s.laddr.ip for s in sockets if s.status == "LISTEN"} == {"127.0.0.1"}


def test_no_page_imports_a_library_that_needs_a_system_package_or_slows_the_start():
    check = """
import sys, pages.network, pages.search, pages.your_run
print(sorted({"lightgbm", "xgboost", "catboost", "sklearn", "duckdb"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", check], cwd=ROOT, text=True) == "[]\n"
