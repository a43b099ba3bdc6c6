"""Format version 1, as version 2: binary labels, log loss, and no ladder of learning rates."""

import math
from typing import Any

import numpy as np
import pyarrow as pa

from . import format
from .contents import SplitRows

_ALIKE = ["number", "parameters", "tuned_rounds", "processor", "error", "adds_tree"]
_ALIKE += ["train_microseconds", "monitor_microseconds"]
SCHEMA = pa.schema(
    [
        *map(format.SCHEMA.field, _ALIKE),
        ("validation_loss", pa.list_(pa.float64())),
        ("test_loss", pa.list_(pa.float32())),
        ("test_recall", pa.list_(pa.float32())),
    ]
)


def migrate_metadata(metadata: dict[str, Any]) -> dict[str, Any]:
    return metadata | {
        "task": "binary",
        "metric": "log_loss",
        "test_metrics": ["log_loss", "recall"],
        "ladder": [],
    }


def migrate_rows(old: pa.Table) -> pa.Table:
    count = old.num_rows
    both = pa.concat_arrays([*old["test_loss"].chunks, *old["test_recall"].chunks])
    trial_by_trial = np.arange(2 * count).reshape(2, count).T.ravel()
    columns = {name: old[name] for name in _ALIKE} | {
        "learning_rate": pa.nulls(count),
        "validation": old["validation_loss"],
        "test": pa.ListArray.from_arrays(np.arange(count + 1) * 2, both.take(trial_by_trial)),
        "test_errors": pa.nulls(count),
    }
    return pa.table(columns).select(format.SCHEMA.names).cast(format.SCHEMA)


def estimated_test_errors(
    table: dict[str, Any], log_loss: float, recall: float
) -> dict[str, float]:
    """Version 1 stored no standard errors, so they are judged from the test set's size.

    Recall is a share of the positives. For log loss, a row's loss is taken to vary by its own mean,
    as an exponential variable does.
    """
    rows, positives = (SplitRows(*table[key]).test for key in ("split_rows", "split_positives"))
    return {
        "log_loss": log_loss / rows**0.5,
        "recall": math.sqrt(recall * (1 - recall) / positives),
    }
