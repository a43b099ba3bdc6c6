"""`record`, `fit` and `predict`, on generated tables in the shape of Bank Account Fraud."""

import json
import subprocess
import tempfile
from pathlib import Path

from tests.support.server import CHECKOUT
from tests.support.tables import fraud_shaped_table

from .measuring import memory_peaks, seconds

READING = ["--label", "fraud_bool", "--split-by", "month"]


def run(title, *arguments):
    command = [*CHECKOUT, *map(str, arguments), "--json"]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    with memory_peaks(process.pid) as peaks:
        elapsed = seconds(process.wait)
    del peaks["tree"]
    said = f"  {title}: {elapsed:.1f} s, peak {peaks.pop(process.pid):.0f} MB"
    print(said, f"and {max(peaks.values()):.0f} MB in a worker" if peaks else "", flush=True)
    return json.load(process.stdout)


def measure(rows, folder):
    table = folder / "generated.csv"
    fraud_shaped_table(rows).to_csv(table, index=False)
    print(f"{rows:,} rows, {table.stat().st_size / 1e6:.0f} MB")
    short = ["--trials", 4, "--max-rounds", 30, "--jobs", 2]
    facts = run("record", "record", table, *READING, *short, "--out", folder / "recording")
    assert (facts["trials"], sum(facts["table"]["split_rows"])) == (4, rows)
    for asked in 20, 60:
        model = folder / f"model-{asked}"
        facts = run(f"fit {asked} s", "fit", table, *READING, "--seconds", asked, "--out", model)
        assert sum(facts["split_rows"]) == rows
        shown = "reading_seconds", "trials", "rounds", "test_loss", "untuned_test_loss"
        print("   ", *(f"{name} {facts[name]:.4g}" for name in shown))
    assert run("predict", "predict", model, table, "--out", folder / "out.csv")["rows"] == rows


if __name__ == "__main__":
    for size in 100_000, 1_000_000:
        with tempfile.TemporaryDirectory() as temporary:
            measure(size, Path(temporary))
