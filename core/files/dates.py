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
_YEAR_LAST = r"^(\d\d?)[-/.](\d\d?)[-/.]"


def look_like_dates(spellings: list[str]) -> bool:
    return bool(spellings) and all(map(_DATE.fullmatch, spellings))


def date_readings(spellings: list[str]) -> dict[bool | None, np.ndarray]:
    """Days since 1970, for each way that all the spellings can be read: day first (True), month
    first (False), or None if no spelling raises that question.

    >>> date_readings(["02/01/1970"]), date_readings(["1970-01-02 12:00"])
    ({False: array([31.]), True: array([1.])}, {None: array([1.5])})
    """
    cells = pd.Series(spellings, dtype="string").str.upper()
    first, second = cells.str.extract(_YEAR_LAST).astype(float).to_numpy().T
    months: dict[bool | None, np.ndarray]
    months = {False: first, True: second} if (first >= 0).any() else {None: first}
    readings: dict[bool | None, np.ndarray] = {}
    for day_first, month in months.items():
        if (month > 12).any():  # pandas would swap day and month in just those dates
            continue
        # With the year first, pandas reads them ten times as fast.
        year_first = r"\3-\2-\1" if day_first else r"\3-\1-\2"
        reordered = cells.str.replace(_YEAR_LAST + r"(\d{4})", year_first, regex=True)
        is_reordered = reordered.str.match(r"\d{4}").all()
        dates = pd.to_datetime(
            reordered if is_reordered else cells,
            format="mixed",
            dayfirst=bool(day_first) and not is_reordered,
            errors="coerce",
            utc=True,
        )
        if dates.notna().all() and (dates.dt.year > 1000).all():
            naive = dates.dt.tz_localize(None).to_numpy("datetime64[us]")
            readings[day_first] = (naive - np.datetime64("1970")) / np.timedelta64(1, "D")
    return readings


def ambiguous_dates(name: str, example: str) -> InputError:
    return InputError(
        f"The dates in {name!r}, such as {example!r}, could be day first or month first. "
        "Write them as YYYY-MM-DD."
    )
