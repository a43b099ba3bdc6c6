"""A log that is still being written can end in the middle of a line."""

import codecs
import re

# A number alone, or a row whose last number is short enough to have been typed.
_TYPED = re.compile(r"-?\d++[.,]\d++,?|[-\d.,;\s]*[.,]\d\d?")


def _shape(line: str) -> str:
    return re.sub(r"\d+", "0", line.strip())


def without_cut_character(content: bytes) -> bytes:
    """Without the first bytes of a character whose last ones were never written.

    >>> without_cut_character("0.5 ━".encode()[:-1])
    b'0.5 '
    """
    _, whole = codecs.utf_8_decode(content[-3:], "ignore")
    return content[: max(len(content) - 3, 0) + whole]


def without_cut_line(text: str) -> str:
    """A last line is cut if it has no line end, and is only the start of what earlier lines are.

    >>> without_cut_line("1,0.9,0.8\\n2,0.7,0.6\\n3,0.")
    '1,0.9,0.8\\n2,0.7,0.6\\n'
    """
    # A paste may add a line end, but no program ends a number at its point.
    ends_at_a_point = re.search(r"\d\.\s*+$", text[-100:])
    open_text = text.rstrip() if ends_at_a_point else text
    *earlier, last = open_text[-20_000:].split("\n")
    shapes, shape = set(map(_shape, earlier[1:])), _shape(last)
    if not shape or shape in shapes:
        return text
    missing = [whole.removeprefix(shape) for whole in shapes if whole.startswith(shape)]
    # "1" can be a whole value among decimals. In what a program writes, "0" starts "0.5312".
    is_typed = bool(missing) and _TYPED.fullmatch(earlier[-1].strip())
    lacks_decimals = ".0" in missing or (shape == "0" and {",0", ".0,"} & set(missing))
    is_whole = lacks_decimals and (is_typed or not re.search(r"(?<!\d)0$", last.strip()))
    lacks_numbers = any("0" in rest or rest.endswith("}") for rest in missing)
    in_a_value = shape[-1] not in "0" or len(missing) == len(shapes) or ".0" in missing
    is_cut = lacks_numbers and in_a_value and not is_whole and "0" in shape
    return open_text[: -len(last)] if is_cut else text
