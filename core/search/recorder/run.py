"""Run a search's trials in parallel, keep each as it finishes, and join them into a recording."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError
from ..recording import Recording, read_recording
from ..recording.format import SCHEMA, UNTUNED, write_recording
from ..recording.stored import read_stored
from ..table.dataset import Dataset
from .cluster import cluster_workers
from .parts import SAME_TRIALS, differences, locked_parts
from .plan import Plan, Search, plan_search
from .trial import Row, Trainer, run_trial, run_untuned
from .workers import Workers, local_workers

_PILOT_TRIALS = 8
_LADDER_ROUNDS = 900  # about what a trial's other learning rates add


@dataclass(frozen=True)
class Progress:
    done: int
    trials: int
    workers: int
    estimated_seconds: float  # for the trials that were left at the start


def record(
    dataset: Dataset,
    search: Search,
    out: Path,
    *,
    jobs: int = -1,
    scheduler: str | None = None,
    reuse: Path | None = None,
    on_progress: Callable[[Progress], None] | None = None,
) -> Recording:
    """Record the search to `out`, or finish a run of it that was cut short.

    `reuse` is an earlier recording of the same trials: only what it lacks is trained.
    """
    plan = plan_search(dataset, search)
    if out.exists():
        _same_trials(out, plan, f"{str(out)!r} exists and will not be overwritten", "out")
        return read_recording(out)
    earlier = SCHEMA.empty_table()
    if reuse:
        earlier = _same_trials(reuse, plan, "That file cannot be reused", "reuse")
        ladder = read_recording(reuse).ladder
        patiences = {rate: curves.patience or 0 for rate, curves in ladder.items()}
        plan = replace(plan, ladder=plan.ladder | patiences)

    with locked_parts(out, plan) as parts:
        pending = parts.missing()
        pool = (
            cluster_workers(scheduler, dataset, plan)
            if scheduler
            else local_workers(jobs, dataset, plan)
        )
        with pool as workers:
            estimate = _estimate(workers, pending, plan, reuse is None) if on_progress else 0
            report = on_progress or (lambda _: None)
            done = plan.trials - len(pending)
            report(Progress(done, plan.trials, workers.count, estimate))
            calls = ((number, _rows_of(earlier, number)) for number in pending)
            for rows in workers.run(run_trial, calls):
                parts.keep(rows)
                done += 1
                report(Progress(done, plan.trials, workers.count, estimate))
            untuned = _untuned(workers, earlier)

        rows = parts.joined()
        if out.exists():
            raise InputError(f"{str(out)!r} appeared meanwhile. The trials are kept beside it.")
        if some_trained := rows["error"].null_count:
            write_recording(out, pa.concat_tables([rows, untuned]), plan.metadata())
    parts.discard()
    if not some_trained:
        raise InputError(f"Every trial failed. The first said: {rows['error'][0]}")
    return read_recording(out)


def _same_trials(path: Path, plan: Plan, refusal: str, setting: str) -> pa.Table:
    """The file's rows, if it is a recording of this search."""
    try:
        stored = read_stored(path)
    except InputError as error:
        raise InputError(f"{refusal}: it is not a recording.", setting) from error
    if differing := differences(stored.metadata, plan, SAME_TRIALS):
        raise InputError(f"{refusal}: other settings were used ({', '.join(differing)}).", setting)
    return stored.rows


def _rows_of(earlier: pa.Table, number: int) -> list[Row]:
    return list(earlier.filter(pc.field("number") == number).to_pylist())


def _untuned(workers: Workers, earlier: pa.Table) -> pa.Table:
    """It costs about one trial, so it is not kept as a part."""
    if known := earlier.filter(pc.field("learning_rate") == UNTUNED):
        return known
    trained = earlier.filter(pc.field("learning_rate").is_null() & pc.field("error").is_null())
    (row,) = workers.run(run_untuned, [(trained[:_PILOT_TRIALS].to_pylist(),)])
    return row


def _estimate(workers: Workers, pending: list[int], plan: Plan, as_drawn: bool) -> float:
    """A full trial can take minutes, so time the first rounds of a few."""
    if not pending:
        return 0
    calls = [(number,) for number in pending[:_PILOT_TRIALS]]
    seconds_a_round = float(np.mean(list(workers.run(_seconds_a_round, calls))))
    rounds = min(_LADDER_ROUNDS, 2 * plan.max_rounds) + (plan.max_rounds if as_drawn else 0)
    return seconds_a_round * rounds * len(pending) / min(workers.count, len(pending))


def _seconds_a_round(dataset: Dataset, plan: Plan, number: int) -> float:
    row = Trainer(dataset, plan).trial(number, rounds=20)
    if row["error"]:
        return 0
    # Scoring the test set takes about twice what monitoring does. Round 1 holds the set-up.
    microseconds = row["train_microseconds"] + 3 * row["monitor_microseconds"]
    return float(microseconds[1:].mean()) / 1e6
