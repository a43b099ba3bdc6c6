"""The front door for logs: what happened, which patience to use, and the lines that set it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..errors import InputError
from ..stopping import History, Outcome, Rule, apply_rule, value_at
from . import wording as say
from .choosing import Runs, by_run, choose, runs_of
from .companions import Drop
from .lines import Lines, lines_for
from .recommendation import RANGE, recommend
from .review import Review, review
from .series import Series
from .shapes import maximizes
from .sources import as_series

__all__ = ["Advice", "advise", "recommend"]

JSON_KEYS = (
    "metric",
    "direction",
    "checks",
    "patience",
    "kept",
    "stopped",
    "best",
    "checks_since_best",
    "in_the_log",
    "share_saved",
    "given_up",
    "patience_needed",
    "recommended_patience",
    "recommended_range",
    "diagnosis",
    "explanation",
    "runs",
    "left_out",
    "cautions",
    "lines",
)


@dataclass(frozen=True, eq=False, repr=False)
class Advice:
    """The figures are for the first of `reviews`. The recommendation covers them all."""

    reviews: list[Review]
    left_out: dict[str, str]  # why, by run
    rule: Rule
    recommended_patience: int
    recommended_range: list[int]
    lines: Lines

    @property
    def series(self) -> Series:
        return self.reviews[0].series

    @property
    def training(self) -> np.ndarray | None:
        return self.reviews[0].training

    @property
    def drops(self) -> list[Drop]:
        return self.reviews[0].drops

    @cached_property
    def outcome(self) -> Outcome:
        return apply_rule(self.rule, self.series.values)

    @property
    def metric(self) -> str:
        return self.series.name

    @property
    def direction(self) -> str:
        return "max" if self.rule.maximize else "min"

    @property
    def checks(self) -> int:
        return len(self.series.values)

    @property
    def patience(self) -> int:
        return self.rule.patience

    @property
    def kept(self) -> int | None:
        return self.outcome.kept

    @property
    def stopped(self) -> int | None:
        return self.outcome.stopped

    @property
    def best(self) -> int | None:
        return self.outcome.best

    @property
    def checks_since_best(self) -> int | None:
        return self.best and self.checks - self.best

    @property
    def marks(self) -> dict[str, int | None]:
        return {"kept": self.kept, "stopped": self.stopped, "best": self.best}

    @property
    def in_the_log(self) -> dict[str, str | None]:
        return {
            name: self.series.where(check) if check else None for name, check in self.marks.items()
        }

    @property
    def share_saved(self) -> float:
        return 1 - self.outcome.trained / self.checks

    @property
    def given_up(self) -> float:
        """How much worse the kept check is than the best, in the curve's own units."""
        return abs(
            value_at(self.series.values, self.kept) - value_at(self.series.values, self.best)
        )

    @property
    def patience_needed(self) -> int:
        return self.reviews[0].history.patience_needed

    @property
    def diagnosis(self) -> str:
        return self.reviews[0].diagnosis.kind

    @property
    def explanation(self) -> str:
        return " ".join(say.diagnosis(self.reviews[0]))

    @property
    def runs(self) -> list[str]:
        return [own.series.name for own in self.reviews]

    @property
    def cautions(self) -> list[str]:
        return say.cautions(self.reviews, self.left_out, self.rule)

    def as_json(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in JSON_KEYS}

    def __repr__(self) -> str:
        return "\n".join(say.report(self))


def advise(
    log: Any,
    patience: int | None = None,
    metric: str | Sequence[str] | None = None,
    min_delta: float = 0.0,
    library: str | None = None,
    *,
    direction: str | None = None,  # "min" or "max"
    warm_up: int = 0,
    keep_best: bool = True,
    across_runs: bool = True,
) -> Advice:
    """`log` is a path, a dictionary of lists, a DataFrame, a Keras History, a list of numbers, or a
    list of several logs. Patience counts checks, and is by default the recommended one.

    >>> advice = advise({"loss": [9, 7, 5, 3, 2], "val_loss": [8, 6, 7, 5, 9]}, patience=1)
    >>> advice.metric, advice.kept, advice.stopped, advice.best
    ('val_loss', 2, 3, 4)
    """
    found = as_series(log)
    runs = _runs(found, metric, across_runs)
    series = runs.curves[0]
    if direction not in (None, "min", "max"):
        raise InputError(f"The direction must be 'min' or 'max', not {direction!r}.", "direction")
    if warm_up >= len(series.values):
        raise InputError(f"The warm-up covers all {len(series.values):,} checks.", "warm_up")
    maximize = direction == "max" if direction else maximizes(series)
    rule = Rule(1 if patience is None else patience, min_delta, maximize, keep_best, warm_up)

    neighbours = by_run(found)
    reviews = [review(own, History(own.values, rule), neighbours[own.run]) for own in runs.curves]
    past_every_drop = max((drop.patience for own in reviews for drop in own.drops), default=1)
    recommended = max(recommend([own.history for own in reviews]), past_every_drop)
    within = [max(round(recommended / RANGE), past_every_drop, 1), round(recommended * RANGE)]
    rule = replace(rule, patience=patience or recommended)
    if reviews[0].diagnosis.earlier_stop:
        series = replace(series, ended_early=True)
    return Advice(
        reviews, runs.left_out, rule, recommended, within, lines_for(series, rule, library)
    )


def _runs(log: list[Series], metric: str | Sequence[str] | None, across_runs: bool) -> Runs:
    names = [metric] if metric is None or isinstance(metric, str) else list(metric)
    chosen = [choose(log, name) for name in names or [None]]
    return runs_of(log, chosen[0]) if across_runs and len(chosen) == 1 else Runs(chosen, {})
