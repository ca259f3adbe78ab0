"""The format of the Copenhagen chromosomes: `/ id cell class length centromere /`, a string."""

from ... import limits
from ...data.chromosomes import COLUMNS, LINE
from .source import Source
from .table import Lines, Rows


def is_copenhagen(source: Source) -> bool:
    return any(LINE.match(line.strip()) for line in source.head[:10])


def as_rows(source: Source) -> Rows:
    source.check_count(source.text.count("/") // 2, limits.ROWS, "rows")
    rows: Lines = {}
    for number, line in enumerate(map(str.strip, source.text.split("\n")), start=1):
        if not line or line.startswith("#"):
            continue
        if not (match := LINE.fullmatch(line)):
            cause = "Expected five numbers between slashes, then letters of a-f, = and A-F."
            raise source.error(cause, line=number)
        if int(match[4]) != len(match[6]):
            cause = f"The string has {len(match[6])} letters, not {match[4]}."
            raise source.error(cause, line=number)
        rows[number] = match.groups()
    return Rows(source, "Copenhagen", list(COLUMNS), rows)
