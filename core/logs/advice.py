"""The front door for logs: what happened, which patience to use, and the lines that set it."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from ..errors import InputError
from ..stopping import History, Rule
from . import wording as say
from .assessment import Assessment, review_run
from .choosing import Runs, by_run, choose, runs_of
from .lines import lines_for
from .recommendation import RANGE, recommend
from .series import Series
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
    "explanation",
    "runs",
    "left_out",
    "cautions",
)


class Advice(Assessment):
    """An assessment, with its sentences."""

    @property
    def explanation(self) -> str:
        return str(say.diagnosis(self.review))

    @property
    def cautions(self) -> list[str]:
        return say.cautions(self)

    def as_json(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in JSON_KEYS} | {"lines": asdict(self.lines)}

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
    all_series = as_series(log)
    runs = _runs(all_series, metric, across_runs)
    series = runs.curves[0]
    if direction not in (None, "min", "max"):
        raise InputError(f"The direction must be 'min' or 'max', not {direction!r}.", "direction")
    if warm_up >= len(series.values):
        raise InputError(f"The warm-up covers all {len(series.values):,} checks.", "warm_up")
    maximize = direction == "max" if direction else maximizes(series)
    rule = Rule(1 if patience is None else patience, min_delta, maximize, keep_best, warm_up)

    series_by_run = by_run(all_series)
    reviews = [
        review_run(curve, History(curve.values, rule), series_by_run[curve.run])
        for curve in runs.curves
    ]
    past_every_drop = max((drop.patience for review in reviews for drop in review.drops), default=1)
    recommended = max(recommend([review.history for review in reviews]), past_every_drop)
    within = [max(round(recommended / RANGE), past_every_drop, 1), round(recommended * RANGE)]
    rule = replace(rule, patience=patience or recommended)
    return Advice(
        reviews, runs.left_out, rule, recommended, within, lines_for(series, rule, library)
    )


def _runs(log: list[Series], metric: str | Sequence[str] | None, across_runs: bool) -> Runs:
    names = [metric] if metric is None or isinstance(metric, str) else list(metric)
    chosen = [choose(log, name) for name in names or [None]]
    return runs_of(log, chosen[0]) if across_runs and len(chosen) == 1 else Runs(chosen, {})
