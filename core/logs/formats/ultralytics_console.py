"""Ultralytics prints a small table for each epoch, whose row "all" holds the validation scores."""

import re

import numpy as np

from ..habits import ULTRALYTICS_CONSOLE_COLUMNS
from ..series import PRINTED, Series
from .ordering import in_training_order

_ROW = re.compile(
    r"^ *+(?:(\d{1,6})/\d++ ++[\d.]++G |all((?: ++[\d.e+-]++){2,10}) *+$)", re.MULTILINE
)


def read_ultralytics_console(text: str) -> list[Series] | None:
    headers = ULTRALYTICS_CONSOLE_COLUMNS
    columns = next((own for word, own in headers.items() if word in text), None)
    if columns is None:
        return None
    epoch, rows = None, []
    for started, scores in _ROW.findall(text):
        if started:
            epoch = started
        elif epoch and len(cells := scores.split()) >= len(columns):
            try:
                rows.append([float(cell) for cell in (epoch, *cells[-len(columns) :])])
            except ValueError:
                return None
            epoch = None  # a second table is the best model's, after training
    if not rows:
        return None
    epochs, *curves = np.array(rows).T
    series = [
        Series(f"metrics/{n}", v, {"epoch": epochs}, form=PRINTED)
        for n, v in zip(columns, curves, strict=True)
    ]
    return [run for own in series for run in in_training_order(own)]
