"""The real server over loopback: a room of 50, studies in the room, a soak, and a cold start."""

import asyncio
import os
import random
import statistics
import sys
import tempfile
from contextlib import AsyncExitStack
from pathlib import Path
from time import perf_counter

import psutil

from core.network.training import use_one_thread
from core.search.recording import shipped_recordings
from tests.support.reference import reference_loop
from tests.support.server import CHECKOUT, ROOT, running_server
from tests.support.tour import TABS
from tests.support.visitor import visit, visitor

from .measuring import megabytes, memory_peaks, side_by_side

BARE_PAGE = """
import altair as alt, pandas as pd, streamlit as st
st.altair_chart(alt.Chart(pd.DataFrame({"x": [1, 2]})).mark_line().encode(x="x", y="x"))
"""


def check(visits):
    assert all(own.charts and not own.errors for own in visits), [own.errors for own in visits]
    return sorted(own.seconds for own in visits)


def cpu_seconds(server):
    return sum(psutil.Process(server.process.pid).cpu_times()[:2])


async def full_room(server, label, first_seed):
    reference = side_by_side(5, loop=reference_loop)["loop"]
    with memory_peaks(server.process.pid) as peaks:
        started = perf_counter()
        addresses = [f"/?noise=20&seed={first_seed + n}" for n in range(50)]
        check(await asyncio.gather(*(visit(server, address) for address in addresses)))
        elapsed = perf_counter() - started
    runs = elapsed / reference
    print(f"room, {label}: {elapsed:.1f} s, {runs:.1f} reference runs, peak {peaks['tree']:.0f} MB")


async def control_changes(server):
    for address, patiences in [
        ("/?noise=20", range(6, 26)),
        ("/?noise=20&seeds=100", range(6, 26)),
        ("/search", range(101, 121)),
        ("/your_run", range(6, 26)),
    ]:
        async with visitor(server) as guest:
            await guest.open(address)
            before = cpu_seconds(server)
            times = check([await guest.change("patience", value) for value in patiences])
            work = (cpu_seconds(server) - before) / len(times)
        trip = statistics.median(times)
        print(f"patience on {address}: {work * 1e3:.0f} ms of CPU, {trip * 1e3:.0f} ms round trip")


async def studies_in_the_room(server):
    async with AsyncExitStack() as stack:
        others = [await stack.enter_async_context(visitor(server)) for _ in range(10)]
        for number, guest in enumerate(others):
            await guest.open(f"/?noise=20&seed={number}")
        addresses = [f"/?noise=20&seeds=100&seed={5000 + 100 * n}" for n in range(5)]
        studies = asyncio.gather(*(visit(server, address) for address in addresses))
        changes = []
        while not studies.done() and len(changes) < 1000:
            await asyncio.sleep(0.3)
            patience = 6 + len(changes) // 10 % 20
            changes += await asyncio.gather(*(own.change("patience", patience) for own in others))
        finished = await studies
    waited = sum(any("Waiting" in text for text in own.texts) for own in finished)
    print(
        f"five studies: {check(finished)[-1]:.1f} s, {waited} shown as waiting; slowest of "
        f"{len(changes)} patience changes, ten at a time: {check(changes)[-1]:.2f} s"
    )


async def abandoned_study(server):
    leaving = asyncio.ensure_future(visit(server, "/?seeds=100&seed=77777"))
    await asyncio.sleep(0.4)
    leaving.cancel()
    before = cpu_seconds(server)
    await asyncio.sleep(3)
    print(f"CPU after a visitor left a 100-seed study: {cpu_seconds(server) - before:.2f} s")


def mixed_address(rng):
    seed, recording = rng.randrange(10**6), rng.choice(list(shipped_recordings()))
    network = f"/?noise={rng.choice([0, 20, 50])}&seed={seed}&patience={rng.randint(1, 50)}"
    search = f"/search?recording={recording}&patience={rng.randint(1, 500)}&tab={rng.choice(TABS)}"
    addresses = [
        network,
        f"{network}&hidden={rng.randint(2, 128)}&train_size={rng.randint(50, 800)}",
        f"{network}&seeds=10",
        f"{network}&cross_check=true",
        f"{search}&trials={rng.randint(1, 100)}",
        f"/your_run?patience={rng.randint(1, 50)}",
    ]
    return rng.choices(addresses, [30, 8, 5, 2, 35, 20])[0]


async def soak(server):
    rng, levels = random.Random(0), []
    with memory_peaks(server.process.pid) as peaks:
        for batch in range(1, 101):
            check(await asyncio.gather(*(visit(server, mixed_address(rng)) for _ in range(10))))
            if batch % 10 == 0:
                levels.append(round(sum(megabytes(server.process.pid).values())))
    print(f"soak: MB after each 100 of 1,000 visits {levels}, peak {peaks['tree']:.0f}")


def cold_start():
    def first_chart(command, cwd, address):
        started = perf_counter()
        with running_server(command, cwd) as server:
            return perf_counter() - started + asyncio.run(visit(server, address)).first_chart

    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "bare.py").write_text(BARE_PAGE)
        bare = [sys.executable, "-m", "streamlit", "run", "bare.py", "--server.address=127.0.0.1"]
        starts = {"bare": ([*bare, "--browser.gatherUsageStats=false"], folder, "/")}
        starts |= {page: (CHECKOUT, ROOT, page) for page in ("/", "/search", "/your_run")}
        rounds = [[first_chart(*start) for start in starts.values()] for _ in range(3)]
    times = dict(zip(starts, map(statistics.median, zip(*rounds, strict=True)), strict=True))
    print(
        "cold start:",
        ", ".join(f"{k} {t:.2f} s ({t / times['bare']:.2f}x)" for k, t in times.items()),
    )


async def rooms():
    with running_server() as server:
        await full_room(server, "cold server", 1000)
        await full_room(server, "warm server", 2000)
        if hasattr(os, "sched_setaffinity"):
            for thread in psutil.Process(server.process.pid).threads():
                os.sched_setaffinity(thread.id, {min(os.sched_getaffinity(0))})
            await full_room(server, "warm, on one core", 3000)


async def long_day():
    with running_server() as server:
        for part in control_changes, studies_in_the_room, abandoned_study, soak:
            await part(server)


if __name__ == "__main__":
    use_one_thread()
    asyncio.run(rooms())
    cold_start()
    asyncio.run(long_day())
