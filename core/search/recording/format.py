"""The recording format: one Parquet row per curve. See docs/recordings.md."""

import json
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from ...files.writing import whole_file

FORMAT_VERSION = 2
METADATA_KEY = b"early_stopping_lab"
MOST_MEGABYTES = 500
MOST_ROUNDS = 40_000_000  # trials times rounds
MOST_TRIALS = 10_000

# Each configuration is also trained at these learning rates, as far as this patience goes.
LADDER = {0.2: 20, 0.1: 40, 0.03: 100}
# One more curve has the library's own defaults. It is no trial, and has this in place of a rate.
UNTUNED, UNTUNED_PATIENCE = 0.0, 100

SCHEMA = pa.schema(
    {
        "number": pa.int32(),  # null for the untuned defaults
        "learning_rate": pa.float64(),  # a rate of the ladder; null for the trial as it was drawn
        "parameters": pa.string(),
        "tuned_rounds": pa.int32(),
        "processor": pa.string(),
        "error": pa.string(),
        "validation": pa.list_(pa.float64()),
        "test": pa.list_(pa.list_(pa.float32())),  # a curve for each of `test_metrics`
        "test_errors": pa.list_(pa.float32()),
        "train_microseconds": pa.list_(pa.uint32()),
        "monitor_microseconds": pa.list_(pa.uint32()),
        "adds_tree": pa.list_(pa.bool_()),
    }
)
_SMOOTH = ["validation", "test.list.element", "train_microseconds", "monitor_microseconds"]


def write_recording(path: Path, rows: pa.Table, metadata: dict[str, Any]) -> None:
    stored = {METADATA_KEY: json.dumps(metadata | {"format_version": FORMAT_VERSION})}
    with whole_file(path) as file:
        pq.write_table(
            rows.replace_schema_metadata(stored),
            file,
            compression="zstd",
            compression_level=9,
            use_dictionary=False,
            use_byte_stream_split=[f"{name}.list.element" for name in _SMOOTH],
            write_page_checksum=True,
        )
