"""Finding where a table starts and ends, and whether its first row names the columns."""

import re
from collections import Counter
from collections.abc import Sequence

from ... import limits
from ...errors import counted
from ..spreadsheet import clean
from .clues import header_names, is_categorical, key
from .options import ReadOptions
from .source import Records, Source
from .table import Lines, Rows

TITLE_ROWS = 30
COLUMNS = limits.LENGTH + 1_000  # one for each position, and some others
Row = Sequence[str]


def as_rows(source: Source, format: str, records: Records, given: ReadOptions) -> Rows:
    """The rows of data, without titles, comments and repeats of the header."""
    # Tuples, since unlike lists they are not visited by garbage collection.
    lines: Lines = {line: tuple(cells) for line, cells in records if "".join(cells).strip()}
    if not (rows := list(lines.values())):
        raise source.error("The file is empty.")
    source.check_count(max(map(len, rows)), COLUMNS, "columns")
    named = given.sequence if isinstance(given.sequence, list | tuple) else [given.sequence]
    named = [*named, given.label, given.ids, given.group, given.order]
    known = frozenset(key(n) for n in named if isinstance(n, str) and re.search(r"[^\W\d]", n))

    if start := _first_row(rows, known):
        source.note(f"Skipped {counted(start, 'line')} above the table.")
    first, header = rows[start], given.header
    if header is None:
        header = _is_header(first, rows[start + 1 :: 1 + len(rows) // 1000], known)
        if header is None:
            raise source.ask("The first row may be a header or data", "header", [True, False])
        if not (header and header_names(first, known)):
            source.guess("header", header)
    source.settled["header"] = header

    below = list(lines.items())[start + 1 if header else start :]
    data: Lines = {}
    for line, row in below:
        comment = len(row) == 1 < len(first) and row[0].startswith("#")
        if not comment and not (header and row == first):
            data[line] = row
    if skipped := len(below) - len(data):
        source.note(f"Skipped {counted(skipped, 'comment or header line')}.")
    if not data:
        raise source.error("There is a header, but no rows below it.")
    names = list(map(clean, first)) if header else []
    width = _width(source, len(names), data, strict=format != "xlsx")
    return Rows(source, format, names + [""] * (width - len(names)), data)


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _first_row(rows: list[Row], known: frozenset[str]) -> int:
    """The number of rows that are a title or comments."""
    head = rows[:TITLE_ROWS]
    names, filled = [header_names(row, known) for row in head], list(map(_filled, head))
    for row in range(len(head)):
        # Data may hold a word such as "class" too, so one name counts only below shorter rows.
        longest = filled[row] > max(filled[:row], default=0)
        if names[row] == max(names) > 0 and (longest or 2 * names[row] > max(filled[row], 2)):
            return row
    usual = Counter(map(_filled, rows[:1000])).most_common(1)[0][0]
    for row, cells in enumerate(head):
        comment = cells[0].startswith("#") and filled[row] < max(2, usual)
        title = 2 * filled[row] <= usual and _is_header(cells, rows[row + 1 : 1000], known)
        if not (comment or title):
            return row
    return 0


def _is_header(row: Row, below: list[Row], known: frozenset[str]) -> bool | None:
    """Whether a row differs from the rows below as names do from values; None if unclear."""
    recurring, novel, foreign = [], [], []
    for position, cell in enumerate(map(clean, row[:200])):
        column = [clean(other[position]) for other in below if position < len(other)]
        if cell and (values := set(column) - {""}):
            if is_categorical(column):
                if cell in values:
                    recurring.append(cell)
                else:
                    novel.append(cell)
            if re.search(r"[^\W\d]", cell) and _is_foreign(cell, values):
                foreign.append(cell)
    names = header_names(row, known)
    if names > 1 or (names and not recurring) or header_names(novel + foreign, known):
        return True
    if not recurring and (foreign or len(novel) > 2):
        return True
    return None if any(re.search("[a-z]{2}", cell) for cell in novel + foreign) else False


def _is_foreign(cell: str, values: set[str]) -> bool:
    """Whether a cell is written with other characters than the rest of its column."""
    own, others = set(cell), set("".join(values))
    if any(map(str.islower, own)) and not any(map(str.islower, others)):
        return True
    if all(any(map(str.isdigit, value)) for value in values):
        return not any(map(str.isdigit, own))
    return len(values) >= 8 * len(own & others) + 8 and 3 * len(own - others) > len(own)


def _width(source: Source, named: int, lines: Lines, strict: bool) -> int:
    """The number of columns. In text, a row with more cells has an unquoted delimiter in one."""
    widths = Counter(map(len, lines.values()))
    usual, count = widths.most_common(1)[0]
    if not strict or (not named and count < 0.8 * len(lines)):
        return max(named, *widths)
    width = named or usual
    for line, row in lines.items():
        if len(row) > width and _filled(row[width:]):
            cause = f"The row has {len(row)} cells, but the table has {counted(width, 'column')}."
            raise source.error(cause, " Put quotes around a cell with the delimiter.", line=line)
    return width
