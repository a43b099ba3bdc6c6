"""Dates as people write them. One that reads two ways is never guessed."""

import re

import numpy as np
import pandas as pd

from ..errors import InputError

_DATE = re.compile(
    r"(\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[-/]\d\d?[-/](\d\d){1,2}|\d\d?\.\d\d?\.\d{4}"
    r"|\d\d?[ -][a-z]{3,9}[ -]\d{4}|[a-z]{3,9} \d\d?,? \d{4})([ t]\d\d?:.*)?",
    re.IGNORECASE,
)
_LEADING_NUMBER = r"^(\d\d?)[-/.]\d\d?[-/.]"


def look_like_dates(spellings: list[str]) -> bool:
    return bool(spellings) and all(map(_DATE.fullmatch, spellings))


def date_readings(spellings: list[str]) -> dict[bool | None, np.ndarray]:
    """Days since 1970, for each way that all the spellings can be read: day first (True), month
    first (False), or None if no spelling raises that question.

    >>> date_readings(["02/01/1970"]), date_readings(["1970-01-02 12:00"])
    ({False: array([31.]), True: array([1.])}, {None: array([1.5])})
    """
    cells = pd.Series(spellings, dtype="string").str.upper()
    leading = cells.str.extract(_LEADING_NUMBER)[0].astype(float)
    readings: dict[bool | None, np.ndarray] = {}
    for day_first in (False, True) if leading.notna().any() else (None,):
        dates = pd.to_datetime(
            cells, format="mixed", dayfirst=bool(day_first), errors="coerce", utc=True
        )
        # pandas swaps day and month where only that makes a date, which rules this reading out.
        swapped = leading.notna() & (leading != (dates.dt.day if day_first else dates.dt.month))
        if dates.notna().all() and not swapped.any() and (dates.dt.year > 1000).all():
            naive = dates.dt.tz_localize(None).to_numpy("datetime64[us]")
            readings[day_first] = (naive - np.datetime64("1970")) / np.timedelta64(1, "D")
    return readings


def ambiguous_dates(name: str, example: str) -> InputError:
    return InputError(
        f"The dates in {name!r}, such as {example!r}, could be day first or month first. "
        "Write them as YYYY-MM-DD."
    )
