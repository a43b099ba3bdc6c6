"""A log that is still being written can end in the middle of a line."""

import re


def _shape(line: str) -> str:
    return re.sub(r"\d+", "0", line.strip())


def without_cut_line(text: str) -> str:
    """A last line is cut if it has no line end, and is only the start of what earlier lines are.

    >>> without_cut_line("1,0.9,0.8\\n2,0.7,0.6\\n3,0.")
    '1,0.9,0.8\\n2,0.7,0.6\\n'
    """
    *earlier, last = text[-20_000:].split("\n")
    shapes, shape = set(map(_shape, earlier[1:])), _shape(last)
    if not shape or shape in shapes:
        return text
    missing = [whole.removeprefix(shape) for whole in shapes if whole.startswith(shape)]
    # "1" can be a whole value among decimals. "0" is far more likely the start of "0.53".
    is_whole = ".0" in missing and not re.search(r"(?<!\d)0$", last.strip())
    lacks_numbers = any("0" in rest or rest.endswith("}") for rest in missing)
    in_a_value = shape[-1] not in "0" or len(missing) == len(shapes) or ".0" in missing
    is_cut = lacks_numbers and in_a_value and not is_whole and "0" in shape
    return text[: -len(last)] if is_cut else text
