"""Recordings written by hand, small enough to work every result out on paper."""

import json

import numpy as np
import pyarrow as pa

from core.search.recording import read_recording
from core.search.recording.format import SCHEMA, write_recording
from core.search.replay import Replay
from core.search.replay.strategies import RECOMMENDED

SCOUT, MIDDLE, FINISH = (stage.learning_rate for stage in RECOMMENDED.stages)


def curve(validation, train=1.0, monitor=0.5, tuned=None, test=None, recall=None):
    """Times are seconds a round. Unless given, test loss is 0.1 higher, and recall is 1 − loss."""
    rounds = len(validation)
    return {
        "tuned_rounds": tuned or rounds,
        "validation": validation,
        "test": [
            test or [loss + 0.1 for loss in validation],
            recall or [1 - v for v in validation],
        ],
        "train_microseconds": [round(train * 1e6)] * rounds,
        "monitor_microseconds": [round(monitor * 1e6)] * rounds,
        "adds_tree": [True] * rounds,
    }


def write_by_hand(path, drawn, ladder=None, errors=(0.01, 0.01), untuned=None, **metadata):
    """`ladder` gives each learning rate a curve per trial."""
    rows = [
        {
            "number": n,
            "learning_rate": rate,
            "parameters": json.dumps({"depth": n + 1, "learning_rate": 0.5}),
        }
        | {"processor": "paper", "error": None, "test_errors": list(errors), **row}
        for rate, curves in {None: drawn, **(ladder or {})}.items()
        for n, row in enumerate(curves)
    ]
    if untuned:
        named = {"learning_rate": 0, "parameters": '{"learning_rate": 0.1}', "processor": "paper"}
        rows.append(untuned | named)
    about = {
        "title": "By hand",
        "credit": "",
        "library": "lightgbm",
        "task": "binary",
        "metric": "log_loss",
        "seed": 0,
        "max_rounds": len(drawn[0]["validation"]),
        "space": {"depth": [1, 2, 3]},
        "table": {"rows": 100, "split": "by hand", "split_rows": [60, 20, 20]},
        "ladder": [{"learning_rate": rate, "patience": 100} for rate in ladder or {}],
    }
    write_recording(path, pa.Table.from_pylist(rows, SCHEMA), about | metadata)
    return path


def replay_by_hand(folder, *contents, **options):
    return Replay(read_recording(write_by_hand(folder / "hand.parquet", *contents, **options)))


# With patience 2: trial 1 keeps round 2 and ends at 4, trial 2 likewise, and trial 3 runs out.
THREE = [
    curve([0.9, 0.7, 0.8, 0.8, 0.6, 0.9], tuned=6),
    curve([0.8, 0.5, 0.6, 0.7, 0.8, 0.9], train=2, tuned=4),
    curve([0.95, 0.9, 0.85, 0.8, 0.75, 0.72], tuned=2),
]
# A finish takes 2 s, and the others 1 s. Those rank the trials 3, 1, 2.
LADDER = {
    SCOUT: [curve([0.9, loss], 0.25, 0.25) for loss in (0.6, 0.7, 0.55)],
    MIDDLE: [curve([0.9, loss], 0.25, 0.25) for loss in (0.55, 0.65, 0.5)],
    FINISH: [curve([0.9, 0.8, 0.7, loss], 0.25, 0.25) for loss in (0.3, 0.2, 0.4)],
}


def with_auc(trials):
    """As if AUC had been watched, with a test AUC of 0.7."""
    return [
        trial | {"test": [[0.7] * len(trial["validation"]), *trial["test"]]} for trial in trials
    ]


def alike(count, **shape):
    """The same trial many times over, so that no order differs from another."""
    return [curve(**shape)] * count


def as_lists(*arrays):
    return [np.asarray(array).tolist() for array in arrays]
