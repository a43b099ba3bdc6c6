"""The boosting libraries number their sets, and one of them is often the training set."""

import re
from collections import defaultdict

from .. import names
from ..series import Series
from ..shapes import improves_to_the_end, is_fitted_better, never_worsens

_NUMBERED_SET = re.compile(r"(?i)^(?:valid(?:ation)?_\d+|test\d*)(?=$|[-/' ])")


def settle_numbered_sets(run: list[Series], library: str | None) -> list[Series]:
    sets: dict[str, list[Series]] = defaultdict(list)
    for own in run:
        if (found := _NUMBERED_SET.match(own.label)) and own.meaning.role == "validation":
            sets[found[0]].append(own)
    if not sets or any(own.problem for own in run):
        return run
    names_training = library != "CatBoost" and any(own.meaning.role == "training" for own in run)
    fitted = None if names_training else _training_set({name: own[0] for name, own in sets.items()})
    first = next(iter(sets.values()))[0]
    note = None
    if fitted:
        note = (
            f"{fitted} keeps improving beyond the other sets, so it is taken for the training set."
        )
    elif len(sets) == 1 and library == "XGBoost" and never_worsens(first):
        note = "It never gets worse. If this set is the training set, it cannot say when to stop."
    one_is_held_out = len(sets) - bool(fitted) == 1

    def settled(series: Series) -> Series:
        name = next((name for name, own in sets.items() if series in own), None)
        if name is None:
            return series
        metric = names.words(series.label.removeprefix(name))
        if name == fitted:
            return series.meant(role="training", metric=metric)
        own = series.meant(metric=metric) if one_is_held_out else series
        return own.noting(note) if note else own

    return [settled(series) for series in run]


def _training_set(sets: dict[str, Series]) -> str | None:
    """The first set, if it is fitted better than the rest. A later one must stand out by more."""
    for place, (name, series) in enumerate(sets.items()):
        others = [own for own in sets.values() if own is not series]
        is_plausible = place == 0 or not any(map(improves_to_the_end, others))
        if others and is_plausible and all(is_fitted_better(series, other) for other in others):
            return name
    return None
