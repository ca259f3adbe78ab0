"""CSV, TSV and their kin."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice

from ...errors import InputError
from .names import header_names
from .options import ask
from .source import CELL_CHARACTERS, CELLS, Records, Source

DELIMITERS = "\t,;|"
_NOTHING = "\0"  # a delimiter that no text holds


def find_delimiter(source: Source) -> str:
    """The delimiter that gives a header, or else the most regular rows; "" for one column."""
    lines = [line for line in source.head if not line.startswith("#")] or source.head
    scores = {}
    for delimiter in DELIMITERS:
        rows = _split(lines, delimiter)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        has_header = any(len(row) > 1 and header_names(row) for row in rows[:20])
        if widths and (has_header or 2 * widths.total() >= len(rows)):
            # A tab that follows a comma is padding.
            padding = delimiter == "\t" and all(re.search("[,;] *\t", line) for line in lines)
            scores[delimiter] = (has_header, not padding, max(widths.values()), delimiter == "\t")
    if any(header_names([line]) and line.strip().isalnum() for line in lines[:1]) and not any(
        score[0] for score in scores.values()
    ):
        return ""  # a lone column name, so any separators below it are between tokens
    best = [delimiter for delimiter in scores if scores[delimiter] == max(scores.values())]
    if len(best) > 1:
        raise ask(source.name, "It is not clear what separates the columns", "delimiter", best)
    return best[0] if best else " " if _is_spaced_table(lines) else ""


def _is_spaced_table(lines: list[str]) -> bool:
    """Whether spaces separate a few columns, rather than the tokens of one."""
    rows = [line.split() for line in lines]
    if not rows or len(set(map(len, rows))) > 1 or len(rows[0]) < 2:
        return False
    first, *_, last = map(set, zip(*rows, strict=True))
    return header_names(rows[0]) > 1 or (len(rows[0]) <= 3 and first.isdisjoint(last))


def _split(lines: Iterable[str], delimiter: str) -> list[list[str]]:
    cut = (line[:CELL_CHARACTERS] for line in lines)
    try:
        return list(csv.reader(cut, delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        return []  # `records` names the line


def _without_padded_quotes(source: Source, delimiter: str) -> Iterable[str]:
    """The lines without spaces after a closing quote, which the strict parser would refuse."""
    text, ends = source.utf8.decode(), rf"{re.escape(delimiter)}\r\n"
    if not re.search(rf'" ++(?![^{ends}])', text):
        return source.lines()
    quoted_cell = rf'(?<![^{ends}]) *+("(?:[^"]++|"")*+") *+(?![^{ends}])'
    return io.StringIO(re.sub(quoted_cell, r"\1", text), newline="")


def records(source: Source, delimiter: str) -> Records:
    if len(delimiter) > 1 or delimiter in ('"', "\r", "\n"):
        raise InputError(f"{delimiter!r:.20} cannot be the delimiter; use one like ',' or ';'.")
    delimiter = delimiter or _NOTHING
    source.check_rows((source.utf8.count(b"\n") or source.utf8.count(b"\r")) - 1)
    source.check_count(source.utf8.count(delimiter.encode()), CELLS, "cells")
    lines: Iterable[str] = source.lines()
    if delimiter == " ":
        lines = (line.strip() + "\n" for line in lines)
    elif b'" ' in source.utf8:
        lines = _without_padded_quotes(source, delimiter)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        failed = next(islice(source.lines(), line - 1, None))
        if reader.line_num == line and len(failed) > CELL_CHARACTERS:
            raise source.error(
                f"A cell is longer than the limit of {CELL_CHARACTERS:,} characters. "
                "Cut long sequences into windows.",
                line,
            ) from None
        raise source.error('A quote (") opens a cell but does not end it.', line) from None
