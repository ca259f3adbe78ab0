"""A rough, quick search of a large file for the rows that may break a limit.

The reader itself then judges those rows, so a wrong guess here costs time and nothing else.
"""

from collections.abc import Iterable, Iterator
from itertools import islice

from ... import limits
from .table import Table

_LONG_ROWS = 20


def suspects(
    table: Table, sequence: list[str], label: str | None, separator: str | None
) -> Iterator[tuple[int, bytes]]:
    """The line number and text of rows, below those in `table`, that are long or bring news."""
    text, fasta = table.source.utf8, table.format == "FASTA"
    start = b">" * fasta
    records = text.split(b"\n" + start)
    if not fasta and b'"' in text and any(record.count(b'"') % 2 for record in records):
        return  # a cell spans lines, so a line is not a row
    above = 0 if fasta else table.lines[0] - 1
    records[:above] = [b""] * above  # a column's name is no value
    delimiter = (table.delimiter or "\0").encode()
    long = (row for row, record in enumerate(records) if len(record) > limits.LENGTH)
    rows = set(islice(long, _LONG_ROWS))

    if label in table.names:
        place = table.names.index(label) - fasta  # a FASTA table starts with the id
        heads = (record.partition(b"\n")[0] for record in records) if fasta else records
        cells = (head.split(delimiter, place + 1)[place : place + 1] for head in heads)
        rows.update(_news(cells, limits.CLASSES))

    first, last = table.names.index(sequence[0]), table.names.index(sequence[-1])
    if first < last:
        rows.update(_news((r.split(delimiter)[first : last + 1] for r in records), limits.SYMBOLS))
    elif separator and not fasta:
        mark = separator.encode()
        texts = (mark.join(r.split(delimiter)[first : first + 1]) for r in records)
        rows.update(_news((text.split(mark) for text in texts), limits.SYMBOLS))
    elif not text.isascii():
        rows.update(_news(("" if r.isascii() else r.decode() for r in records), limits.SYMBOLS))

    line, counted = 1, 0
    for row in sorted(rows):
        line += row - counted + b"".join(records[counted:row]).count(b"\n")
        counted = row
        if line > table.lines[-1]:
            yield line, start + records[row]


def _news(values: Iterable[Iterable[object]], limit: int) -> Iterator[int]:
    """The rows that hold a value for the first time, until the values are well past `limit`."""
    seen: set[object] = set()
    for row, own in enumerate(values):
        if not seen.issuperset(own):
            seen.update(own)
            yield row
            if len(seen) > 2 * limit:
                return
