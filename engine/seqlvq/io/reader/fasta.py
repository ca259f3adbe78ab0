"""FASTA files, as a table of the header fields and the sequence."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import pairwise

from .source import CELL_CHARACTERS, CELLS, Records, Source
from .table import Table

DELIMITERS = "^|\t;,"
MOST_FIELDS = 50
_SUFFIXES = (".fasta", ".fa", ".faa", ".fna", ".fas", ".afa")
_KEY = re.compile(r"(?<![^\s\[|;,^])([A-Za-z_]\w{0,30})=")


def is_fasta(source: Source) -> bool:
    """Whether a header is among the first lines. A CSV cell such as ">50%" is none."""
    lines = [line.strip() for line in source.head if not line.startswith(("#", ";"))][:10]
    return any(
        line.startswith(">")
        and (source.path.suffix.lower() in _SUFFIXES or not re.search("[,;\t]", below))
        for line, below in pairwise([*lines, ","])
    )


def records(source: Source) -> Records:
    """Each record's header and sequence."""
    from Bio.SeqIO.FastaIO import SimpleFastaParser

    source.check_rows((source.utf8.count(b"\n>") or source.utf8.count(b"\r>")) + 1)
    starts: deque[int] = deque()

    def lines() -> Iterator[str]:
        size = 0
        for number, line in enumerate(map(str.strip, source.lines()), start=1):
            if line.startswith(">"):
                starts.append(number)
                size = 0
            elif not line or line.startswith((";", "#")):
                continue
            elif not starts:
                raise source.error("There is text before the first header (>).", number)
            elif ">" in line:
                raise source.error("A header (>) must start a line of its own.", number)
            size += len(line)
            if size > CELL_CHARACTERS:
                raise source.error(
                    f"The record is longer than the limit of {CELL_CHARACTERS:,} characters. "
                    "Cut long sequences into windows.",
                    starts[-1],
                )
            yield line

    for title, sequence in SimpleFastaParser(lines()):
        yield starts.popleft(), (title.strip(), sequence)


def as_table(
    source: Source, lines: list[int], rows: list[Sequence[str]], delimiter: str | None
) -> Table:
    """The columns id, field 1, field 2 and so on, one for each `key=value`, and sequence."""
    titles = [title for title, _ in rows]
    if delimiter is None:
        common = (d for d in DELIMITERS if 2 * sum(_separates(d, t) for t in titles) > len(titles))
        delimiter = next(common, " ")
    fields = [_fields(title, delimiter) for title in titles]
    width = max(map(len, fields))
    pairs = [_pairs(title) if "=" in title else {} for title in titles]
    keys = list(dict.fromkeys(key for found in pairs for key in found))[:MOST_FIELDS]
    source.check_count((width + len(keys)) * len(rows), CELLS, "header fields")
    names = ["id", *(f"field {number}" for number in range(1, width + 1)), *keys, "sequence"]
    cells: list[Sequence[str]] = [
        (
            (title.split(delimiter if delimiter == "^" else None, 1) or [""])[0],
            *own,
            *[""] * (width - len(own)),
            *(found.get(key, "") for key in keys),
            sequence,
        )
        for (title, sequence), own, found in zip(rows, fields, pairs, strict=True)
    ]
    # Words of a free description may happen to recur, but are no labels.
    prose = delimiter == " " and width > 3
    return Table(source, "FASTA", names, lines, cells, delimiter=delimiter, prose=prose)


def _separates(delimiter: str, title: str) -> bool:
    """A comma or semicolon before a space is punctuation."""
    return delimiter in (title.replace(f"{delimiter} ", "") if delimiter in ",;" else title)


def _fields(title: str, delimiter: str) -> list[str]:
    if not delimiter:
        return [title]
    return title.split(None if delimiter == " " else delimiter, MOST_FIELDS - 1)


def _pairs(title: str) -> dict[str, str]:
    """As in UniProt's `OS=Homo sapiens OX=9606` and NCBI's `[organism=Homo sapiens]`."""
    parts = _KEY.split(title)
    values = (re.split(r"[\]|;^\t]", value)[0].strip(" ,[") for value in parts[2::2])
    return dict(zip(parts[1::2], values, strict=True))
