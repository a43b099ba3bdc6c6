"""Lists, arrays and dictionaries of them as Python prints them. They are scanned, never run."""

import re
from collections import Counter

import numpy as np

from ...errors import InputError
from .. import names
from ..series import MOST_LINES, Series, check_counts, check_width

_NUMBER = r"[-+]?+(?:(?:\d++\.?+\d*+|\.\d++)(?:[eE][-+]?+\d++)?+|nan|NaN|inf)"
_WRAPPED = re.compile(rf"(?:np\.float\d\d|tensor)\(({_NUMBER})(?:,[^()]{{0,80}}+)?\)")
_PART = re.compile(
    rf"[\[(]\s*+(?P<numbers>{_NUMBER}(?:[,\s]++(?:{_NUMBER}|\.\.\.))++)[,\s]*+[\])]"
    r"""|(?P<quote>['"])(?P<key>[^'"\n]{1,100}+)(?P=quote)[:,] ?+"""
    r"(?P<opens>(?=\{|OrderedDict|defaultdict))?"
    r"""|(?<![\w'"])(?P<name>[A-Za-z][\w .'\[\]-]{0,60}+)[:=]"""
    r"|(?P<closes>\}|\]\))"
)
_ONE_LINE = re.compile(rf"\s*+{_NUMBER}(?:[,; \t]++{_NUMBER}){{2,}}+[,;\s]*+")
_ABBREVIATED = "The printed values are abbreviated with '...'. Print them all, as with .tolist()."


def read_printed_lists(text: str) -> list[Series] | None:
    text = _WRAPPED.sub(r"\1", text)
    if not re.search(rf"\[\s*+{_NUMBER}[,\s]++{_NUMBER}", text):
        return None
    lists: list[tuple[str, str]] = []
    name, named_at, parent = "", 0, ""
    for part in _PART.finditer(text):
        if part["numbers"]:
            is_named = name and part.start() - named_at < 12  # room for "array("
            lists.append((parent + name if is_named else "value", part["numbers"]))
            check_width(len(lists))
        elif part["opens"] is not None:
            parent = f"{part['key']}/"
        elif part["closes"] == "}":
            parent = ""
        elif not part["closes"]:
            name, named_at = (part["key"] or part["name"]).strip(), part.end()
    if 2 * sum(len(numbers) for _, numbers in lists) < len(text.strip()) - 100:
        lists = [(name, numbers) for name, numbers in lists if _is_curve(name, numbers)]
    counts, seen = Counter(name for name, _ in lists), Counter[str]()
    if max(counts.values(), default=0) > 20:
        return None  # a list on every line is some detail of a check, not a curve
    found = []
    for name, numbers in lists:
        seen[name] += 1
        run = f"run {seen[name]}" if counts[name] > 1 and name != "value" else ""
        label = f"column {seen[name]}" if counts[name] > 1 and name == "value" else name
        problem = _ABBREVIATED if "..." in numbers else None
        values = _values(numbers.replace("...", ""))
        found.append(Series(label, values, run=run, problem=problem, form="a printed list"))
    return found


def _is_curve(name: str, numbers: str) -> bool:
    """Among much other text, a list is a setting unless it holds fractions of a metric or a set."""
    meaning = names.meaning_of(name)
    is_a_set = meaning.role in names.ROLES.values() and not meaning.metric
    return "." in numbers and (meaning.maximize is not None or is_a_set)


def read_numbers_on_a_line(text: str) -> list[Series] | None:
    if not _ONE_LINE.fullmatch(text):
        return None
    if re.search(r"\d,\d", text) and "." not in text:
        if not re.search(r"\d[; \t]", text.strip()):
            raise InputError(
                "The commas could be separators or decimals. Write numbers with a point."
            )
        text = re.sub(r"(?<=\d),(?=\d)", ".", text)
    return [Series("value", _values(text), form="a line of numbers")]


def _values(numbers: str) -> np.ndarray:
    check_counts(numbers, {",": MOST_LINES, ";": MOST_LINES, " ": 2 * MOST_LINES})
    return np.fromstring(numbers.replace(",", " ").replace(";", " "), sep=" ")
