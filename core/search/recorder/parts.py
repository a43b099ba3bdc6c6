"""Finished trials, each in a file of its own until the search is whole."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
from filelock import FileLock, Timeout

from ...errors import InputError
from ...files.writing import naming_the_file
from ..recording.format import write_recording
from ..recording.stored import read_stored
from .plan import Plan

SAME_TRIALS = ["library", "trials", "max_rounds", "seed", "task", "metric", "space"]
SAME_SEARCH = [*SAME_TRIALS, "fixed"]


def differences(stored: dict[str, Any], plan: Plan, settings: list[str]) -> list[str]:
    wanted = json.loads(json.dumps(plan.metadata()))
    differing = [name for name in settings if stored.get(name) != wanted[name]]
    if stored.get("fingerprint") != plan.fingerprint:
        differing.append("data")
    if stored.get("versions", {}).get(plan.library) != plan.versions[plan.library]:
        differing.append("library version")
    return differing


class Parts:
    def __init__(self, folder: Path, plan: Plan) -> None:
        self._folder, self._plan = folder, plan

    def keep(self, rows: pa.Table) -> None:
        write_recording(self._path(rows["number"][0].as_py()), rows, self._plan.metadata())

    def missing(self) -> list[int]:
        return [number for number in range(self._plan.trials) if self._read(number) is None]

    def joined(self) -> pa.Table:
        parts = [self._read(number) for number in range(self._plan.trials)]
        if any(part is None for part in parts):
            raise InputError("A finished trial's file was damaged meanwhile. Run this again.")
        return pa.concat_tables(parts)

    def discard(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def _path(self, number: int) -> Path:
        return self._folder / f"{number}.parquet"

    def _read(self, number: int) -> pa.Table | None:
        """None if the trial is still to do, as it is when its file is cut or damaged."""
        try:
            part = read_stored(self._path(number))
        except InputError:
            return None
        if differing := differences(part.metadata, self._plan, SAME_SEARCH):
            raise InputError(
                f"{str(self._folder)!r} holds trials for which other settings were used "
                f"({', '.join(differing)}). Repeat the original command, or record elsewhere.",
                "out",
            )
        rates = [None, *self._plan.ladder]
        rows = part.rows.filter([rate in rates for rate in part.rows["learning_rate"].to_pylist()])
        is_whole = rows.num_rows == len(rates) or not rows["error"].null_count
        return rows if is_whole and set(rows["number"].to_pylist()) == {number} else None


@contextmanager
def locked_parts(out: Path, plan: Plan) -> Iterator[Parts]:
    """The system frees the lock when its process ends, so a killed run can always be resumed."""
    folder = out.with_name(out.name + ".parts")
    with naming_the_file(out):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(folder / "lock").acquire(blocking=False)
        except Timeout as error:
            raise InputError(f"Another command is recording to {str(out)!r}.", "out") from error
    with lock:
        yield Parts(folder, plan)
