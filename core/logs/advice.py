"""The front door for logs: what happened, which patience to use, and the lines that set it."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from ..errors import InputError
from ..stopping import History, Rule
from . import wording as say
from .assessment import Assessment
from .cautions import cautions
from .choosing import Runs, choose, runs_of
from .frameworks import checks_without_fitness
from .lines import lines_for
from .next_run import NextRun, action_for, folds_of, limit_for
from .pace import rounds_apart
from .recommendation import RANGE, WORTH_HAVING, patience_to_come_within, recommend
from .report import report
from .review import Review, review_run
from .series import Series, by_run
from .shapes import maximizes
from .sources import as_series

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
    "ending",
    "action",
    "refit",
    "explanation",
    "runs",
    "left_out",
    "cautions",
)


class Advice(Assessment):
    """An assessment, with its sentences."""

    @property
    def explanation(self) -> str:
        return f"{say.diagnosis(self.review)} {say.action(self)}"

    @property
    def cautions(self) -> list[str]:
        return cautions(self)

    def as_json(self) -> dict[str, Any]:
        facts = {key: getattr(self, key) for key in JSON_KEYS}
        return facts | {"stated": asdict(self.stated), "lines": asdict(self.lines)}

    def __repr__(self) -> str:
        return "\n".join(report(self))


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
    all_series = as_series(log)
    runs = _runs(all_series, metric, across_runs)
    series = runs.curves[0]
    if direction not in (None, "min", "max"):
        raise InputError(f"The direction must be 'min' or 'max', not {direction!r}.", "direction")
    if warm_up >= len(series.values):
        raise InputError(f"The warm-up covers all {len(series.values):,} checks.", "warm_up")
    maximize = direction == "max" if direction else maximizes(series)
    rule = Rule(1 if patience is None else patience, min_delta, maximize, keep_best, warm_up)
    rule = replace(rule, warm_up=max(warm_up, checks_without_fitness(series)))

    series_by_run = by_run(all_series)
    reviews = [
        review_run(curve, History(curve.values, rule), series_by_run[curve.run])
        for curve in runs.curves
    ]
    limit = limit_for(reviews)
    recommended, within = _recommendation(reviews, max(limit.whole_checks, 2))
    next_run = NextRun(
        series,
        replace(rule, patience=patience or recommended),
        limit,
        folds=folds_of(reviews),
        slower=action_for(reviews[0]) == "lower the learning rate",
        learning_rate=reviews[0].learning_rate,
    )
    lines = lines_for(next_run, library)
    return Advice(reviews, runs.left_out, next_run, recommended, within, lines)


def _least_patience(reviews: list[Review]) -> int:
    """It must last until any drop that helped, and must not undo the action."""
    first, needs = reviews[0], [drop.patience for review in reviews for drop in review.drops]
    if first.series.stated.folds == "their mean":
        needs.append(first.history.patience_needed)
    if action_for(first) == "train longer":
        needs.append(patience_to_come_within(first.history, WORTH_HAVING))
    return max([1, *needs])


def _recommendation(reviews: list[Review], limit: int) -> tuple[int, list[int]]:
    """With its range, all of which lies below the limit."""
    histories, least = [review.history for review in reviews], _least_patience(reviews)
    usual = recommend(histories, limit, rounds_apart(reviews[0].series))
    usual = max(usual, least)
    low, usual, high = (
        min(max(round(patience), least), limit - 1)
        for patience in (usual / RANGE, usual, usual * RANGE)
    )
    return usual, [low, high]


def _runs(log: list[Series], metric: str | Sequence[str] | None, across_runs: bool) -> Runs:
    names = [metric] if metric is None or isinstance(metric, str) else list(metric)
    chosen = [choose(log, name) for name in names or [None]]
    return runs_of(log, chosen[0]) if across_runs and len(chosen) == 1 else Runs(chosen, {})
