"""Ultralytics prints a small table for each epoch, whose row "all" holds the validation scores."""

import re

import numpy as np

from ..series import PRINTED, Series
from .ordering import in_training_order

_ROW = re.compile(r" *+(?:(\d{1,6})/\d++ ++[\d.]++G |all((?: ++[\d.e+-]++){2,10}) *+$)")


def _detection_scores(*kinds: str) -> list[str]:
    return [
        f"{name}({kind})" for kind in kinds for name in ("precision", "recall", "mAP50", "mAP50-95")
    ]


_COLUMNS = {  # by what the header of its validation table holds
    "Mask(": _detection_scores("B", "M"),
    "Pose(": _detection_scores("B", "P"),
    "mAP50-95": _detection_scores("B"),
    "mAP@.5:.95": ["precision", "recall", "mAP_0.5", "mAP_0.5:0.95"],
    "top5_acc": ["accuracy_top1", "accuracy_top5"],
}


def read_ultralytics_console(text: str) -> list[Series] | None:
    columns = next((columns for word, columns in _COLUMNS.items() if word in text), None)
    if columns is None:
        return None
    epoch, rows = None, []
    for line_number, line in enumerate(text.split("\n")):
        started, scores = row.groups() if (row := _ROW.match(line)) else (None, None)
        if started:
            epoch = started
        elif epoch and scores and len(cells := scores.split()) >= len(columns):
            try:
                rows.append([line_number, *map(float, (epoch, *cells[-len(columns) :]))])
            except ValueError:
                return None
            epoch = None  # a second table is the best model's, after training
    if not rows:
        return None
    line_numbers, epochs, *curves = np.array(rows).T
    log = [
        Series(f"metrics/{name}", values, {"epoch": epochs}, line_numbers, form=PRINTED)
        for name, values in zip(columns, curves, strict=True)
    ]
    return [run for series in log for run in in_training_order(series)]
