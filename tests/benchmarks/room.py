"""The real server over loopback: rooms of 50 and 200, the game, changes, and a cold start."""

import asyncio
import os
import statistics
import sys
import tempfile
import threading
from contextlib import AsyncExitStack, contextmanager, nullcontext
from pathlib import Path
from time import perf_counter

import psutil

from core.network.speed import use_one_thread
from tests.support.reference import reference_loop
from tests.support.server import CHECKOUT, ROOT, running_server
from tests.support.visitor import Visitor, visit, visitor

from .measuring import memory_peaks, side_by_side

BARE_PAGE = """
import altair as alt, pandas as pd, streamlit as st
st.altair_chart(alt.Chart(pd.DataFrame({"x": [1, 2]})).mark_line().encode(x="x", y="x"))
"""


def times_of(visits, *phrases):
    assert all(seen.charts for seen in visits)
    return sorted(seen.showing(*phrases).seconds for seen in visits)


def cpu_seconds(server):
    return sum(psutil.Process(server.process.pid).cpu_times()[:2])


async def full_room(server, label, first_seed, visitors=50, share=None):
    reference = side_by_side(5, loop=reference_loop)["loop"]
    with memory_peaks(server.process.pid) as peaks, share or nullcontext():
        before = cpu_seconds(server)
        started = perf_counter()
        addresses = [f"/?noise=20&seed={first_seed + n}" for n in range(visitors)]
        visits = await asyncio.gather(*(visit(server, address) for address in addresses))
        elapsed = perf_counter() - started
    times_of(visits, "Patience 5 ", "with probability 20%")
    runs = elapsed / reference
    waiting = sum("Waiting" in text for seen in visits for text in seen.texts)
    print(
        f"{visitors} visitors, {label}: {elapsed:.1f} s, {runs:.1f} reference runs, peak "
        f"{peaks['tree']:.0f} MB, {(cpu_seconds(server) - before) / visitors * 1e3:.0f} ms of CPU "
        f"each, {waiting} messages about waiting"
    )


@contextmanager
def quarter_of_a_core(server):
    """On one core, and stopped for 75 ms of every 100, as a container's CPU quota does it."""
    process, done = psutil.Process(server.process.pid), threading.Event()
    for thread in process.threads():
        os.sched_setaffinity(thread.id, {min(os.sched_getaffinity(0))})

    def throttle():
        while not done.wait(0.025):
            process.suspend()
            done.wait(0.075)
            process.resume()

    (throttler := threading.Thread(target=throttle)).start()
    try:
        yield
    finally:
        done.set()
        throttler.join()


async def new_room(server, stack, players):
    host, *guests = [await stack.enter_async_context(visitor(server)) for _ in range(players + 1)]
    await host.open("/play")
    await host.click("Open a room for a class")
    return host, guests, f"/play?{host.query}"


async def idle_players(server, stack):
    """Ten rooms of 50, whose browsers poll as they are told to. Returns the polling."""

    async def keep_polling(player, delay):
        await asyncio.sleep(delay * player.seconds_between_polls)
        while True:
            await asyncio.gather(player.poll(), asyncio.sleep(player.seconds_between_polls))

    players = []
    for _ in range(10):
        _, guests, link = await new_room(server, stack, 50)
        await asyncio.gather(*(guest.open(link) for guest in guests))
        players += guests
    polling = asyncio.gather(*(keep_polling(player, n / 500) for n, player in enumerate(players)))
    before = cpu_seconds(server)
    await asyncio.sleep(30)
    print(f"500 idle players: {(cpu_seconds(server) - before) / 30:.2f} of a core")
    return polling


