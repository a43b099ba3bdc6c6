"""TensorBoard's event files: scalars as PyTorch writes them, and as Keras's one-value tensors."""

import struct
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from ...errors import InputError
from ..names import position_unit
from ..series import Series, check_width
from .ordering import in_training_order

_FLOAT_TYPES = {1: "<f", 2: "<d"}  # TensorFlow's numbers for them


def read_tensorboard(content: bytes) -> list[Series] | None:
    if content[3:8] != bytes(5) or content[12:13] != b"\x09":  # a short length, then a time stamp
        return None
    from google.protobuf.message import DecodeError
    from tensorboardX.proto.event_pb2 import Event  # here, because most visits never need it

    points: dict[str, list[tuple[int, int, float]]] = defaultdict(list)
    try:
        for row, event in enumerate(map(Event.FromString, _records(content))):
            for value in event.summary.value:
                if (number := _scalar(value)) is not None:
                    points[str(value.tag)].append((row, event.step, number))
            check_width(len(points))
    except DecodeError as error:
        raise InputError("The TensorBoard file is damaged.") from error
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
        found += in_training_order(series)
    return found


def _records(content: bytes) -> Iterator[bytes]:
    """Each is a length, a checksum, the record and another checksum. A cut last one is left out."""
    start = 0
    while start + 12 <= len(content):
        end = start + 12 + int.from_bytes(content[start : start + 8], "little")
        if end > len(content):
            return
        yield content[start + 12 : end]
        start = end + 4


def _scalar(value: Any) -> float | None:
    if value.HasField("simple_value"):
        return float(value.simple_value)
    tensor = value.tensor
    if tensor.dtype not in _FLOAT_TYPES or tensor.tensor_shape.dim:
        return None
    if len(tensor.tensor_content) == struct.calcsize(_FLOAT_TYPES[tensor.dtype]):
        return float(struct.unpack(_FLOAT_TYPES[tensor.dtype], tensor.tensor_content)[0])
    return next(iter([*tensor.float_val, *tensor.double_val]), None)
