"""The recording format: one Parquet row per trial, with a list per curve. See docs/commands.md."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ..errors import InputError, first_line
from ..files import check_size, read_file
from .spaces import SPACES, Parameters

FORMAT_VERSION = 1
METADATA_KEY = b"early_stopping_lab"
SHIPPED = Path(__file__).parents[2] / "data"
MOST_MEGABYTES = 500
MOST_ROUNDS = 40_000_000  # trials times rounds
MOST_TRIALS = 10_000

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


@dataclass(frozen=True)
class About:
    """What a page says about a recording. Its text comes from the file, so it is a user's text."""

    title: str
    credit: str
    library: str
    seed: int
    rows: int
    split: str
    split_rows: tuple[int, ...]
    metadata: dict[str, Any]  # all that the file holds


@dataclass(frozen=True, eq=False)
class Recording:
    """The trials that trained. Curves are (trials, rounds); times and trees are running totals."""

    about: About
    numbers: np.ndarray  # from 1
    parameters: list[Parameters]
    tuned_rounds: np.ndarray
    processors: list[str]
    failures: dict[int, str]  # by trial number
    validation_loss: np.ndarray
    test_loss: np.ndarray
    test_recall: np.ndarray
    train_seconds: np.ndarray
    monitor_seconds: np.ndarray
    trees: np.ndarray

    @property
    def trials(self) -> int:
        return len(self.numbers)

    @property
    def rounds(self) -> int:
        return int(self.validation_loss.shape[1])


def shipped_recordings() -> dict[str, Path]:
    return {path.stem: path for path in sorted(SHIPPED.glob("*.parquet"))}


def read_recording(path: str | Path) -> Recording:
    return parse_recording(read_file(Path(path), MOST_MEGABYTES, "recording"))


def parse_recording(
    content: bytes, megabytes: int = MOST_MEGABYTES, most_rounds: int = MOST_ROUNDS
) -> Recording:
    check_size(len(content), megabytes, "recording")
    try:
        file = pq.ParquetFile(pa.BufferReader(content), page_checksum_verification=True)
        about = read_about(file)
        _check_unpacked_size(file.metadata, most_rounds)
        return _recording(about, file.read(SCHEMA.names, use_threads=False).cast(SCHEMA))
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, LookupError, TypeError) as error:
        cause = first_line(error)
        raise InputError(f"The recording is corrupt, or is no Parquet file: {cause}") from error


def read_about(file: pq.ParquetFile) -> About:
    stored = (file.schema_arrow.metadata or {}).get(METADATA_KEY)
    if stored is None:
        raise InputError("This Parquet file is not a recording. Make one with `record`.")
    metadata = json.loads(stored)
    if (version := metadata["format_version"]) > FORMAT_VERSION:
        raise InputError(
            f"The recording has format version {version}, newer than version {FORMAT_VERSION}, "
            "which this release reads. Upgrade Early Stopping Lab."
        )
    if metadata["library"] not in SPACES:
        raise ValueError("it names an unknown library")
    table = metadata["table"]
    return About(
        str(metadata["title"]),
        str(metadata["credit"]),
        metadata["library"],
        int(metadata["seed"]),
        int(table["rows"]),
        str(table["split"]),
        tuple(map(int, table["split_rows"])),
        metadata,
    )


def _check_unpacked_size(footer: pq.FileMetaData, most_rounds: int) -> None:
    """Judged from the footer, because a small file can unpack to gigabytes."""
    groups = [footer.row_group(index) for index in range(footer.num_row_groups)]
    values = max(
        sum(group.column(column).num_values for group in groups)
        for column in range(footer.num_columns)
    )
    unpacked = sum(group.total_byte_size for group in groups)
    if values > most_rounds or unpacked > 40 * most_rounds or footer.num_rows > MOST_TRIALS:
        raise InputError(
            f"The recording is too large: the limit is {most_rounds:,} rounds over all trials, "
            f"and {MOST_TRIALS:,} trials."
        )


def _recording(about: About, table: pa.Table) -> Recording:
    failed = table.select(["number", "error"]).drop_null().to_pylist()
    trained = table.filter(table["error"].is_null()) if failed else table
    if not trained.num_rows:
        raise InputError("The recording holds no trial that trained.")
    rounds = int(about.metadata["max_rounds"])

    def curve(name: str) -> np.ndarray:
        if pc.unique(pc.list_value_length(trained[name])).to_pylist() != [rounds]:
            raise ValueError(f"{name} does not have {rounds} rounds in every trial")
        values: np.ndarray = pc.list_flatten(trained[name]).to_numpy()
        return values.reshape(-1, rounds)

    def seconds(name: str) -> np.ndarray:
        return np.asarray(curve(name).cumsum(axis=1, dtype=float) / 1e6, np.float32)

    tuned_rounds = trained["tuned_rounds"].to_numpy()
    if not ((tuned_rounds >= 1) & (tuned_rounds <= rounds)).all():
        raise ValueError("a tuned tree count lies outside the recorded rounds")
    return Recording(
        about,
        trained["number"].to_numpy() + 1,
        [dict(json.loads(text)) for text in trained["parameters"].to_pylist()],
        tuned_rounds,
        sorted(pc.unique(trained["processor"]).drop_null().to_pylist()),
        {row["number"] + 1: row["error"] for row in failed},
        curve("validation_loss"),
        curve("test_loss"),
        curve("test_recall"),
        seconds("train_microseconds"),
        seconds("monitor_microseconds"),
        curve("adds_tree").cumsum(axis=1, dtype=np.int32),
    )
