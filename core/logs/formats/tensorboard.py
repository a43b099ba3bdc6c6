"""TensorBoard's event files: scalars as PyTorch writes them, and as Keras's one-value tensors."""

import struct
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from ...errors import InputError
from .. import notes
from ..names import position_unit
from ..series import Series, check_width
from .ordering import in_training_order

_FLOAT_TYPES = {1: "<f", 2: "<d"}  # TensorFlow's numbers for them
_HEAD, _CHECKSUM = 12, 4  # a record's length and its checksum; after the record, another checksum


def is_event_file(content: bytes) -> bool:
    """It opens with a short length, then a time stamp."""
    return len(content) > 20 and content[3:8] == bytes(5) and content[12] == 9


def start_time(content: bytes) -> float:
    return float(struct.unpack_from("<d", content, _HEAD + 1)[0])


def joined(contents: Sequence[bytes]) -> bytes:
    """The files of one run as one file. A crash leaves a cut record, which would hide the rest."""
    whole = [
        content[: max((end for _, end in _records(content)), default=0) + _CHECKSUM]
        for content in contents[:-1]
    ]
    return b"".join([*filter(is_event_file, whole), contents[-1]])


def read_tensorboard(content: bytes) -> list[Series] | None:
    if not is_event_file(content):
        return None
    from google.protobuf.message import DecodeError
    from tensorboardX.proto.event_pb2 import Event, SessionLog  # most visits never need them

    points: dict[str, list[tuple[int, int, float]]] = defaultdict(list)
    purges: list[tuple[int, int]] = []
    try:
        for row, (start, end) in enumerate(_records(content)):
            event = Event.FromString(content[start:end])
            for value in (values := event.summary.value):
                if (number := _scalar(value)) is not None:
                    points[str(value.tag)].append((row, event.step, number))
            if not values and event.session_log.status == SessionLog.START:
                purges.append((row, event.step))
            check_width(len(points))
    except DecodeError as error:
        raise InputError("The TensorBoard file is damaged.") from error
    return _series(points, purges)


def _series(
    points: dict[str, list[tuple[int, int, float]]], purges: list[tuple[int, int]]
) -> list[Series]:
    # A writer's `purge_step` takes back all that was logged earlier, from that step on.
    purge_rows, purge_steps = np.array([*purges, (np.inf, np.inf)]).T
    void_from = np.minimum.accumulate(purge_steps[::-1])[::-1]
    # Where the epoch is a scalar of its own, it says where the others stand.
    epochs = {
        step: epoch
        for tag in points
        if position_unit(tag) == "epoch"
        for _, step, epoch in points[tag]
    }
    found = []
    for tag, of_tag in points.items():
        rows, steps, values = np.array(of_tag, float).T
        positions = (
            {"epoch": np.array([epochs.get(step, np.nan) for step in steps])} if epochs else {}
        )
        series = Series(tag, values, positions | {"step": steps}, rows, form="a TensorBoard file")
        kept = np.flatnonzero(steps < void_from[purge_rows.searchsorted(rows)])
        if len(kept):
            found += in_training_order(
                series if len(kept) == len(rows) else series.taking(kept, notes.RESUMED)
            )
    return found


def curve_starts(content: bytes) -> dict[str, np.ndarray]:
    """The first two steps of each tag; none if the file is damaged."""
    with suppress(InputError):
        log = read_tensorboard(content) or []
        return {series.label: series.positions["step"][:2] for series in reversed(log)}
    return {}


def resumes(later: dict[str, np.ndarray], earlier: dict[str, np.ndarray]) -> bool:
    """Whether a file holds the same curves as another, and begins them in mid-training."""
    curves = {tag for file in (later, earlier) for tag, steps in file.items() if len(steps) > 1}
    if not curves or not curves <= later.keys() & earlier.keys():
        return False
    # A fresh run makes its first check within one interval of step 0.
    return all(
        later[tag][0] > max(earlier[tag][0], later[tag][-1] - later[tag][0]) for tag in curves
    )


def _records(content: bytes) -> Iterator[tuple[int, int]]:
    """Where each one starts and ends. A cut last one is left out."""
    start = _HEAD
    while True:
        end = start + int.from_bytes(content[start - _HEAD : start - _CHECKSUM], "little")
        if end + _CHECKSUM > len(content):
            return
        yield start, end
        start = end + _CHECKSUM + _HEAD


def _scalar(value: Any) -> float | None:
    if value.HasField("simple_value"):
        return float(value.simple_value)
    tensor = value.tensor
    if tensor.dtype not in _FLOAT_TYPES or tensor.tensor_shape.dim:
        return None
    if len(tensor.tensor_content) == struct.calcsize(_FLOAT_TYPES[tensor.dtype]):
        return float(struct.unpack(_FLOAT_TYPES[tensor.dtype], tensor.tensor_content)[0])
    return next(iter([*tensor.float_val, *tensor.double_val]), None)
