"""Which printed values are checks, where in training they stand, and which run they belong to.

A curve is a name that recurs as training advances. What is printed once in a run is a setting.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from .. import names, notes
from ..series import PRINTED, Series, check_width
from .headings import under_headings
from .line_fields import PrintedValues
from .ordering import in_training_order
from .progress import PrintedCounter, Progress

_PER_BATCH = "{!r} is printed for each batch, and never for the whole set. Print it once per check."
_ONLY_BESTS = "{!r} is printed only when a better model is saved. Print it at every check."
_TRIALS = "Each {!r} is for another learning rate, not another epoch. Print one run's history."
_TWICE = "{!r} is printed only twice, with no epoch or step. That is no curve."
_MOST_NAMESAKES = 30


def series_of_printed_values(
    printed_values: dict[str, list[PrintedValues]],
    printed_counters: list[PrintedCounter],
    headings: list[tuple[str, np.ndarray]],
    lines: list[str],
) -> list[Series]:
    progress = Progress(printed_counters)
    progress.find_runs(
        printed.rows
        for label in filter(names.is_metric_label, printed_values)
        for printed in printed_values[label]
    )
    checks = _checks_by_name(printed_values, progress, lines)
    if not any(_is_usable(series, progress) for series in checks):
        headed = under_headings(printed_values, headings, progress.counters.get("epoch"))
        checks = _checks_by_name(headed, progress, lines) if headed else checks
    curves = [series for series in checks if _recurs(series, progress)]
    if any(_is_usable(curve, progress) for curve in curves):
        # What is printed for each batch, say, is not needed beside a real curve.
        curves, singles = [curve for curve in curves if not curve.problem], []
    else:
        singles = _single_checks(checks, curves, progress)
    # Now that settings are known, they start no run.
    progress.find_runs(_rows(curve) for curve in curves if names.is_metric_label(curve.label))

    found: list[Series] = []
    for series in curves + singles:
        runs = progress.runs(_rows(series))
        later_runs = np.flatnonzero(np.diff(runs)) + 1
        check_width(len(found) + len(later_runs) + 1)
        for of_run in np.split(np.arange(len(runs)), later_runs):
            run = f"run {runs[of_run[0]] + 1}" if len(progress.starts) else ""
            found += _in_order(replace(series.taking(of_run), run=run))
    return sorted(found, key=lambda series: (len(series.run), series.run))


def _rows(series: Series) -> np.ndarray:
    assert series.rows is not None
    return series.rows


def _recurs(series: Series, progress: Progress) -> bool:
    begun = progress.has_begun(_rows(series))
    rows, values = _rows(series)[begun], series.values[begun]
    in_one_run = np.diff(progress.runs(rows)) == 0
    changes = bool((in_one_run & (values[1:] != values[:-1])).any())
    if not progress.moves:
        return changes
    # An accuracy can be stuck. "val_ratio", the same at every epoch, is a setting.
    may_be_stuck = _is_metric(series) or not names.is_held_out(series.label)
    advances = bool((in_one_run & (np.diff(progress.places(rows)) > 0)).any())
    return advances and (changes or may_be_stuck)


def _is_metric(series: Series) -> bool:
    return names.meaning_of(series.label).maximize is not None


def _is_usable(series: Series, progress: Progress) -> bool:
    return names.is_held_out(series.label) and not series.problem and _recurs(series, progress)


def _single_checks(checks: list[Series], curves: list[Series], progress: Progress) -> list[Series]:
    """With no validation curve, these let a message say that one check is no curve."""
    singles = [series for series in checks if series not in curves and _is_metric(series)]
    if any(names.is_metric_label(curve.label) for curve in curves):
        singles = [
            series
            for series in singles
            if names.is_held_out(series.label) and progress.has_begun(_rows(series)).all()
        ]
    return [replace(series.taking(np.array([-1])), problem=None) for series in singles]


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
    ordered = in_training_order(series, may_be_sorted=False)
    return ordered if names.is_held_out(series.label) or len(ordered) == 1 else [series]


def _checks_by_name(
    printed_values: dict[str, list[PrintedValues]], progress: Progress, lines: list[str]
) -> list[Series]:
    is_training = np.zeros(len(lines), bool)
    for label, by_shape in printed_values.items():
        if names.is_metric_label(label) and not names.is_held_out(label):
            for printed in by_shape:
                is_training[printed.rows] = True
    trained = is_training.cumsum()  # how many lines of training have been printed, at each line
    return [
        replace(series, problem=_problem(series, by_shape, progress, trained))
        for label, by_shape in printed_values.items()
        for series in _checks(label, by_shape, progress, lines)
    ]


def _checks(
    label: str, by_shape: list[PrintedValues], progress: Progress, lines: list[str]
) -> Iterator[Series]:
    """One value for each place in training, from the kind of line that is the run's own report."""
    if progress.has_batches:
        by_shape = [printed for printed in by_shape if not printed.is_per_batch] or by_shape
    sizes = Counter[tuple[str, ...]]()
    for printed in by_shape:
        sizes[printed.line_metrics] += len(printed.rows)
    if not sizes.total():
        return
    usual_first = {line_metrics: rank for rank, (line_metrics, _) in enumerate(sizes.most_common())}
    rows = np.concatenate([printed.rows for printed in by_shape])
    order = rows.argsort(kind="stable")
    rows, values = rows[order], np.concatenate([printed.values for printed in by_shape])[order]
    shapes = np.repeat(range(len(by_shape)), [len(printed.rows) for printed in by_shape])[order]
    ranks = np.array([usual_first[printed.line_metrics] for printed in by_shape])[shapes]
    on_bar = np.array([printed.line.is_progress_bar for printed in by_shape])[shapes]

    place = progress.places(rows)
    # Above the first epoch, only the usual kind of line is a check. Another states a setting.
    kept = progress.has_begun(rows) | (ranks == 0)
    ranks = ranks if on_bar.all() else np.where(on_bar, len(sizes), ranks)
    kept &= ranks == np.minimum.reduceat(ranks, np.flatnonzero(np.diff(place, prepend=-1)))[place]

    series = Series(label, values, progress.positions(rows), rows, form=PRINTED)
    wordings = (
        lines[rows[at]][slice(*by_shape[shapes[at]].wording)] for at in np.flatnonzero(kept)
    )
    together = (place if progress.counters else rows)[kept]
    for name, part in _namesakes(label, together, values[kept], wordings).items():
        index = np.flatnonzero(kept)[part]
        index = index[np.diff(rows[index], prepend=-1) > 0]  # of one line's values, the first
        if progress.counters:  # a bar is redrawn, and a line can be printed twice: the last holds
            is_repeat = on_bar[index[1:]] | (values[index[1:]] == values[index[:-1]])
            index = np.delete(index, np.flatnonzero((np.diff(place[index]) == 0) & is_repeat))
        if len(index):
            yield replace(series.taking(index), label=name)


