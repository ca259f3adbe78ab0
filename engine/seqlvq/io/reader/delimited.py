"""CSV, TSV and their kin."""

import csv
import io
import re
from collections import Counter

from ... import limits
from ...errors import InputError
from .clues import header_names
from .source import CELLS, Records, Source

DELIMITERS = "\t,;|"
_NOTHING = "\0"  # a delimiter that no text holds


def find_delimiter(source: Source) -> str:
    """The delimiter that gives a header, or else the most regular rows; "" for one column."""
    lines = [line[:50_000] for line in source.head if not line.startswith("#")]
    scores = {}
    for delimiter in DELIMITERS:
        rows = [next(csv.reader([line], delimiter=delimiter)) for line in lines]
        widths = Counter(len(row) for row in rows if len(row) > 1)
        has_header = any(len(row) > 1 and header_names(row) for row in rows[:20])
        if widths and (has_header or 2 * widths.total() >= len(rows)):
            # A tab that follows a comma is padding.
            padding = delimiter == "\t" and all(re.search("[,;] *\t", line) for line in lines)
            scores[delimiter] = (has_header, not padding, max(widths.values()), delimiter == "\t")
    best = [delimiter for delimiter in scores if scores[delimiter] == max(scores.values())]
    if len(best) == 1 and scores[best[0]][0]:
        return best[0]
    if not lines or (lines[0].strip().isalnum() and header_names(lines[:1])):
        return ""  # a lone column name, so any separators below it are between tokens
    if best or _is_spaced_table(lines):
        return source.pick("It is not clear what separates the columns", "delimiter", best or [" "])
    return ""


def _is_spaced_table(lines: list[str]) -> bool:
    """Whether spaces separate a few columns, rather than the tokens of one."""
    rows = [line.split() for line in lines]
    if len(set(map(len, rows))) > 1 or len(rows[0]) < 2:
        return False
    first, *_, last = map(set, zip(*rows, strict=True))
    return header_names(rows[0]) > 1 or (len(rows[0]) <= 3 and first.isdisjoint(last))


def records(source: Source, delimiter: str) -> Records:
    if len(delimiter) > 1 or delimiter in ('"', "\r", "\n"):
        raise InputError(f"{delimiter!r:.20} cannot be the delimiter; use one like ',' or ';'.")
    text, delimiter = source.text, delimiter or _NOTHING
    source.check_count(text.count("\n") - 1, limits.ROWS, "rows")
    source.check_count(text.count(delimiter), CELLS, "cells")
    if delimiter != " " and '" ' in text:  # the strict parser refuses spaces after a quoted cell
        ends = re.escape(delimiter) + r"\n"
        text = re.sub(rf'(?<![^{ends}]) *+("(?:[^"]++|"")*+") *+(?![^{ends}])', r"\1", text)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        cause, most = 'A quote (") opens a cell but does not end it.', csv.field_size_limit()
        if len(text.split("\n", line)[line - 1]) > most:
            cause = f"A cell is longer than the limit of {most:,} characters. Cut it into windows."
        raise source.error(cause, line=line) from None
