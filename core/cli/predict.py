from argparse import Namespace
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd

from ..errors import InputError
from ..files.writing import check_new_file, spreadsheet_text, whole_file
from ..search.fitting import wording as say
from ..search.fitting.model import Predictions, load
from .output import Report


def run(options: Namespace) -> Report:
    if options.out.suffix.lower() in (".parquet", ".xlsx", ".json", ".gz", ".zip"):
        raise InputError("Predictions are written as CSV, so end the name with .csv.", "out")
    if not _holds_predictions(options.out):
        check_new_file(options.out, "out")
    model = load(options.model)
    predictions = model.predictions(options.table)
    table = _as_table(predictions, model.classes)
    with whole_file(options.out) as file:
        table.to_csv(file, index=False, float_format="%.9g")
    facts = {
        "out": str(options.out),
        "rows": len(table),
        "classes": model.classes,
    } | asdict(predictions.remarks)
    lines = [say.predicted(len(table), str(options.out))]
    return Report(facts, lines + predictions.remarks.sentences())


def _holds_predictions(path: Path) -> bool:
    """Earlier predictions may be replaced. Any other file may be somebody's only copy."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        header = file.readline(100_000).strip()
    return header == b"prediction" or header.replace(b'"', b"").startswith(
        b"prediction,probability_"
    )


def _as_table(predictions: Predictions, classes: list[Any]) -> pd.DataFrame:
    table = pd.DataFrame({"prediction": predictions.values})
    if predictions.probabilities is None:
        return table
    table["prediction"] = table["prediction"].map(
        {name: spreadsheet_text(name) for name in classes}
    )
    names = [f"probability_{name}" for name in classes]
    return table.join(pd.DataFrame(predictions.probabilities, columns=names))
