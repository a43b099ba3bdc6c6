"""Which printed values are checks, where in training they stand, and which run they belong to."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from .. import names, notes
from ..series import PRINTED, Series, check_width
from .line_fields import Line
from .ordering import in_training_order

_PER_BATCH = "{!r} is printed for each batch, and never for the whole set. Print it once per check."


@dataclass(frozen=True)
class PrintedValues:
    """One name's values, on all the lines of one shape."""

    line: Line
    line_metrics: tuple[str, ...]  # the names of all the metrics that those lines hold
    rows: np.ndarray
    values: np.ndarray


class _Counter:
    """An epoch or a step holds from the line that prints it until the next."""

    def __init__(self, parts: list[tuple[np.ndarray, np.ndarray]]) -> None:
        rows, values = (np.concatenate(arrays) for arrays in zip(*parts, strict=True))
        order = rows.argsort()
        self.rows, self.values = rows[order], values[order]

    def at(self, rows: np.ndarray) -> np.ndarray:
        return np.append(np.nan, self.values)[self.rows.searchsorted(rows, side="right")]


def series_of_printed_values(
    printed_values: dict[str, list[PrintedValues]],
    printed_counters: dict[str, list[tuple[np.ndarray, np.ndarray]]],
    headings: list[tuple[str, np.ndarray]],
) -> list[Series]:
    counters = {unit: _Counter(parts) for unit, parts in printed_counters.items()}
    labelled_runs, batches = counters.pop("run", None), counters.pop("batch", None)
    if batches and not counters:  # "[3/10] loss…" with no other counter
        counters["step"] = batches
    has_batches = bool(batches) and counters.get("step") is not batches
    if headings and not any(
        names.role_of(label) in ("validation", "test") for label in printed_values
    ):
        printed_values = _under_headings(printed_values, headings, counters.get("epoch"))

    metrics = [
        printed
        for label, by_shape in printed_values.items()
        if names.is_metric_label(label)
        for printed in by_shape
    ]
    starts = _run_starts(
        np.unique(np.concatenate([printed.rows for printed in metrics])), counters, labelled_runs
    )
    found: list[Series] = []
    for label, by_shape in printed_values.items():
        series = _checks(label, by_shape, counters, has_batches, starts)
        assert series.rows is not None
        runs = starts.searchsorted(series.rows, side="right")
        check_width(len(found) + len(np.unique(runs)))
        for checks in np.split(np.arange(len(runs)), np.flatnonzero(np.diff(runs)) + 1):
            if len(checks):
                run = f"run {runs[checks[0]] + 1}" if len(starts) else ""
                found += _in_order(replace(series.taking(checks), run=run))
    return sorted(found, key=lambda series: (len(series.run), series.run))


def _in_order(series: Series) -> list[Series]:
    """A counter that stands still belongs to something else, and a training loss is only drawn."""
    moving = {
        unit: at
        for unit, at in series.positions.items()
        if len(at) < 2 or np.fmin.reduce(at) < np.fmax.reduce(at)
    }
    series = replace(series, positions=moving)
    if not moving:
        series = series.noting(notes.NO_POSITIONS)
    is_held_out = names.role_of(series.label) in ("validation", "test")
    ordered = in_training_order(series, may_be_sorted=False)
    return ordered if is_held_out or len(ordered) == 1 else [series]


def _run_starts(
    rows: np.ndarray, counters: dict[str, _Counter], labels: _Counter | None
) -> np.ndarray:
    """The lines where a later run begins: the count starts over, or the fold's number changes."""
    restarts = np.zeros(max(len(rows) - 1, 0), bool)
    for unit in {"epoch", "round"} & set(counters) or {"step"} & set(counters):
        at = counters[unit].at(rows)
        # Back to a later epoch than the first, it is resumed from a checkpoint.
        beginning = max(np.fmin.reduce(at, initial=np.inf), at[np.isfinite(at)][:1].sum(), 1)
        restarts |= (np.diff(at) < 0) & (at[1:] <= beginning)
    if labels and not restarts.any() and not counters:
        restarts = np.diff(labels.at(rows)) > 0
    return np.asarray(rows[1:][restarts])


