"""A recording's rows to its arrays, checked on the way."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError
from ...files.text import check_size, read_file
from ..libraries import LIBRARIES
from ..metrics import METRICS, scored_metrics, watched_metric
from ..spaces import space_from_json
from .contents import About, Curves, Recording, SplitRows
from .format import MOST_MEGABYTES, MOST_ROUNDS, UNTUNED, UNTUNED_PATIENCE
from .stored import Stored, damage_as_input_error, parse_metadata, parse_stored
from .version1 import estimated_test_errors

SHIPPED = Path(__file__).parents[3] / "data"
_GOOD_TRIALS = 10


def shipped_recordings() -> dict[str, Path]:
    return {path.stem: path for path in sorted(SHIPPED.glob("*.parquet"))}


def read_recording(path: str | Path) -> Recording:
    return parse_recording(read_file(Path(path), MOST_MEGABYTES, "recording"))


def read_about(path: Path) -> About:
    """Without reading any curve."""
    with damage_as_input_error():
        return _about(parse_metadata(path.read_bytes()))


def parse_recording(
    content: bytes, megabytes: int = MOST_MEGABYTES, most_rounds: int = 2 * MOST_ROUNDS
) -> Recording:
    check_size(len(content), megabytes, "recording")
    with damage_as_input_error():
        return _recording(parse_stored(content, most_rounds))


def _about(metadata: dict[str, Any]) -> About:
    if metadata["library"] not in LIBRARIES:
        raise ValueError("it names an unknown library")
    task, table = metadata["task"], metadata["table"]
    metric = watched_metric(task, metadata["metric"])
    return About(
        str(metadata["title"])[:200],
        str(metadata["credit"])[:1000],
        metadata["library"],
        task,
        metric,
        scored_metrics(task, metric),
        space_from_json(metadata["space"]),
        int(table["rows"]),
        str(table["split"])[:200],
        SplitRows(*map(int, table["split_rows"])),
        metadata,
    )


def _recording(stored: Stored) -> Recording:
    about, rows = _about(stored.metadata), stored.rows
    rounds = int(stored.metadata["max_rounds"])
    is_drawn, trained = rows["learning_rate"].is_null(), rows["error"].is_null()
    failed = rows.select(["number", "error"]).filter(is_drawn).drop_null().to_pylist()
    drawn = rows.filter(pc.and_(is_drawn, trained))
    if not drawn.num_rows:
        raise InputError("The recording holds no trial that trained.")
    curves = _curves(drawn, about)
    tuned_rounds = drawn["tuned_rounds"].to_numpy()
    if (curves.lengths != rounds).any():
        raise ValueError(f"a trial does not have {rounds} rounds")
    if not ((tuned_rounds >= 1) & (tuned_rounds <= rounds)).all():
        raise ValueError("a tuned tree count lies outside the recorded rounds")

    ladder = {}
    for rung in stored.metadata["ladder"][:10]:
        at_rate = rows.filter(pc.equal(rows["learning_rate"], float(rung["learning_rate"])))
        if at_rate["number"] != drawn["number"]:
            raise ValueError("a trial lacks one of its learning rates")
        ladder[float(rung["learning_rate"])] = _curves(at_rate, about, int(rung["patience"]))
    untuned = rows.filter(pc.and_(pc.equal(rows["learning_rate"], UNTUNED), trained))[:1]
    return Recording(
        about,
        drawn["number"].to_numpy().astype(int) + 1,
        [dict(json.loads(text)) for text in drawn["parameters"].to_pylist()],
        tuned_rounds.astype(int),
        rounds,
        sorted(pc.unique(rows["processor"]).drop_null().to_pylist()),
        {row["number"] + 1: row["error"] for row in failed},
        curves,
        ladder,
        _test_errors(rows.select(["validation", "test_errors"]).filter(trained), curves, about),
        _curves(untuned, about, UNTUNED_PATIENCE) if untuned.num_rows else None,
        dict(json.loads(untuned["parameters"][0].as_py())) if untuned.num_rows else {},
    )


def _curves(rows: pa.Table, about: About, patience: int | None = None) -> Curves:
    lengths = pc.list_value_length(rows["validation"]).fill_null(0).to_numpy().astype(int)

    def flat(lists: pa.ChunkedArray) -> np.ndarray:
        if (pc.list_value_length(lists).fill_null(0).to_numpy() != lengths).any():
            raise ValueError("a trial's curves differ in length")
        values: np.ndarray = pc.list_flatten(lists).to_numpy()
        return values

    def seconds(microseconds: np.ndarray) -> np.ndarray:
        total = np.append(0, microseconds.cumsum(dtype=np.int64))
        before_its_trial = total[lengths.cumsum() - lengths].repeat(lengths)
        return np.asarray((total[1:] - before_its_trial) / 1e6, np.float32)

    # A coarse clock can read 0, but no round is free.
    training = np.maximum(flat(rows["train_microseconds"]).astype(np.int64), 1)
    test = {
        metric: flat(pc.list_element(rows["test"], place))
        for place, metric in enumerate(about.test_metrics)
    }
    return Curves(
        lengths,
        METRICS[about.metric].as_loss(flat(rows["validation"])),
        test,
        seconds(training),
        seconds(training + flat(rows["monitor_microseconds"])),
        patience,
    )


def _test_errors(rows: pa.Table, drawn: Curves, about: About) -> dict[str, float]:
    """The median over the best few curves: searches end on models like theirs."""
    scored = rows.drop_null()
    if not scored.num_rows:
        if about.test_metrics != ["log_loss", "recall"]:
            return dict.fromkeys(about.test_metrics, np.nan)
        best = np.nan_to_num(drawn.validation_loss, nan=np.inf).argmin()
        scores = {metric: float(curve[best]) for metric, curve in drawn.test.items()}
        return estimated_test_errors(about.metadata["table"], **scores)
    as_loss = METRICS[about.metric].as_loss
    curves = (cell.values.to_numpy(zero_copy_only=False) for cell in scored["validation"])
    lowest = [np.fmin.reduce(as_loss(curve), initial=np.inf) for curve in curves]
    errors = scored["test_errors"].take(np.argsort(lowest)[:_GOOD_TRIALS]).to_pylist()
    return dict(zip(about.test_metrics, np.median(errors, axis=0).tolist(), strict=True))
