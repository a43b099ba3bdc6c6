"""Which printed values are checks, where in training they stand, and which run they belong to."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from .. import names
from ..series import PRINTED, Series, check_width
from .line_fields import Line
from .ordering import in_training_order

_PER_BATCH = "{!r} is printed for each batch, and never for the whole set. Print it once per check."


@dataclass(frozen=True)
class Sighting:
    """One name's values, on all the lines of one shape."""

    line: Line
    family: tuple[str, ...]  # the metrics that those lines hold
    rows: np.ndarray
    values: np.ndarray


class _Counter:
    """An epoch or a step holds from the line that prints it until the next."""

    def __init__(self, parts: list[tuple[np.ndarray, np.ndarray]]) -> None:
        rows, values = (np.concatenate(own) for own in zip(*parts, strict=True))
        order = rows.argsort()
        self.rows, self.values = rows[order], values[order]

    def at(self, rows: np.ndarray) -> np.ndarray:
        return np.append(np.nan, self.values)[self.rows.searchsorted(rows, side="right")]


def series_of_sightings(
    sightings: dict[str, list[Sighting]],
    printed: dict[str, list[tuple[np.ndarray, np.ndarray]]],
    headings: list[tuple[str, np.ndarray]],
) -> list[Series]:
    counters = {unit: _Counter(parts) for unit, parts in printed.items()}
    labelled_runs, batches = counters.pop("run", None), counters.pop("batch", None)
    planned = counters.pop("planned", None)
    if batches and not counters:  # "[3/10] loss…" with no other counter
        counters["step"] = batches
    has_batches = bool(batches) and counters.get("step") is not batches
    if headings and not any(names.role_of(label) in ("validation", "test") for label in sightings):
        sightings = _under_headings(sightings, headings, counters.get("epoch"))

    metrics = [
        own for label, all_ in sightings.items() if names.is_metric_label(label) for own in all_
    ]
    starts = _run_starts(
        np.unique(np.concatenate([own.rows for own in metrics])), counters, labelled_runs
    )
    found: list[Series] = []
    for label, own in sightings.items():
        series = _checks(label, own, counters, has_batches, starts)
        assert series.rows is not None
        runs = starts.searchsorted(series.rows, side="right")
        check_width(len(found) + len(np.unique(runs)))
        for checks in np.split(np.arange(len(runs)), np.flatnonzero(np.diff(runs)) + 1):
            if len(checks):
                run = f"run {runs[checks[0]] + 1}" if len(starts) else ""
                found += _in_order(_with_plan(replace(series.taking(checks), run=run), planned))
    return sorted(found, key=lambda series: (len(series.run), series.run))


def _with_plan(series: Series, planned: _Counter | None) -> Series:
    """ "Epoch 23/100" on the last line says that the run ended early."""
    epochs = series.position("epoch")
    if planned is None or epochs is None or series.rows is None or len(epochs) < 2:
        return series
    total = planned.at(series.rows[-1:])[0]
    if not epochs[-1] <= total < 1e9:
        return series
    from_zero = epochs[0] == 0  # its last epoch may then be printed as 99/100 or as 99/99
    room_for_another = epochs[-1] + from_zero + max(epochs[-1] - epochs[-2], 1) <= total
    return replace(
        series, planned=int(max(total, epochs[-1] + from_zero)), ended_early=bool(room_for_another)
    )


def _in_order(series: Series) -> list[Series]:
    """A counter that stands still belongs to something else, and a training loss is only drawn."""
    moving = {
        u: at
        for u, at in series.positions.items()
        if len(at) < 2 or np.fmin.reduce(at) < np.fmax.reduce(at)
    }
    series = replace(series, positions=moving)
    if not moving:
        series = series.noting("No epoch or step is printed, so each value is taken for one check.")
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
    sightings: list[Sighting],
    counters: dict[str, _Counter],
    has_batches: bool,
    starts: np.ndarray,
) -> Series:
    """One value for each place in training, from the kind of line that is the run's own report."""
    problem = None
    if has_batches and "epoch" in counters:
        per_batch = [own for own in sightings if _is_per_batch(own)]
        if len(per_batch) < len(sightings):
            sightings = [own for own in sightings if not _is_per_batch(own)]
        elif names.role_of(label) in ("validation", "test"):
            problem = _PER_BATCH.format(label)

    sizes = Counter[tuple[str, ...]]()
    for own in sightings:
        sizes[own.family] += len(own.rows)
    usual_first = {family: rank for rank, (family, _) in enumerate(sizes.most_common())}
    lengths = [len(own.rows) for own in sightings]
    rows = np.concatenate([own.rows for own in sightings])
    order = rows.argsort()
    rows, values = rows[order], np.concatenate([own.values for own in sightings])[order]
    ranks = np.repeat([usual_first[own.family] for own in sightings], lengths)[order]
    on_bar = np.repeat([own.line.is_progress_bar for own in sightings], lengths)[order]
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


def _is_per_batch(sighting: Sighting) -> bool:
    """A line with both a training and a validation value is a check, even in mid-epoch."""
    roles = {names.role_of(label) for label in sighting.family}
    return "batch" in sighting.line.counters and len(roles) == 1


def _under_headings(
    sightings: dict[str, list[Sighting]],
    headings: list[tuple[str, np.ndarray]],
    epochs: _Counter | None,
) -> dict[str, list[Sighting]]:
    """The first value of each name below a line such as "Validation:" belongs to that set."""
    role = headings[0][0]
    heads = np.sort(np.concatenate([rows for own, rows in headings if own == role]))
    found: dict[str, list[Sighting]] = {}
    for label, own in sightings.items():
        rows = np.sort(np.concatenate([each.rows for each in own]))
        below = rows.searchsorted(heads)
        near, firsts = heads[below < len(rows)], rows[below[below < len(rows)]]
        same_epoch = epochs.at(firsts) == epochs.at(near) if epochs else True
        firsts = firsts[
            (firsts - near <= 8) & same_epoch & (names.meaning_of(label).role == "unlabelled")
        ]
        for each in own:
            headed = np.isin(each.rows, firsts)
            for name, part in (f"{role} {label}", headed), (label, ~headed):
                if part.any():
                    found.setdefault(name, []).append(
                        replace(each, rows=each.rows[part], values=each.values[part])
                    )
    return found
