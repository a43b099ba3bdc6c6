"""Quotation marks that would swallow rows. DuckDB reads past them without a word."""

import re

from ..errors import InputError


def refuse_unclosed_quotes(text: str, separator: str) -> None:
    """A quoted cell may hold line breaks, if it is closed and what it holds are not whole rows."""
    ends = re.escape(separator) + r"\n"
    opening = rf'(?:(?<![^{ends}])|(?<=[{ends}] ))"'  # elsewhere a mark is text, as in 5" disk
    harmless = re.compile(rf'(?:[^"]++|{opening}(?:[^"\n]++|"")*+"|(?!{opening})")*+')
    closed = re.compile(rf'"(?:[^"]++|"")*+" *(?![^{ends}])')

    place = 0
    while (run := harmless.match(text, place)) and (place := run.end()) < len(text):
        cell = closed.match(text, place)
        if cell is None or _holds_rows(text, cell, separator):
            line = text.count("\n", 0, place) + 1
            raise InputError(
                f"A quotation mark in line {line:,} is not closed. Close or remove it."
            )
        place = cell.end()


def _holds_rows(text: str, cell: re.Match[str], separator: str) -> bool:
    """The cell spans a whole line, and each of its lines has the separators of the row above."""
    first = text.rfind("\n", 0, cell.start()) + 1
    above = text.rfind("\n", 0, max(first - 1, 0)) + 1
    last = text.find("\n", cell.end())
    lines = text[above : len(text) if last < 0 else last].split("\n")
    counts = {re.sub(r'"[^"]*"', "", line).count(separator) for line in lines if line}
    return cell[0].count("\n") > 1 and len(counts) == 1 and counts != {0}
