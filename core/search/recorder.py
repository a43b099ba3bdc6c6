"""Run a search's trials in parallel, keep each as it finishes, and join them into a recording."""

import json
import platform
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from tqdm import tqdm

from ..errors import InputError, first_line, listed
from .dataset import Dataset
from .learners import learner_class
from .recording import Recording, read_about, read_recording, write_recording
from .spaces import SPACES, Range
from .trial import Search, run_trial

_PILOT_TRIALS = 8


def record(
    dataset: Dataset,
    search: Search,
    out: Path,
    *,
    title: str = "",
    credit: str = "",
    jobs: int = -1,
    scheduler: str | None = None,
    quiet: bool = False,
) -> Recording:
    """Record the search to `out`, or finish a run of it that was cut short."""
    about = _describe(dataset, search, title, credit)
    if out.exists():
        _require_same_search(out, about, f"{str(out)!r} exists and will not be overwritten")
        return read_recording(out)

    folder = out.with_name(out.name + ".parts")
    folder.mkdir(parents=True, exist_ok=True)
    for part in folder.glob("*.parquet"):
        _require_same_search(part, about, f"{str(folder)!r} holds trials that cannot be resumed")
    parts = [folder / f"{number}.parquet" for number in range(search.trials)]
    pending = [number for number, part in enumerate(parts) if not part.exists()]

    with _workers(jobs, scheduler) as parallel:

        def run(numbers: list[int], rounds: int) -> Iterable[pa.Table]:
            task = joblib.delayed(run_trial)
            rows: Iterable[pa.Table] = parallel(
                task(dataset, about["fingerprint"], search, number, rounds) for number in numbers
            )
            return rows

        if pending and not quiet:
            _announce_table(dataset.description)
            _announce_estimate(run, pending, search, joblib.effective_n_jobs(parallel.n_jobs))
        done = search.trials - len(pending)
        rows = run(pending, search.max_rounds)
        for row in tqdm(rows, "Trials", search.trials, initial=done, smoothing=0, disable=quiet):
            write_recording(parts[row["number"][0].as_py()], row, about)

    trials = pa.concat_tables(pq.read_table(part) for part in parts)
    if not trials["error"].null_count:
        shutil.rmtree(folder)
        raise InputError(f"Every trial failed. The first said: {trials['error'][0]}")
    if out.exists():
        raise InputError(f"{str(out)!r} appeared meanwhile. The trials are in {str(folder)!r}.")
    write_recording(out, trials, about)
    shutil.rmtree(folder)
    return read_recording(out)


def _describe(dataset: Dataset, search: Search, title: str, credit: str) -> dict[str, Any]:
    space = SPACES[search.library]
    return {
        "title": title or Path(dataset.description["file"]).stem,
        "credit": credit,
        **asdict(search),
        "table": dataset.description,
        "fingerprint": dataset.fingerprint(),
        "space": {
            name: asdict(source) if isinstance(source, Range) else list(source)
            for name, source in space.drawn.items()
        },
        "fixed": space.fixed,
        "versions": {
            search.library: learner_class(search.library).version,
            "numpy": np.__version__,
            "python": platform.python_version(),
        },
    }


def _require_same_search(path: Path, about: dict[str, Any], refusal: str) -> None:
    try:
        with pq.ParquetFile(path) as file:
            stored = read_about(file).metadata
    except (pa.ArrowException, OSError, ValueError, LookupError, TypeError) as error:
        raise InputError(f"{refusal}: it is not a recording. Choose another --out.") from error
    wanted = json.loads(json.dumps(about))
    settings = ["library", "trials", "max_rounds", "seed", "space", "fixed"]
    differing = [name for name in settings if stored.get(name) != wanted[name]]
    if stored.get("fingerprint") != wanted["fingerprint"]:
        differing.append("data")
    if stored["versions"].get(about["library"]) != wanted["versions"][about["library"]]:
        differing.append("library version")
    if differing:
        raise InputError(
            f"{refusal}: other settings were used ({', '.join(differing)}). "
            "Repeat the original command, or choose another --out."
        )


@contextmanager
def _workers(jobs: int, scheduler: str | None) -> Iterator[joblib.Parallel]:
    options = {"return_as": "generator_unordered", "batch_size": 1}
    try:
        if scheduler is None:
            with joblib.Parallel(jobs, **options) as parallel:
                yield parallel
        else:
            with _dask_client(scheduler), joblib.parallel_config("dask"):
                yield joblib.Parallel(-1, **options)
    except BrokenExecutor as error:
        raise InputError(
            "A worker was killed, perhaps for lack of memory. Finished trials are kept: "
            "run the command again, with fewer --jobs."
        ) from error


@contextmanager
def _dask_client(address: str) -> Iterator[None]:
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise InputError("Dask is not installed. Run: pip install 'dask[distributed]'") from error
    try:
        client = Client(address, timeout=10)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler at {address!r}: {first_line(error)}") from error
    try:
        with client:
            yield
    except (KilledWorker, CancelledError) as error:
        raise BrokenExecutor from error


def _announce_table(table: dict[str, Any]) -> None:
    sizes = " / ".join(f"{rows:,}" for rows in table["split_rows"])
    print(
        f"{sizes} rows to train, validate and test. Positive class: {table['positive']!r}. "
        f"{len(table['features'])} features; categories: {listed(table['categories']) or 'none'}.",
        file=sys.stderr,
    )


def _announce_estimate(
    run: Callable[[list[int], int], Iterable[pa.Table]],
    pending: list[int],
    search: Search,
    workers: int,
) -> None:
    """A full trial can take minutes, so time the first rounds of a few."""
    rounds = min(max(search.max_rounds // 50, 2), 20)
    pilot = pa.concat_tables(run(pending[:_PILOT_TRIALS], rounds))
    later_rounds = pc.list_flatten(pc.list_slice(pilot["train_microseconds"], 1))
    monitoring = pc.list_flatten(pilot["monitor_microseconds"])
    per_round = (pc.mean(later_rounds).as_py() or 0) + 3 * (pc.mean(monitoring).as_py() or 0)
    seconds = per_round / 1e6 * search.max_rounds * len(pending) / min(workers, len(pending))
    print(
        f"Estimated time: about {tqdm.format_interval(seconds)} for {len(pending)} trials "
        f"on {workers} workers. If it is stopped, the same command resumes it.",
        file=sys.stderr,
    )
