"""The recording format: one Parquet row per trial, with a list per curve. See docs/commands.md."""

import json
import os
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

FORMAT_VERSION = 1
METADATA_KEY = b"early_stopping_lab"

SCHEMA = pa.schema(
    {
        "number": pa.int32(),
        "parameters": pa.string(),
        "tuned_rounds": pa.int32(),
        "processor": pa.string(),
        "error": pa.string(),
        # Full precision, because rounding would make ties that move the kept round.
        "validation_loss": pa.list_(pa.float64()),
        "test_loss": pa.list_(pa.float32()),
        "test_recall": pa.list_(pa.float32()),
        "train_microseconds": pa.list_(pa.uint32()),
        "monitor_microseconds": pa.list_(pa.uint32()),
        "adds_tree": pa.list_(pa.bool_()),
    }
)


def write_recording(path: Path, trials: pa.Table, about: dict[str, Any]) -> None:
    """Write under another name and rename, so that `path` is either whole or absent."""
    metadata = {METADATA_KEY: json.dumps({"format_version": FORMAT_VERSION, **about})}
    split = ["validation_loss", "test_loss", "train_microseconds", "monitor_microseconds"]
    draft = path.with_name(f".{path.name}.{os.getpid()}.draft")
    with draft.open("wb") as file:
        pq.write_table(
            trials.replace_schema_metadata(metadata),
            file,
            compression="zstd",
            compression_level=9,
            use_dictionary=["test_recall.list.element"],
            use_byte_stream_split=[f"{name}.list.element" for name in split],
            write_page_checksum=True,
        )
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