async def game_room(server):
    async with AsyncExitStack() as stack:
        polling = await idle_players(server, stack)
        host, players, link = await new_room(server, stack, 50)

        async def all_at_once(name, step, phrase):
            visits = await asyncio.gather(*map(step, players))
            slowest = max(seen.showing(phrase).seconds for seen in visits)
            print(f"50 more players {name} at once: the slowest after {slowest:.2f} s")

        def stop(player):
            return player.stop_at(10 + players.index(player) % 25)

        await all_at_once("join", lambda player: player.open(link), "Round 1: when would you stop?")
        await all_at_once("stop", stop, "You stopped at")
        reveal = all_at_once("see the reveal", Visitor.listen, "Of 50 players")
        await asyncio.gather(reveal, host.click("Reveal"))
        polling.cancel()
        await asyncio.gather(polling, return_exceptions=True)


async def changed_patience(guest, patience):
    (seconds,) = times_of([await guest.change("patience", patience)])
    assert f"patience={patience}" in guest.query
    return seconds


async def control_changes(server):
    for address, patiences in [
        ("/?noise=20", range(6, 26)),
        ("/?noise=20&seeds=100", range(6, 26)),
        ("/search", range(101, 121)),
        ("/search?tab=Same+CPU", range(101, 121)),
        ("/search?tab=Same+CPU&recording=protein-structure-lightgbm", range(101, 121)),
        ("/search?pruning=usual", range(121, 141)),
        ("/search?pruning=usual&tab=How+sure%3F", range(141, 161)),
        ("/your_run", range(6, 26)),
    ]:
        async with visitor(server) as guest:
            await guest.open(address)
            before = cpu_seconds(server)
            times = [await changed_patience(guest, patience) for patience in patiences]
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
            changes += await asyncio.gather(
                *(changed_patience(guest, patience) for guest in others)
            )
        finished = await studies
    slowest_study = times_of(finished, "of 100 seeds")[-1]
    waited = sum(any("Waiting" in text for text in seen.texts) for seen in finished)
    print(
        f"five studies: {slowest_study:.1f} s, {waited} shown as waiting; slowest of "
        f"{len(changes)} patience changes, ten at a time: {max(changes):.2f} s"
    )


async def short_work_first(server):
    slowest = "train_size=800&hidden=128&batch_size=4&epochs=200&seeds=100"
    reference = side_by_side(5, loop=reference_loop)["loop"]
    addresses = [f"/?noise=20&{slowest}&seed={7000 + 100 * n}" for n in range(20)]
    studies = asyncio.gather(*(visit(server, address) for address in addresses))
    await asyncio.sleep(1)
    visits = []
    while not studies.done():
        visits.append(await visit(server, f"/?noise=20&seed={9000 + len(visits)}"))
        await asyncio.sleep(2)
    times = times_of(visits, "Patience 5 ")
    print(
        f"while 20 of the slowest studies ran for {times_of(await studies, ' seeds')[-1]:.0f} s, "
        f"{len(times)} default visits took {statistics.median(times):.2f} s at the median and "
        f"{times[-1]:.2f} s at most, which is {times[-1] / reference:.1f} reference runs"
    )


async def abandoned_study(server):
    at_rest = cpu_seconds(server)
    leaving = asyncio.ensure_future(visit(server, "/?seeds=100&seed=77777"))
    await asyncio.sleep(0.4)
    assert not leaving.done() and cpu_seconds(server) - at_rest > 0.2, "No study is under way."
    leaving.cancel()
    before = cpu_seconds(server)
    await asyncio.sleep(3)
    print(f"CPU after a visitor left a 100-seed study: {cpu_seconds(server) - before:.2f} s")


def cold_start():
    def first_chart(command, cwd, address):
        started = perf_counter()
        with running_server(command, cwd) as server:
            return (
                perf_counter() - started + asyncio.run(visit(server, address)).showing().first_chart
            )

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
        await full_room(server, "warm server", 3000, 200)
        await full_room(server, "a quarter of a core", 4000, share=quarter_of_a_core(server))


async def long_day():
    with running_server() as server:
        for part in (
            control_changes,
            studies_in_the_room,
            short_work_first,
            abandoned_study,
            game_room,
        ):
            await part(server)


if __name__ == "__main__":
    use_one_thread()
    asyncio.run(rooms())
    cold_start()
    asyncio.run(long_day())
