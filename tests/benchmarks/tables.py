"""The shipped recordings' tables, from the folder in TABLES. See data/README.md."""

import os
import sys
from pathlib import Path

from core.search.recording import read_recording, shipped_recordings
from core.search.table.dataset import TableOptions, load_dataset


def recording_and_table(name):
    if "TABLES" not in os.environ:
        sys.exit("Set TABLES to the folder that holds the tables.")
    recording = read_recording(shipped_recordings()[name])
    about, table = recording.about, recording.about.metadata["table"]
    used = sum(about.split_rows)
    options = TableOptions(
        table["label"],
        drop=tuple(table["dropped"]),
        sample=used if used < about.rows else None,
        task=about.task,
    )
    dataset = load_dataset(
        Path(os.environ["TABLES"], table["file"]), options, about.metadata["seed"]
    )
    assert dataset.fingerprint() == about.metadata["fingerprint"]
    return recording, dataset
