"""All that is found out about a log, as facts. `wording` puts them into sentences."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..stopping import History, Outcome, Rule, apply_rule, value_at
from .diagnosis import Diagnosis, diagnose
from .ending import Ending, ending_of
from .lines import Lines
from .related_series import Disagreement, Drop, disagreement, learning_rate_drops, training_curve
from .series import Series


@dataclass(frozen=True, eq=False)
class Review:
    """One run, before any patience is chosen."""

    series: Series
    history: History
    training: np.ndarray | None  # at the same checks
    drops: list[Drop]
    disagreement: Disagreement | None
    ending: Ending
    diagnosis: Diagnosis


def review_run(series: Series, history: History, run: Sequence[Series]) -> Review:
    training, ending = training_curve(run, series), ending_of(series)
    return Review(
        series,
        history,
        training,
        learning_rate_drops(run, series, history),
        disagreement(run, series, history),
        ending,
        diagnose(history, ending, training),
    )


@dataclass(frozen=True, eq=False, repr=False)
class Assessment:
    """The figures are for the first of `reviews`. The recommendation covers them all."""

    reviews: list[Review]
    left_out: dict[str, str]  # why, by run
    rule: Rule
    recommended_patience: int
    recommended_range: list[int]
    lines: Lines

    @property
    def review(self) -> Review:
        return self.reviews[0]

    @property
    def series(self) -> Series:
        return self.review.series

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
        return self.review.history.patience_needed

    @property
    def diagnosis(self) -> str:
        return self.review.diagnosis.kind

    @property
    def runs(self) -> list[str]:
        return [review.series.name for review in self.reviews]
