"""What a training run printed: lines of names and numbers, to series.

A long log has few shapes of line. Each shape is read once, and its numbers are then cut out of all
its lines at the same places.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...errors import InputError
from .. import names
from ..series import Series, check_width
from .line_fields import Line, PrintedValues, Span, read_line
from .printed_checks import series_of_printed_values
from .progress import PrintedCounter

_AS_ZERO = bytes.maketrans(b"123456789", b"0" * 9)
_MAY_MATTER = re.compile(
    r"loss|acc|val|test|train|epoch|step|iter|fold|trial|seed|best|dev|auc|err|mse|mae|f0|iou|dice"
    r"|ppl|psnr|bleu|map|lr|learn|cost|损失|准确"
)
_MOST_SHAPES = 50_000


@dataclass(frozen=True)
class _Shape:
    line: Line
    rows: np.ndarray  # the numbers of its lines in the text
    texts: list[str]

    def numbers(self, span: Span, grouped: bool = False) -> np.ndarray:
        """A comma groups the digits of a count, and is the decimal point of anything else."""
        start, end = span
        cut = [text[start:end] for text in self.texts]
        if "," in cut[0]:
            is_thousands = grouped and len(cut[0].partition(",")[2]) == 3
            cut = [number.replace(",", "" if is_thousands else ".") for number in cut]
        return np.fromiter(map(float, cut), float, len(cut))


def read_printed_lines(text: str) -> list[Series] | None:
    if not re.search(r"[^\W\d][\w'\"\])]{0,3}+[:=： ][ \t:=\[('\"]{0,20}+[-\d.nt]", text):
        return None
    lines = text.split("\n")
    shapes = list(_shapes(text, lines))
    repeats = [shape.rows + 1 for shape in shapes if shape.line.announces_a_repeat]
    skipped = np.concatenate([[], *repeats])
    counters: list[PrintedCounter] = []
    printed_values: dict[str, list[PrintedValues]] = defaultdict(list)
    spellings: dict[str, str] = {}  # "Val Loss" and "val_loss" are one series
    for shape in shapes:
        line, kept = shape.line, ~np.isin(shape.rows, skipped) if repeats else slice(None)
        for unit, span in line.counters.items():
            counts = shape.numbers(span, grouped=True)[kept]
            counters.append(PrintedCounter(unit, line.counter_names, shape.rows[kept], counts))
        line_metrics = tuple(
            field.label for field in line.fields if names.is_metric_label(field.label)
        )
        for field in line.fields if line_metrics or line.counters else []:
            divisor = (
                field.divisor if isinstance(field.divisor, int) else shape.numbers(field.divisor)
            )
            with np.errstate(all="ignore"):
                values = shape.numbers(field.value) / divisor
            label = spellings.setdefault(names.words(field.label), field.label)
            printed_values[label].append(
                PrintedValues(line, line_metrics, field.wording, shape.rows[kept], values[kept])
            )
        if len(printed_values) > 1000:
            printed_values = defaultdict(
                list,
                {
                    label: values
                    for label, values in printed_values.items()
                    if names.is_metric_label(label)
                },
            )
            check_width(5 * len(printed_values))
    if not any(map(names.is_metric_label, printed_values)):
        return None
    headings = [(shape.line.heads, shape.rows) for shape in shapes if shape.line.heads]
    return series_of_printed_values(printed_values, counters, headings, lines)


def _shapes(text: str, lines: list[str]) -> Iterator[_Shape]:
    alike = defaultdict[bytes, list[int]](list)
    for row, shape in enumerate(text.encode().translate(_AS_ZERO).split(b"\n")):
        alike[shape].append(row)
    wanted = [
        rows
        for shape, rows in alike.items()
        if _MAY_MATTER.search(shape[:2000].decode(errors="ignore").lower())
    ]
    if len(wanted) > _MOST_SHAPES:
        raise InputError(
            f"The log has more than {_MOST_SHAPES:,} kinds of line, which is the limit. "
            "Keep only the lines with validation results."
        )
    for rows in wanted:
        first = read_line(lines[rows[0]])
        # Digits in a name, as in valid_0 and valid_1, make lines of one shape differ.
        by_names: dict[object, list[int]] = {None: rows}
        if first.name_spans:
            by_names = defaultdict(list)
            for row in rows:
                by_names[tuple([lines[row][start:end] for start, end in first.name_spans])].append(
                    row
                )
            check_width(len(by_names))
        for named_alike in by_names.values():
            line = first if named_alike[0] == rows[0] else read_line(lines[named_alike[0]])
            if line.fields or line.counters or line.heads or line.announces_a_repeat:
                yield _Shape(line, np.array(named_alike), [lines[row] for row in named_alike])
