"""What printed text says of each run, above its first check and below its last."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from .. import names
from ..series import PRINTED, Series, by_run
from ..stated import Stated, Task, Unit

_ROOM = 60_000  # letters that are searched on each side of the checks, shared among the runs
_IS = r"""['"]? {0,40}[:=] {0,40}"""
_COUNT = r"(\d{1,3}(?:,\d{3})++|\d{1,9}+)(?:\.0++)?+(?!\.?\d)"
_SO_FAR = r"\d++ ?(?:/|(?:out )?of) ?"  # the "3/" of "3/10"
_SETTING = r"(?<![\w/.])(?<!warmup )(?<!warm-up )(?<!start )(?<!decay )"
_EARLY_STOP = r"early[ _-]?stop(?:ping|ped)?+"


def _pattern(*spellings: str) -> re.Pattern[str]:
    return re.compile("|".join(spellings), re.IGNORECASE | re.MULTILINE)


_PROGRESS = _pattern(r"\bepoch\W{0,8}+(\d{1,9}) *+(?:/|of) *+(\d{1,9})(?!\d* \[\d)")
_PROGRESS_COLUMN = _pattern(r"^ *+(\d{1,6})/(\d{1,6}) ++[\d.]++G ")  # Ultralytics'
_BAR = _pattern(r"%\|[^|\n]*+\| (\d{1,9})/(\d{1,9}) \[")  # Transformers' longest counts its steps
_PLANS: dict[Unit, re.Pattern[str]] = {
    "step": _pattern(rf"{_SETTING}(?:training_steps|max_steps){_IS}{_COUNT}"),
    "epoch": _pattern(
        rf"{_SETTING}(?:(?:num|n|max|total)[_ ])?(?:train_)?epochs{_IS}(\d{{1,9}}(?:\.\d++)?)"
    ),
    "round": _pattern(rf"{_SETTING}(?:num_boost_round|n_estimators|num_iterations){_IS}{_COUNT}"),
}
_PATIENCE = _pattern(
    rf"(?:n't|not) improved? (?:for|in) (?:the last )?{_COUNT} (?:rounds|records)",
    rf"\({_COUNT} iterations wait\)",
    rf"(?:{_EARLY_STOP}|no improvement|patience)(?: counter| for)?:? {_SO_FAR}{_COUNT}",
    rf"{_SETTING}(?<!lr )(?<!scheduler )(?:{_EARLY_STOP}[_ ])?patience{_IS}{_COUNT}(?! ?/)",
    rf"{_EARLY_STOP}_rounds?{_IS}{_COUNT}",
)
_WAITED = _pattern(rf"\b(?:for|in|last) {_COUNT} (?:consecutive )?(?:epochs|evaluations|checks)")
_WATCHED = _pattern(
    r"monitored metric (\S+)",
    r"train until (\S+) hasn't improved",
    r"evaluated only: (\S+)",
    r"stopping since (\S+) has not improved",
)
_BEST_ROUND = _pattern(
    r"best iteration(?: is)?:\s++\[(\d{1,9})\]",
    r"bestIteration = (\d{1,9})",
    r"\bbest: \S++ \((\d{1,9})\)",
)
_BEST_EPOCH = _pattern(
    r"\bbest[ _](?:results observed at |model (?:was |is )?(?:at|from) )?epoch"
    r"(?: was| is)?\W{1,4}(\d{1,9})(?!\.?\d)",
    r"no improvement since epoch (\d{1,9})",
    r"\bbest\b[^\n]{0,40} at epoch (\d{1,9})",
)
_BEST_VALUE = _pattern(r"(\S++)\s++best: (\S++) \(\d++\)")
_RESTORED = _pattern(
    r"restor\w+ (?:the )?(?:best|model weights)|loading (?:the )?best|shrink model",
    r"best iteration is|validation score did not improve",
)
_STOP = _pattern(
    _EARLY_STOP,
    r"(?:stop(?:p(?:ed|ing))?|terminating|halting) (?:the )?(?:training|early|since|by overfit)",
    r"training stopped",
    r"trainer to stop|\bstopping\.|patience (?:exceeded|reached|exhausted)|out of patience|早停",
)
# Lines that speak of stopping, but to count towards it, to set it up, or to say that it never came.
_NO_STOP = _pattern(
    rf"counter(?! reached)|{_EARLY_STOP}(?:\W?(?:patience|rounds?|count))?{_IS}"
    r"(?:true|false|none|no\b(?! improv)|off\b|\d++(?! epochs))",
    rf"(?:did not meet|no|without|not) {_EARLY_STOP}|not triggered|will |max_epochs",
    r"\b(?:disabled|enabled|initiali[sz]ed|using)\b",
    rf"{_EARLY_STOP}(?:callback)?[(.]\w|warning|patience\W{{1,3}}(\d++) ?/ ?(?!\1\b)",
)
_INTERRUPTED = _pattern(r"keyboard ?interrupt|^\^C|\b(?:interrupted|cancell?ed|sigterm|sigint)\b")
_FINISHED = _pattern(
    r"train_runtime|training (?:is )?(?:complete|finished|done)|finished training",
    r"did not meet early stopping|bestIteration =|epochs completed in",
)
_MODEL_CARD = _pattern(r"^ *+[-*] (?:num_epochs|training_steps):")
_SPREAD = _pattern(r"^\[\d++\].*\d ?\+ ?\d")  # a booster's mean over folds, and its deviation
_LEARNING_RATE = _pattern(r"^(?:- learning_rate:|learning rate set to) (\d++\.?\d*+(?:e-\d++)?)$")
_ESTIMATOR = re.compile(r"(?:MLP|CatBoost|LGBM|XGB)(Classifier|Regressor|Ranker)\b")
_TASKS: dict[str, Task] = {
    "Classifier": "classification",
    "Regressor": "regression",
    "Ranker": "ranking",
}


class _Surroundings(NamedTuple):
    above: str  # up to the second check, since LightGBM names its patience after the first
    last_check: str  # from the check before it; empty for a table
    below: str


def with_statements(found: list[Series], text: str) -> list[Series]:
    runs = by_run(found)
    told: dict[Series, Series] = {}
    for run, around in _surroundings(runs, text):
        told |= dict(zip(runs[run], _told(runs[run], around, len(runs)), strict=True))
    return [told.get(series, series) for series in found]


def _surroundings(runs: dict[str, list[Series]], text: str) -> Iterator[tuple[str, _Surroundings]]:
    rows = {name: at for name, run in runs.items() if len(at := _rows_of_checks(run))}
    if not rows:
        if len(runs) == 1:
            yield next(iter(runs)), _around_a_table(text)
        return
    lines, order = text.split("\n"), sorted(rows, key=lambda name: rows[name][0])

    half = max(_ROOM // len(order), 1000) // 2

    def between(start: int, end: int) -> str:
        """The middle of a long stretch is the progress of batches."""
        stretch = "\n".join(lines[start:end])
        return stretch if len(stretch) <= 2 * half else f"{stretch[:half]}\n{stretch[-half:]}"

    for place, name in enumerate(order):
        second, (before_last, last) = rows[name][1], rows[name][-2:]
        start = rows[order[place - 1]][-1] + 1 if place else 0
        end = rows[order[place + 1]][0] if place + 1 < len(order) else len(lines)
        above, below = between(start, second), between(last + 1, end)
        yield name, _Surroundings(above, between(before_last + 1, last + 1), below)


def _rows_of_checks(run: list[Series]) -> np.ndarray:
    """The lines of its longest curve; a held-out one if there is any."""
    printed = [series for series in run if series.form == PRINTED and series.rows is not None]
    curves = [series for series in printed if len(series.values) > 1]
    held_out = [series for series in curves if names.is_held_out(series.label)]
    longest = max(held_out or curves, key=lambda series: len(series.values), default=None)
    return np.zeros(0, int) if longest is None else np.sort(np.asarray(longest.rows, int))


def _around_a_table(text: str) -> _Surroundings:
    end = text[-_ROOM:]
    rows = re.finditer(r"^(?:[ |\t]*+(?:[-\d.:e]++|No log)){3,}+.*$", end, re.MULTILINE)
    return _Surroundings(text[:_ROOM], "", end[max((row.end() for row in rows), default=0) :])


def _told(run: list[Series], around: _Surroundings, runs: int) -> list[Series]:
    stated = _stated(around, runs)
    direction = _direction(around.last_check)
    return [
        replace(
            series, stated=stated, maximize=direction if names.is_held_out(series.label) else None
        )
        for series in run
    ]


def _stated(around: _Surroundings, runs: int) -> Stated:
    above, last_check, below = around
    end, everywhere = f"{last_check}\n{below}", "\n".join(around)
    stop = _stop_message(around)
    patience = _last(_WAITED, stop) or _last(_PATIENCE, above) or _last(_PATIENCE, end)
    best_round, best_epoch = _last(_BEST_ROUND, end), _last(_BEST_EPOCH, end)
    facts: dict[str, Any] = {
        "patience": _whole(patience) or None,
        "watched": _last(_WATCHED, below) or _last(_WATCHED, above),
        "best": _whole(best_round or best_epoch),
        "best_unit": "round" if best_round else "epoch",
        "restored": bool(_RESTORED.search(below)),
        "learning_rate": float(_last(_LEARNING_RATE, above) or 0) or None,
        "task": _TASKS.get(_last(_ESTIMATOR, everywhere) or ""),
    }
    if stop:
        facts["ending"] = "stop message"
    elif _INTERRUPTED.search(below):
        facts["ending"] = "interrupted"
    elif _FINISHED.search(end) or (not last_check and _MODEL_CARD.search(above)):
        facts["ending"] = "finished"
    if _SPREAD.search(last_check):
        facts["folds"] = "their mean"
    elif runs > 1 and _is_a_fold(everywhere, bool(best_round), runs):
        facts["folds"] = "one of several"
    return Stated(**facts, **_plan(around))


def _is_a_fold(text: str, is_boosted: bool, runs: int) -> bool:
    """A few fits of a booster in a row are seldom anything else, unless they are a search's."""
    is_a_search = re.search(r"(?i)\btrial\b", text)
    return (
        bool(re.search(r"(?i)(?<![a-z])k?folds?(?![a-z])", text) or (is_boosted and runs <= 10))
        and not is_a_search
    )


def _stop_message(around: _Surroundings) -> str:
    """A line that came after earlier checks too did not end the training."""
    *before, last_check = around.last_check.split("\n")
    earlier = {_shape(line) for line in before}
    for line in [last_check, *around.below.split("\n")]:
        is_denied = _NO_STOP.search(line) or _INTERRUPTED.search(line)
        if _STOP.search(line) and not is_denied and _shape(line) not in earlier:
            return line
    return ""


def _shape(line: str) -> str:
    return re.sub(r"\d+", "0", line)


def _plan(around: _Surroundings) -> dict[str, Any]:
    """The "100" of "Epoch 12/100", the end of a progress bar, or else a setting."""
    for progress in _PROGRESS, _PROGRESS_COLUMN:
        if found := progress.findall(around.last_check or around.above):
            total = found[-1][1]
            later = [epoch for epoch, of in progress.findall(around.below) if of == total]
            reached = max(map(int, [found[-1][0], *later]))
            return {"planned": int(total), "reached": reached} if reached <= int(total) else {}
    end = f"{around.last_check}\n{around.below}"
    if "train_runtime" in end and (bars := _BAR.findall(end)):
        reached, planned = max((tuple(map(int, bar)) for bar in bars), key=lambda bar: bar[::-1])
        if 0 < reached <= planned:
            return {"planned": planned, "planned_unit": "step", "reached": reached}
    for unit, setting in _PLANS.items():
        if amount := float((_last(setting, around.above) or "0").replace(",", "")):
            return {"planned": amount if amount % 1 else int(amount), "planned_unit": unit}
    return {}


def _direction(last_check: str) -> bool | None:
    """A best so far that lies above the latest value shows that higher is better."""
    try:
        latest, best = map(float, _BEST_VALUE.findall(last_check)[-1])
    except IndexError, ValueError:
        return None
    return None if best == latest else best > latest


def _last(pattern: re.Pattern[str], text: str) -> str | None:
    found = [match[match.lastindex or 0] for match in pattern.finditer(text)]
    return found[-1] if found else None


def _whole(count: str | None) -> int | None:
    return None if count is None else int(count.replace(",", ""))
