"""Values that name no set, below a line that does."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

import numpy as np

from .. import names
from .line_fields import PrintedValues
from .progress import Count

_HEADING_REACH = 8  # lines


def under_headings(
    printed_values: dict[str, list[PrintedValues]],
    headings: list[tuple[str, np.ndarray]],
    epochs: Count | None,
) -> dict[str, list[PrintedValues]]:
    """The first value of each name below a line such as "Validation:" belongs to that set.

    So does a bare line of values right below that set's batches.
    """
    batches = [
        (names.role_of(label), printed.rows)
        for label in filter(names.is_held_out, printed_values)
        for printed in printed_values[label]
        if printed.is_per_batch
    ]
    if not (above := headings or batches):
        return {}

    def is_whole(printed: PrintedValues) -> bool:
        return not (printed.is_per_batch if headings else printed.line.counters)

    role = above[0][0]
    heads = np.sort(np.concatenate([rows for heading, rows in above if heading == role]))

    def first_below(by_shape: Iterable[PrintedValues]) -> np.ndarray:
        whole = [printed.rows for printed in by_shape if is_whole(printed)]
        rows = np.sort(np.concatenate([[np.inf], *whole]))
        return np.asarray(rows[rows.searchsorted(heads)])

    ends = heads + (_HEADING_REACH if headings else 1)
    if epochs:  # a heading holds within its epoch, up to the next line that names one
        opening = first_below(chain.from_iterable(printed_values.values()))
        next_named = np.append(epochs.rows, np.inf)[epochs.rows.searchsorted(opening, "right")]
        ends = np.where(
            epochs.at(opening) == epochs.at(heads), np.minimum(ends, next_named - 1), -1
        )
    found: dict[str, list[PrintedValues]] = defaultdict(list)
    for label, by_shape in printed_values.items():
        firsts = first_below(by_shape)
        firsts = firsts[(firsts <= ends) & (names.meaning_of(label).role == "unlabelled")]
        for printed in by_shape:
            headed = np.isin(printed.rows, firsts)
            for name, part in (f"{role} {label}", headed), (label, ~headed):
                if part.any():
                    found[name].append(
                        replace(printed, rows=printed.rows[part], values=printed.values[part])
                    )
    return found
