"""Memory over a long day: every page and recording, then the largest uploads of every kind."""

import asyncio
import json
import random
from contextlib import AsyncExitStack

from core.search.recording import shipped_recordings
from tests.support.fuzzing import good_logs
from tests.support.server import CHECKOUT, running_server
from tests.support.tour import TABS
from tests.support.visitor import visit, visitor

from .measuring import megabytes, memory_peaks
from .reading import AWKWARD, ORDINARY

LARGE = 19 * 2**20
SMALL_LOGS = good_logs()


def mixed_address(rng):
    seed, recording = rng.randrange(10**6), rng.choice(list(shipped_recordings()))
    network = f"/?noise={rng.choice([0, 20, 50])}&seed={seed}&patience={rng.randint(1, 50)}"
    search = f"/search?recording={recording}&patience={rng.randint(1, 500)}&tab={rng.choice(TABS)}"
    addresses = [
        network,
        f"{network}&hidden={rng.randint(2, 128)}&train_size={rng.randint(50, 800)}",
        f"{network}&seeds=10",
        f"/?step={rng.randint(1, 7)}",
        f"{search}&trials={rng.randint(1, 100)}",
        "/play",
        "/your_run",
    ]
    return rng.choices(addresses, [22, 8, 5, 8, 32, 10, 15])[0]


async def mixed_visit(server, rng):
    async with visitor(server) as guest:
        seen = await guest.open(address := mixed_address(rng))
        if address == "/your_run":
            seen = await guest.upload([("log", rng.choice(SMALL_LOGS))])
            assert "own=" in guest.query
    assert seen.showing().charts, address


async def uploads(server, stack, label, address, batches):
    """Each batch is one visitor's, who stays connected. Returns those visitors."""
    guests = []

    async def upload(files):
        guest = await stack.enter_async_context(visitor(server))
        guests.append(guest)
        await guest.open(address)
        if "search" in address:
            await guest.click("Your own")
        errors = (await guest.upload(files)).errors
        assert errors or "own=" in guest.query, "The upload was neither read nor refused."
        return errors

    with memory_peaks(server.process.pid) as peaks:
        errors = await asyncio.gather(*map(upload, batches))
    refusals = sorted(
        {shown[0].replace("\\", "").partition(": ")[2][:50] for shown in errors if shown}
    )
    print(
        f"{label}: peak {peaks['tree']:.0f} MB, {errors.count([])} of {len(errors)} "
        f"read {refusals}",
        flush=True,
    )
    return guests


async def class_beside_uploads(server, holders):
    async def explore(holder):
        for patience in range(101, 104):
            (await holder.change("patience", patience)).showing(f"Patience {patience}")
            assert "own=" in holder.query

    with memory_peaks(server.process.pid) as peaks:
        visits = (visit(server, f"/?noise=20&seed={seed}") for seed in range(50))
        await asyncio.gather(*map(explore, holders), *visits)
    print(f"they explore them while 50 others train: peak {peaks['tree']:.0f} MB", flush=True)


async def main(server):
    rng = random.Random(0)
    with memory_peaks(server.process.pid) as peaks:
        for _ in range(50):
            await asyncio.gather(*(mixed_visit(server, rng) for _ in range(10)))
    print(f"500 mixed visits: peak {peaks['tree']:.0f} MB", flush=True)

    large = {name: make(LARGE) for name, make in ORDINARY.items()}
    large |= {name: piece * (LARGE // len(piece)) for name, piece in AWKWARD.items()}
    large["wide JSON"] = json.dumps({f"val_loss_{n}": [0.5] * 900 for n in range(2400)}).encode()
    largest = max(shipped_recordings().values(), key=lambda path: path.stat().st_size).read_bytes()
    async with AsyncExitStack() as stack:
        recordings = [[("a.parquet", largest)]] * 10
        holders = await uploads(server, stack, "ten recordings at once", "/search", recordings)
        await class_beside_uploads(server, holders)
    async with AsyncExitStack() as stack:
        await uploads(
            server, stack, "ten 19 MB logs at once", "/your_run", [[("log", large["CSV"])]] * 10
        )
        await uploads(
            server, stack, "thirty from one visitor", "/your_run", [[("log", large["CSV"])] * 30]
        )
        await uploads(
            server, stack, "twenty recordings at once", "/search", [[("a.parquet", largest)]] * 20
        )
        for name, content in large.items():  # on a server that is now full
            await uploads(server, stack, name, "/your_run", [[("log", content)]])
    await visit(server, "/")
    print(f"when all have left: {sum(megabytes(server.process.pid).values()):.0f} MB")


if __name__ == "__main__":
    with running_server([*CHECKOUT, "--server.enableXsrfProtection", "false"]) as running:
        asyncio.run(main(running))
