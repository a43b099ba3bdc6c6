"""All that is found out about a log, as facts. `wording` puts them into sentences."""

from dataclasses import dataclass
from functools import cached_property

from ..stopping import Outcome, Rule, apply_rule, value_at
from .lines import Lines
from .next_run import Action, NextRun, action_for, refit_length
from .review import Review
from .series import Series
from .stated import Stated


@dataclass(frozen=True, eq=False, repr=False)
class Assessment:
    """The figures are for the first of `reviews`. The recommendation covers them all."""

    reviews: list[Review]
    left_out: dict[str, str]  # why, by run
    next_run: NextRun
    recommended_patience: int
    recommended_range: list[int]
    lines: Lines

    @property
    def review(self) -> Review:
        return self.reviews[0]

    @property
    def series(self) -> Series:
        return self.review.series

    @property
    def rule(self) -> Rule:
        return self.next_run.rule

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
    def stated(self) -> Stated:
        return self.series.stated

    @property
    def ending(self) -> str:
        return self.review.ending

    @cached_property
    def action(self) -> Action:
        return action_for(self.review)

    @property
    def refit(self) -> int | None:
        """After cross-validation: the rounds or epochs for a model of all the rows."""
        return refit_length(self.reviews)

    @property
    def runs(self) -> list[str]:
        return [review.series.name for review in self.reviews]
