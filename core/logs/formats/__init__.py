"""Bytes to series. Each reader returns None for what is not its format; the first to answer wins.

Readers know shapes, not meanings: which series is the validation curve is decided afterwards.
Nothing is ever unpickled or evaluated.
"""

from collections.abc import Callable

from ...errors import InputError
from ...files.foreign import refuse_foreign
from ...files.text import ENCODINGS, decode
from ..series import MOST_CELLS, MOST_LINES, Series, check_counts, check_width
from .cut_line import without_cut_character
from .json_log import read_json
from .optuna_study import read_optuna_study
from .plain_text import read_plain_text
from .tensorboard import read_tensorboard

# A character can be cut in mid-log too, where a run was resumed. Any byte is valid Latin-1.
_ENCODINGS = (*ENCODINGS, "latin_1")
_BINARY: list[Callable[[bytes], list[Series] | None]] = [read_tensorboard, read_optuna_study]


def read_series(content: bytes, path: str) -> list[Series]:
    found = _first_reading(content, path)
    if not found:
        raise InputError("The log holds no series of numbers, such as a loss for each epoch.")
    check_width(len(found))
    return found


def _first_reading(content: bytes, path: str) -> list[Series]:
    for reader in _BINARY:
        if (found := reader(content)) is not None:
            return found
    refuse_foreign(content)
    text = decode(without_cut_character(content), _ENCODINGS)
    check_counts(
        text,
        {"\n": MOST_LINES, ",": MOST_CELLS, ";": MOST_CELLS, "\t": MOST_CELLS, "|": MOST_CELLS},
    )
    found = read_json(text)
    return read_plain_text(text, path) if found is None else found
