"""Tables among other text: with pipes, as in Markdown, or lined up with spaces."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError
from ...files.numbers import is_number
from ...files.tables import Table, column_names, trimmed
from ..names import is_position
from ..series import MOST_LINES, Series, check_counts, check_width
from .table_series import series_of

_CELL = r"(?:[-+]?+[\d.][\d.:eE+%-]*+s?+|[Nn]a[Nn]|inf|None|No log|-|\+)"
_SPACED = re.compile(rf"(?:^ *+{_CELL}(?: ++{_CELL})++ *+\n\n*+){{2,}}+", re.MULTILINE)
_PIPED = re.compile(r"(?:^(?:[^\n|]*+\|[^\n]*+|[-+=:─-╿ ]{3,}+)\n){3,}+", re.MULTILINE)
_RULE = re.compile(r"[-+=:|─-╿ ]*+")
_MOST_TABLES, _MOST_PIPED_ROWS = 500, 300_000


def read_printed_tables(text: str) -> list[Series] | None:
    text = re.sub("[│┃║]", "|", text) + "\n"
    blocks = (_piped(text) if "|" in text else []) or _spaced(text)
    tables: dict[tuple[str, ...], list[pa.Array]] = {}
    for header, rows in blocks:  # a header that comes again heads more of the same table
        tables.setdefault(header, []).append(rows)
    found: list[Series] = []
    for number, (header, parts) in enumerate(tables.items(), start=1):
        rows = pa.concat_arrays(parts)
        check_width(len(header), len(rows))
        cells = [
            trimmed(pa.chunked_array([pc.list_element(rows, at)])) for at in range(len(header))
        ]
        columns = zip(column_names(header), cells, strict=True)
        filled = {name: column for name, column in columns if column.null_count < len(column)}
        try:
            log = list(series_of(Table(filled)))
        except InputError:
            if len(tables) == 1:
                raise
            continue
        known = {series.label for series in found}
        repeats_a_name = any(series.label in known for series in log)
        found += [series.within(f"table {number}") if repeats_a_name else series for series in log]
        check_width(len(found))
    return found


type Block = tuple[tuple[str, ...], pa.Array]  # the header, and a list of cells for each row


def _piped(text: str) -> list[Block]:
    blocks = []
    for table in _PIPED.findall(text)[:_MOST_TABLES]:
        check_counts(table, {"|": MOST_LINES, "\n": _MOST_PIPED_ROWS})
        lines = [line.strip() for line in table.splitlines() if not _RULE.fullmatch(line)]
        rows = pc.split_pattern(
            pa.array([line.replace("**", "") for line in lines], pa.string()), "|"
        )
        if len(rows) < 3 or any(
            map(is_number, header := [cell.strip() for cell in rows[0].as_py()])
        ):
            continue
        body = rows[1:]
        body = body.filter(pc.equal(pc.list_value_length(body), len(header)))
        if len(body) and any(is_number(cell.strip()) for cell in body[-1].as_py()):
            blocks.append((tuple(header), body))
    return blocks


def _spaced(text: str) -> list[Block]:
    blocks = []
    for table in _SPACED.finditer(text):
        check_width(len(table[0][:100_000].partition("\n")[0].split()), table[0].count("\n"))
        lines = table[0].replace("No log", "-").split("\n")
        rows = pc.utf8_split_whitespace(pa.array([row for line in lines if (row := line.strip())]))
        width = len(rows[0])
        if pc.unique(pc.list_value_length(rows)).to_pylist() != [width]:
            continue
        if re.search(r"^ *+\.\.", table[0], re.MULTILINE):
            raise InputError(
                "The table is abbreviated with '...'. Print it all, with .to_string()."
            )
        above = text[max(0, table.start() - 5000) : table.start()].split("\n")[-4:]
        header = _header([line for line in above if not _RULE.fullmatch(line)], width)
        # Without a header, numbers are a table only if they are all that the text holds.
        if header or len(table[0]) > 0.9 * len(text.strip()):
            blocks.append((header or ("",) * width, rows))
        if len(blocks) == _MOST_TABLES:
            break
    return blocks


def _header(lines: list[str], width: int) -> tuple[str, ...] | None:
    """pandas leaves its index without a name, or puts that on a line of its own."""
    index = lines.pop().strip() if len(lines) > 1 and len(lines[-1].split()) == 1 else ""
    line = lines[-1].strip("#\\ ") if lines else ""
    readings = [re.split(r" {2,}", line), line.split(), re.split(r", *", line)]
    readings = [cells for cells in readings if line and not any(map(is_number, cells))]
    whole = [tuple(cells) for cells in readings if len(cells) == width]
    beside_index = [(index, *cells) for cells in readings if len(cells) == width - 1]
    has_index = bool(readings) and lines[-1].startswith("  ") and not is_position(line.split()[0])
    return next(iter(beside_index + whole if has_index else whole + beside_index), None)