def _namesakes(
    label: str, places: np.ndarray, values: np.ndarray, wordings: Iterator[str]
) -> dict[str, np.ndarray]:
    """Where one name has several values at each check, the words before it may tell them apart."""
    whole = {label: np.arange(len(places))}
    most = np.bincount(places).max(initial=0)
    if most > _MOST_NAMESAKES or not (values[1:] != values[:-1])[np.diff(places) == 0].any():
        return whole
    parts, known = defaultdict(list), {"info", *names.words(label).split()}
    for at, wording in enumerate(wordings):
        parts[tuple(word for word in names.words(wording).split() if word not in known)].append(at)
        if len(parts) > most:
            return whole
    if not all(np.diff(places[part]).all() for part in parts.values()):
        return whole
    return {" ".join([*words, label]): np.array(part) for words, part in parts.items()}


def _problem(
    checks: Series, by_shape: list[PrintedValues], progress: Progress, trained: np.ndarray
) -> str | None:
    """Values can recur while training stands still, or at only some of its checks."""
    rows, lines = _rows(checks), [printed.line for printed in by_shape]
    if len(rows) < 2 or not names.is_held_out(checks.label):
        return None
    if len(rows) == 2 and not progress.moves:  # before and after training, or two models
        return _TWICE.format(checks.label)
    if not progress.counters:
        are_trials = all(names.is_learning_rate(line.fields[0].label) for line in lines)
        return _TRIALS.format(checks.label) if are_trials else None
    stands_still = np.diff(progress.places(rows)) == 0
    is_untrained = stands_still & (np.diff(trained[rows]) == 0) & (trained[-1] > 0)
    # Keras's finished bar counts batches too, but holds one value an epoch.
    counts_batches = progress.has_batches and all(printed.is_per_batch for printed in by_shape)
    if (counts_batches and stands_still.any()) or is_untrained.mean() > 0.5:
        return _PER_BATCH.format(checks.label)
    if (epochs := progress.counters.get("epoch")) and all(line.says_saved for line in lines):
        gaps = np.diff(epochs.at(np.append(rows, epochs.rows[-1])))
        goes_one_way = len(set(checks.values[1:] < checks.values[:-1])) == 1
        if goes_one_way and gaps.max() > gaps[:-1].min() > 0:
            return _ONLY_BESTS.format(checks.label)
    return None
