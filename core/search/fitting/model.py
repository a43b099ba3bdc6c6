"""A fitted model: the library's own, with the coding that takes raw rows to it."""

import os
import warnings
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import joblib
import numpy as np

from ...errors import InputError, listed
from ...phrases import printable
from ..learners import learner_class
from ..table.coding import Column, apply_coding
from ..table.source import open_table
from . import wording as say
from .model_file import damage_as_input_error, read_model_file, write_model_file
from .summary import Summary


@dataclass(frozen=True)
class Remarks:
    """What may surprise the table's owner."""

    new_categories: dict[str, int]  # the rows that hold one, by column
    empty_rows: int
    footer: str | None

    def sentences(self) -> list[str]:
        return [
            *say.rows_left_out(self.empty_rows, self.footer),
            *say.new_categories(self.new_categories),
        ]

    def warn(self) -> None:
        for sentence in self.sentences():
            warnings.warn(sentence, stacklevel=3)


@dataclass(frozen=True)
class Predictions:
    values: np.ndarray  # a class or a number for each row
    probabilities: np.ndarray | None  # (rows, classes); None for regression
    remarks: Remarks


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    booster: Any  # the library's own model, which takes what `features` returns
    columns: list[Column]
    decimal_comma: bool | None  # in the file that it learned from
    booster_classes: list[Any]  # in the order of the booster's output
    summary: Summary

    @property
    def classes(self) -> list[Any]:
        """Sorted, as scikit-learn's metrics expect. Empty for regression."""
        return sorted(self.booster_classes)

    @property
    def classes_(self) -> np.ndarray:
        return np.array(self.classes)

    def predict(self, table: Any) -> np.ndarray:
        """The likeliest class, or the number, for each row of a DataFrame or a file."""
        predictions = self.predictions(table)
        predictions.remarks.warn()
        return predictions.values

    def predict_proba(self, table: Any) -> np.ndarray:
        """A row for each row, and a column for each of `classes`."""
        predictions = self.predictions(table)
        if predictions.probabilities is None:
            raise InputError("A regression has no probabilities. Use predict.")
        predictions.remarks.warn()
        return predictions.probabilities

    def features(self, table: Any) -> np.ndarray:
        """The rows as the booster takes them: a column for each of `columns`."""
        return self._coded(table)[0]

    def predictions(self, table: Any) -> Predictions:
        features, remarks = self._coded(table)
        learner = learner_class(self.summary.library)
        output = learner.predict(self.booster, features, joblib.cpu_count())
        if not self.booster_classes:
            return Predictions(output, None, remarks)
        if output.ndim == 1:
            output = np.column_stack([1 - output, output])
        output /= output.sum(axis=1, keepdims=True)  # XGBoost's add up in single precision only
        probabilities = output[:, [self.booster_classes.index(name) for name in self.classes]]
        return Predictions(self.classes_[probabilities.argmax(axis=1)], probabilities, remarks)

    def _coded(self, path_or_frame: Any) -> tuple[np.ndarray, Remarks]:
        source = open_table(path_or_frame)
        names = [source.match(column.name) or column.name for column in self.columns]
        if missing := [name for name in names if name not in source.names]:
            raise InputError(
                f"The table lacks {listed(missing)}, which the model needs. "
                f"It has {listed(source.names)}."
            )
        table = source.read(names)
        if table.decimal_comma is None and table.separator not in (",", None):
            # A few rows may not settle what 1.241 means, but the training file did.
            table = replace(table, decimal_comma=self.decimal_comma)
        features = np.empty((table.rows, len(names)), np.float32)
        new_categories = {}
        for place, (column, name) in enumerate(zip(self.columns, names, strict=True)):
            features[:, place], new_rows = apply_coding(column, table, name)
            if new_rows:
                new_categories[column.name] = new_rows
        return features, Remarks(new_categories, table.empty_rows, table.footer)

    def save(self, path: str | os.PathLike[str]) -> None:
        learner = learner_class(self.summary.library)
        description = {
            "booster_file": learner.booster_file,
            "library_version": learner.version,
            "columns": [asdict(column) for column in self.columns],
            "decimal_comma": self.decimal_comma,
            "booster_classes": self.booster_classes,
            "summary": asdict(self.summary),
        }
        write_model_file(Path(path), description, learner.to_bytes(self.booster))

    def __repr__(self) -> str:
        return "\n".join(map(printable, say.report(self.summary)))


def load(path: str | os.PathLike[str]) -> Model:
    """Open a saved model. No code in the file is run."""
    description, booster = read_model_file(Path(path))
    with damage_as_input_error(Path(path)):
        summary = Summary(**description["summary"])
        return Model(
            learner_class(summary.library).from_bytes(booster),
            [Column(**column) for column in description["columns"]],
            description["decimal_comma"],
            description["booster_classes"],
            summary,
        )
