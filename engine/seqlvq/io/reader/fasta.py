"""FASTA files, as a table of the header fields and the sequence."""

import re
from itertools import pairwise

from ... import limits
from .source import CELLS, Source
from .table import Lines, Rows

DELIMITERS = "^|\t;,"
MOST_FIELDS = 50
_SUFFIXES = (".fasta", ".fa", ".faa", ".fna", ".fas", ".afa")
_KEY = re.compile(r"(?<![^\s\[|;,^])([A-Za-z_]\w{0,30})=")
# A number that stands apart, or at either end of a line of letters.
_POSITION = re.compile(r"(?<!\S)\d++(?!\S)|^\d++(?=[A-Za-z]+$)|(?<=[A-Za-z]{4})\d++$", re.MULTILINE)


def is_fasta(source: Source) -> bool:
    """Whether a header is among the first lines. A CSV cell such as ">50%" is none."""
    lines = [line.strip() for line in source.head if not line.startswith(("#", ";"))][:10]
    return any(
        line.startswith(">")
        and (source.path.suffix.lower() in _SUFFIXES or not re.search("[,;\t]", below))
        for line, below in pairwise([*lines, ","])
    )


def as_rows(source: Source, delimiter: str | None) -> Rows:
    """The columns id, field 1, field 2 and so on, one for each `key=value`, and sequence."""
    lines, titles, bodies = _records(source)
    if delimiter is None:
        common = (d for d in DELIMITERS if 2 * sum(_separates(d, t) for t in titles) > len(titles))
        delimiter = next(common, " ")
    source.settled["delimiter"] = delimiter
    mark = delimiter.strip(" ") or None  # None splits at any white space
    fields = [title.split(mark, MOST_FIELDS - 1) if delimiter else [title] for title in titles]
    width = max(map(len, fields))
    pairs = [_pairs(title) if "=" in title else {} for title in titles]
    keys = list(dict.fromkeys(key for found in pairs for key in found))[:MOST_FIELDS]
    source.check_count((width + len(keys)) * len(titles), CELLS, "header fields")
    names = ["id", *(f"field {number}" for number in range(1, width + 1)), *keys, "sequence"]
    rows: Lines = {}
    for line, title, own, found, body in zip(lines, titles, fields, pairs, bodies, strict=True):
        name = (title.split("^" if delimiter == "^" else None, 1) or [""])[0]
        padding = [""] * (width - len(own))
        rows[line] = (name, *own, *padding, *(found.get(key, "") for key in keys), body)
    return Rows(source, "FASTA", names, rows)


def _records(source: Source) -> tuple[list[int], list[str], list[str]]:
    """Each record's line, header and sequence."""
    source.check_count(source.text.count("\n>") + 1, limits.ROWS, "rows")
    lines, titles = [], []
    parts: list[list[str]] = []
    for number, line in enumerate(map(str.strip, source.text.split("\n")), start=1):
        if line.startswith(">"):
            lines.append(number)
            titles.append(line[1:].strip())
            parts.append([])
        elif line and not line.startswith((";", "#")):
            if not parts:
                raise source.error("There is text before the first header (>).", line=number)
            if ">" in line:
                raise source.error("A header (>) must start a line of its own.", line=number)
            parts[-1].append(line)
    bodies = ["\n".join(own) for own in parts]
    if any(re.search(r"\d", body) for body in bodies):
        bare = [_POSITION.sub("", body) for body in bodies]
        if all(re.fullmatch(r"[-.*\s]*[A-Za-z]\D*", body) for body in bare):
            source.note("Removed the position numbers from the sequences.")
            bodies = bare
    return lines, titles, ["".join(body.split()) for body in bodies]


def _separates(delimiter: str, title: str) -> bool:
    """A comma or semicolon before a space is punctuation."""
    return delimiter in (title.replace(f"{delimiter} ", "") if delimiter in ",;" else title)


def _pairs(title: str) -> dict[str, str]:
    """As in UniProt's `OS=Homo sapiens OX=9606` and NCBI's `[organism=Homo sapiens]`."""
    parts = _KEY.split(title)
    values = (re.split(r"[\]|;^\t]", value)[0].strip(" ,[") for value in parts[2::2])
    return dict(zip(parts[1::2], values, strict=True))
