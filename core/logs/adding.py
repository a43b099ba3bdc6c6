"""Logs that are given one after the other: further runs of one task, or a new start."""

import numpy as np

from .series import Series, by_run, check_width


def with_earlier_runs(
    log: list[Series], name: str, earlier: list[Series], earlier_name: str
) -> list[Series] | None:
    """The new runs first. None unless both logs have the same curves, and differ in their runs."""
    if _labels(log) != _labels(earlier):
        return None
    new_runs = by_run(log).values()
    others = [
        series if series.run else series.within(earlier_name)
        for run in by_run(earlier).values()
        if not any(_is_start_of(run, new_run) for new_run in new_runs)
        for series in run
    ]
    if not any(series.label for series in others):
        return None
    check_width(len(log) + len(others))
    taken = {series.run for series in others}
    prefix = "" if all(series.run for series in log) else name
    while any(series.within(prefix).run in taken for series in log):
        prefix = f"new {prefix}".strip()
    return [series.within(prefix) for series in log] + others


def _labels(log: list[Series]) -> set[str]:
    return {series.label for series in log if series.label}


def _is_start_of(run: list[Series], longer: list[Series]) -> bool:
    """As when a log is given again, after it has grown."""
    values = {series.label: series.values for series in longer}
    return all(
        np.array_equal(series.values, values.get(series.label, [])[: len(series.values)], True)
        for series in run
    )
