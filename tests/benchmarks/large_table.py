"""The command for Bank Account Fraud, on generated tables of its shape."""

import shlex
import subprocess
import tempfile
from pathlib import Path

from core.search.recording import read_recording
from tests.support.server import CHECKOUT
from tests.support.tables import fraud_shaped_table

from .measuring import memory_peaks, seconds

OPTIONS = "--label fraud_bool --split-by month --trials 4 --max-rounds 30 --jobs 2"


def measure(rows, folder):
    table = folder / "generated.csv"
    fraud_shaped_table(rows).to_csv(table, index=False)
    options = shlex.split(OPTIONS)
    process = subprocess.Popen(
        [*CHECKOUT, "record", table, *options, "--out", folder / f"{rows}.parquet"]
    )
    with memory_peaks(process.pid) as peaks:
        elapsed = seconds(process.wait)
    recording = read_recording(folder / f"{rows}.parquet")
    assert (recording.trials, recording.rounds, sum(recording.about.split_rows)) == (4, 30, rows)
    del peaks["tree"]
    print(
        f"{rows:,} rows ({table.stat().st_size / 1e6:.0f} MB): {elapsed:.0f} s; peaks of "
        f"{peaks.pop(process.pid):.0f} MB in the command, {max(peaks.values()):.0f} MB in a worker"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        for size in 100_000, 1_000_000:
            measure(size, Path(temporary))
