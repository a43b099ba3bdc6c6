"""What a log says of its own run. Numbers are as it prints them, and None where it is silent."""

from dataclasses import dataclass
from typing import Literal

type Unit = Literal["epoch", "step", "round"]
type Task = Literal["classification", "regression", "ranking"]


@dataclass(frozen=True)
class Stated:
    planned: float | None = None
    planned_unit: Unit = "epoch"
    reached: float | None = None  # in the plan's unit; training can go on after its last check
    patience: int | None = None
    watched: str | None = None  # the metric that its early stopping went by
    best: int | None = None
    best_unit: Unit = "epoch"
    restored: bool = False  # it went back to the best weights
    # "finished" says that training returned, and nothing of why.
    ending: Literal["stop message", "interrupted", "finished"] | None = None
    folds: Literal["one of several", "their mean"] | None = None
    learning_rate: float | None = None
    task: Task | None = None