def _checks(
    label: str,
    printed_values: list[PrintedValues],
    counters: dict[str, _Counter],
    has_batches: bool,
    starts: np.ndarray,
) -> Series:
    """One value for each place in training, from the kind of line that is the run's own report."""
    problem = None
    if has_batches and "epoch" in counters:
        per_batch = [printed for printed in printed_values if _is_per_batch(printed)]
        if len(per_batch) < len(printed_values):
            printed_values = [printed for printed in printed_values if not _is_per_batch(printed)]
        elif names.role_of(label) in ("validation", "test"):
            problem = _PER_BATCH.format(label)

    sizes = Counter[tuple[str, ...]]()
    for printed in printed_values:
        sizes[printed.line_metrics] += len(printed.rows)
    usual_first = {line_metrics: rank for rank, (line_metrics, _) in enumerate(sizes.most_common())}
    lengths = [len(printed.rows) for printed in printed_values]
    rows = np.concatenate([printed.rows for printed in printed_values])
    order = rows.argsort()
    rows, values = (
        rows[order],
        np.concatenate([printed.values for printed in printed_values])[order],
    )
    ranks = np.repeat([usual_first[printed.line_metrics] for printed in printed_values], lengths)[
        order
    ]
    on_bar = np.repeat([printed.line.is_progress_bar for printed in printed_values], lengths)[order]
    if not len(rows):
        return Series(label, values, rows=rows)

    positions = {unit: counter.at(rows) for unit, counter in counters.items()}
    steps = [np.diff(np.nan_to_num(at, nan=-1, posinf=-1, neginf=-1)) for at in positions.values()]
    moved = np.append(True, np.any([np.diff(starts.searchsorted(rows, "right")), *steps], axis=0))
    place = moved.cumsum() - 1
    if not on_bar.all():
        ranks = np.where(on_bar, len(sizes), ranks)
    kept = ranks == np.minimum.reduceat(ranks, np.flatnonzero(moved))[place]
    if not positions and len(values) < 3:  # a final score is often shown twice
        kept[1:] &= np.diff(values) != 0
    if positions:  # a bar is redrawn, and a line can be printed twice: the last of them holds
        (index,) = np.nonzero(kept)
        again = (np.diff(place[index]) == 0) & (on_bar[index[1:]] | (np.diff(values[index]) == 0))
        kept[index[:-1][again]] = False
        if problem and (np.diff(place[kept]) > 0).all():
            problem = None  # once an epoch after all, as on Keras's finished bar
    return Series(label, values, positions, rows, problem=problem, form=PRINTED).taking(
        np.flatnonzero(kept)
    )


def _is_per_batch(printed: PrintedValues) -> bool:
    """A line with both a training and a validation value is a check, even in mid-epoch."""
    roles = {names.role_of(label) for label in printed.line_metrics}
    return "batch" in printed.line.counters and len(roles) == 1


def _under_headings(
    printed_values: dict[str, list[PrintedValues]],
    headings: list[tuple[str, np.ndarray]],
    epochs: _Counter | None,
) -> dict[str, list[PrintedValues]]:
    """The first value of each name below a line such as "Validation:" belongs to that set."""
    role = headings[0][0]
    heads = np.sort(np.concatenate([rows for heading, rows in headings if heading == role]))
    found: dict[str, list[PrintedValues]] = {}
    for label, by_shape in printed_values.items():
        rows = np.sort(np.concatenate([printed.rows for printed in by_shape]))
        below = rows.searchsorted(heads)
        near, firsts = heads[below < len(rows)], rows[below[below < len(rows)]]
        same_epoch = epochs.at(firsts) == epochs.at(near) if epochs else True
        firsts = firsts[
            (firsts - near <= 8) & same_epoch & (names.meaning_of(label).role == "unlabelled")
        ]
        for printed in by_shape:
            headed = np.isin(printed.rows, firsts)
            for name, part in (f"{role} {label}", headed), (label, ~headed):
                if part.any():
                    found.setdefault(name, []).append(
                        replace(printed, rows=printed.rows[part], values=printed.values[part])
                    )
    return found
