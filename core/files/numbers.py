"""Which columns are numbers. A number never becomes a category, or another number, in silence."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..errors import InputError

# "nan" is not here: in a log it is a check that diverged, not a check that is absent.
MISSING = ("", "na", "n/a", "#n/a", "<na>", "null", "none", "?", "-", "--", ".", "no log")
_MOST_LEVELS = 20
_CURRENCIES = "$€£¥₹"


def _spelling(thousands: str, point: str) -> str:
    whole = rf"[1-9]\d{{0,2}}(?:[{thousands} '\u00a0\u202f]\d{{3}})+|\d+"
    digits = rf"(?:(?:{whole})(?:[{point}]\d*)?|[{point}]\d+)(?:e[-+]?\d+)?"
    sign, currency = r"[-+\u2212]", f"[{_CURRENCIES}]"
    before = rf"{sign}?(?:{currency}\s?)?|{currency}\s?{sign}"
    return rf"(?:{before})(?:{digits}|nan|inf|infinity)\s?[%{_CURRENCIES}]?"


_WITH_POINT = re.compile(_spelling(",", "."), re.IGNORECASE)
# Dollars and pounds are written with a point, so $1,234 is over a thousand.
_WITH_COMMA = re.compile(r"(?!-?[$£]\s?-?\d+,\d{3}$)" + _spelling(".", ","), re.IGNORECASE)
_EITHER = f"(?:{_WITH_POINT.pattern}|{_WITH_COMMA.pattern})"
_NUMBER = re.compile(_EITHER, re.IGNORECASE)
_DRESSED = re.compile(rf"(?:\(|tensor\()?\s?{_EITHER}(?:\s?[-)]| \w{{1,3}})?", re.I)


@dataclass(frozen=True)
class Numbers:
    values: np.ndarray  # NaN where missing
    present: np.ndarray


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def uses_decimal_comma(cells: Iterable[str]) -> bool | None:
    """Judged by cells that read only one way, as "0,5" does. None if there are none, or both."""
    readings = {(bool(_WITH_POINT.fullmatch(c)), bool(_WITH_COMMA.fullmatch(c))) for c in cells}
    point, comma = (True, False) in readings, (False, True) in readings
    return None if point == comma else comma


def without_missing(cells: pa.Array) -> pa.Array:
    return pc.if_else(pc.is_in(pc.utf8_lower(cells), pa.array(MISSING)), None, cells)


def read_numbers(name: str, cells: pa.Array, table_comma: bool | None) -> Numbers | None:
    """The column as numbers, or None if it is text. One that is mostly numbers is an error."""
    cells = without_missing(cells)
    present = cells.is_valid().to_numpy(zero_copy_only=False)
    plain = cells
    if table_comma:  # here a point would separate thousands, so it must fail the cast
        plain = pc.replace_substring(pc.replace_substring(cells, ".", "_"), ",", ".")
    try:
        plain[:100].cast(pa.float64())  # Arrow is slow to fail on a whole column of text
        return Numbers(plain.cast(pa.float64()).to_numpy(zero_copy_only=False), present)
    except pa.ArrowInvalid:
        pass  # not plain numbers, so look at each distinct spelling

    encoded = cells.dictionary_encode()
    spellings = encoded.dictionary.to_pylist()
    like_numbers = sum(bool(_DRESSED.fullmatch(s)) and s.lower() != "nan" for s in spellings)
    if 2 * like_numbers <= len(spellings) and not all(map(is_number, spellings)):
        return None
    is_repeated = len(spellings) <= min(_MOST_LEVELS, present.sum() / 5)
    if is_repeated and not any(map(is_number, spellings)):  # levels, such as "1. Low" or "2 BHK"
        return None

    def refuse(spelling: str, problem: str) -> InputError:
        row = pc.index(cells, spelling).as_py() + 1
        return InputError(f"Column {name!r} holds numbers, but {spelling!r} in row {row} {problem}")

    all_spellings = "".join(spellings)
    if len(currencies := [symbol for symbol in _CURRENCIES if symbol in all_spellings]) > 1:
        odd = next(spelling for spelling in spellings if currencies[1] in spelling)
        raise refuse(odd, f"is in {currencies[1]} and others are in {currencies[0]}. Convert them.")
    comma = uses_decimal_comma(spellings)
    comma = table_comma if comma is None else comma
    values = []
    for spelling in spellings:
        if comma is None and "," in spelling and is_number(spelling):
            raise refuse(spelling, "could be a decimal or thousands. Write it with a point.")
        if not (_WITH_COMMA if comma else _WITH_POINT).fullmatch(spelling):
            raise refuse(spelling, "is text. Correct it or leave the cell empty.")
        values.append(_parse(spelling, bool(comma)))
    decoded = pa.array(values, pa.float64()).take(encoded.indices)
    return Numbers(decoded.to_numpy(zero_copy_only=False), present)


_PLAIN = {
    comma: str.maketrans(point + "\u2212", ".-", thousands + " '\u00a0\u202f\t%" + _CURRENCIES)
    for comma, point, thousands in [(False, ".", ","), (True, ",", ".")]
}


def _parse(spelling: str, comma: bool) -> float:
    return float(spelling.translate(_PLAIN[comma])) / (100 if spelling.endswith("%") else 1)
