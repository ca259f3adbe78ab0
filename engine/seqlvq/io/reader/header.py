"""Finding where a table starts and ends, and whether its first row names the columns."""

import re
from collections import Counter
from collections.abc import Sequence

from .cells import clean
from .names import header_names, key
from .options import ReadOptions, ask, counted
from .sequence_columns import is_categorical
from .source import CELLS, Source
from .table import Table

TITLE_ROWS = 30
Rows = list[Sequence[str]]


def as_table(
    source: Source, format: str, lines: list[int], rows: Rows, options: ReadOptions
) -> Table:
    """Rows of cells as named columns, without titles, comments and repeats of the header."""
    given = _given_names(options)
    start = _first_row(rows, given)
    notes = [f"Skipped {counted(start, 'line')} above the table."] if start else []
    first = [clean(cell) for cell in rows[start]]
    below = rows[start + 1 :: 1 + len(rows) // 1000]
    header = options.header
    if header is None:
        header = _is_header(rows[start], below, given)
        if header is None:
            where = f"{source.name}, line {lines[start]}"
            raise ask(where, "This may be a header or data", "header", [True, False])
        if header and not header_names(first, given):
            notes.append(f"Took line {lines[start]} as the header.")

    body = range(start + header, len(rows))
    kept = [
        row
        for row in body
        if not (header and rows[row] == rows[start])
        and not (len(first) > 1 and len(rows[row]) == 1 and rows[row][0].startswith("#"))
    ]
    if len(kept) < len(body):
        notes.append(f"Skipped {counted(len(body) - len(kept), 'comment or header line')}.")
    lines, rows = [lines[row] for row in kept], [rows[row] for row in kept]
    if not rows:
        raise source.error("There is a header, but no rows below it.")

    width = _width(source, len(first) if header else 0, lines, rows, strict=format != "xlsx")
    source.check_count(width * len(rows), CELLS, "cells")
    names = (first if header else []) + [""] * (width - len(first) * header)
    return Table(source, format, names, lines, rows, notes, header)


def _given_names(options: ReadOptions) -> frozenset[str]:
    columns = [options.sequence, options.label, options.ids]
    if isinstance(options.sequence, list | tuple):
        columns += options.sequence
    names = (key(column) for column in columns if isinstance(column, str))
    return frozenset(name for name in names if name and not name.isdecimal())


def _filled(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _first_row(rows: Rows, given: frozenset[str]) -> int:
    """The number of rows that are a title or comments."""
    head = rows[:TITLE_ROWS]
    names = [header_names(row, given) for row in head]
    filled = list(map(_filled, head))
    for row in range(len(head)):
        # Data may hold a word such as "class" too, so one name counts only below shorter rows.
        if names[row] == max(names) > 0 and (
            filled[row] > max(filled[:row], default=0) or 2 * names[row] > max(filled[row], 2)
        ):
            return row
    usual = Counter(map(_filled, rows[:1000])).most_common(1)[0][0]
    for row, cells in enumerate(head):
        text = next(cell for cell in cells if cell.strip()).strip()
        lone = filled[row] == 1 < usual
        if (text.startswith("#") and filled[row] < max(2, usual)) or (lone and " " in text):
            continue
        # A title looks like a header too, but stands alone or above the real one.
        below = rows[row + 2 : 1000]
        above_header = len(below) >= 10 and _is_header(rows[row + 1], below, given)
        if not (below and (lone or above_header) and _is_header(cells, below, given)):
            return row
    return 0


def _is_header(cells: Sequence[str], below: Rows, given: frozenset[str]) -> bool | None:
    """Whether a row differs from the rows below as names do from values; None if unclear."""
    first = list(map(clean, cells))
    recurring: list[str] = []
    novel: list[str] = []
    foreign, letters = [], 0
    for position, cell in enumerate(first[:200]):
        column = [clean(row[position]) for row in below if position < len(row)]
        values = set(column) - {""}
        if not cell or not values:
            continue
        if is_categorical(column):
            (recurring if cell in values else novel).append(cell)
        if cell not in values and _is_foreign(cell, values):
            foreign.append(cell)
        letters = max(letters, len(set("".join(values))))
    names = header_names(first, given)
    if names > 1 or (names and not recurring) or header_names(novel + foreign, given):
        return True
    if novel and _counts_up(first):  # numbers of positions may be symbols too
        return True if len(novel) > 2 else None
    if len(recurring) > len(novel) or (recurring and not foreign):
        return False
    if foreign or len(novel) > 2:
        return True
    wordy = all(re.search("[a-z]{2}", cell) for cell in first if cell)
    return None if novel and wordy and letters > 12 else False


def _counts_up(cells: list[str]) -> bool:
    numbers = [int(cell) for cell in cells if re.fullmatch("[0-9]{1,9}", cell)]
    return len(numbers) > 2 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))


def _is_foreign(cell: str, values: set[str]) -> bool:
    """Whether a cell is written with other letters than the rest of its column."""
    own, others = set(cell), set("".join(values))
    if not any(map(str.isalpha, own)):
        return False
    if any(map(str.islower, own)) and not any(map(str.islower, others)):
        return True
    if all(any(map(str.isdigit, value)) for value in values):
        return not any(map(str.isdigit, own))
    return len(values) >= 8 * len(own & others) + 8 and 3 * len(own - others) > len(own)


def _width(source: Source, named: int, lines: list[int], rows: Rows, strict: bool) -> int:
    """The number of columns. In text, a row with more cells has an unquoted delimiter in one."""
    widths = Counter(map(len, rows))
    usual, count = widths.most_common(1)[0]
    if not strict or (not named and count < 0.8 * len(rows)):
        return max(named, *widths)
    width = named or usual
    for line, row in zip(lines, rows, strict=True):
        if len(row) > width and _filled(row[width:]):
            raise source.error(
                f"The row has {len(row)} cells, but the table has {counted(width, 'column')}. "
                "Put quotes around a cell that holds the delimiter.",
                line,
            )
    return width
