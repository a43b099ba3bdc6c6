"""The recorder's clock, on simulated systems whose true CPU time is known."""

import math
import threading
import time
from types import SimpleNamespace

import numpy as np
import pytest

from core.search.recorder.plan import Search
from core.search.recorder.run import record
from core.search.recorder.timing import clock

WINDOWS_TICK = 1 / 64


@pytest.fixture
def use_system(monkeypatch):
    def use(tick, true_cpu, wall):
        system = SimpleNamespace(
            thread_time=lambda: math.floor(true_cpu() / tick) * tick, perf_counter=wall
        )
        monkeypatch.setattr(clock, "time", system)
        monkeypatch.setattr(clock, "_last", threading.local())
        clock._tick.cache_clear()

    yield use
    clock._tick.cache_clear()


class Machine:
    """Reading its CPU clock takes a microsecond."""

    cpu = waited = 0.0

    def read_cpu(self):
        self.cpu += 1e-6
        return self.cpu

    def time(self, work, waiting=0.0):
        started = clock.cpu_seconds()
        self.cpu, self.waited = self.cpu + work, self.waited + waiting
        return clock.cpu_seconds() - started


@pytest.mark.parametrize("tick", [1e-7, WINDOWS_TICK])
def test_short_rounds_cost_what_they_took_on_any_clock(tick, use_system):
    machine = Machine()
    use_system(tick, machine.read_cpu, lambda: machine.cpu + machine.waited)
    rounds = np.random.default_rng(0).uniform(1e-4, 1e-3, 2000)
    assert [machine.time(work) for work in rounds] == pytest.approx(rounds, rel=0.05)


@pytest.mark.parametrize("tick", [1e-7, WINDOWS_TICK])
def test_waiting_for_a_core_is_not_counted(tick, use_system):
    machine = Machine()
    use_system(tick, machine.read_cpu, lambda: machine.cpu + machine.waited)
    # Two seconds of work, on a machine that makes every 50th round wait a tenth of a second.
    measured = [machine.time(1e-3, waiting=0.1 * (done % 50 == 0)) for done in range(2000)]
    assert sum(measured) == pytest.approx(2, abs=0.02) and min(measured) >= 0


def test_no_round_of_a_recording_is_free_on_a_coarse_clock(use_system, dataset, tmp_path):
    use_system(WINDOWS_TICK, time.thread_time, time.thread_time)
    search = Search(trials=2, max_rounds=100, space={"learning_rate": (0.1,)})
    drawn = record(dataset, search, tmp_path / "out", jobs=1).drawn
    monitoring = np.diff((drawn.watched_seconds - drawn.train_seconds)[:100])
    assert (monitoring > 0).mean() > 0.95 and np.median(np.diff(drawn.train_seconds[:100])) > 5e-6
