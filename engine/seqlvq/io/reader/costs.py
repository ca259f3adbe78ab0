"""Reading starting costs: a table as `export.costs_csv` writes it, or scores in NCBI format."""

import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ... import limits
from ...alignment.costs import GAP, Costs
from ...data.alphabet import Alphabet
from ...errors import InputError, listing
from . import delimited
from .cells import clean
from .source import File, Source
from .workbook import Workbook, is_workbook

GAP_NAME = "gap"
# Comment lines in which our NCBI export keeps what the scores alone do not hold.
DELETIONS = "Deletion costs:"
INSERTIONS = "Insertion costs:"

_SCORE = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")

Row = tuple[int, list[str]]


@dataclass(frozen=True)
class CostsPreview:
    costs: Costs
    notes: list[str]
    """How scores became costs, and which symbols the file lacks."""


def read_costs(
    file: File,
    alphabet: Iterable[str] | None = None,
    *,
    gap_penalty: float | None = None,
    encoding: str = "utf-8",
) -> Costs:
    """Costs from a table (CSV or xlsx) whose last row and column are the gap, or from NCBI scores.

    Scores s with a linear gap penalty g (by default minus the lowest score) become

        cost(a, b) = (s(a, a) + s(b, b)) / 2 - s(a, b)        gap(a) = s(a, a) / 2 + g

    which have the same optimal global alignments, unless a negative cost had to be raised to 0.
    With `alphabet`, the costs are for those symbols; see `Costs.over`.
    """
    return preview_costs(file, alphabet, gap_penalty=gap_penalty, encoding=encoding).costs


def preview_costs(
    file: File,
    alphabet: Iterable[str] | None = None,
    *,
    gap_penalty: float | None = None,
    encoding: str = "utf-8",
) -> CostsPreview:
    """Like `read_costs`, with notes that state the conversion."""
    source = Source.of(file, encoding)
    notes: list[str] = []
    symbols, matrix = _from_file(source, gap_penalty, notes)
    try:
        costs = Costs(symbols, matrix)
    except InputError as error:
        raise source.error(str(error)) from None
    if alphabet is not None:
        wanted = Alphabet(alphabet)
        lacking = [symbol for symbol in wanted if symbol not in costs.alphabet]
        if 2 * len(lacking) > len(wanted):
            raise source.error(
                f"The matrix lacks most symbols of the data: {listing(lacking)}. "
                f"It has {listing(costs.alphabet.symbols)}; case matters."
            )
        if lacking:
            notes.append(f"The matrix lacks {listing(lacking)}; they get typical costs.")
        costs = costs.over(wanted)
    return CostsPreview(costs, notes)


def _from_file(
    source: Source, gap_penalty: float | None, notes: list[str]
) -> tuple[Sequence[str], np.ndarray]:
    if is_workbook(source):
        book = Workbook(source)
        return _from_table(source, book.records(book.find_sheet(None)))
    if not source.head:
        raise source.error("The file is empty.")
    ours = any(line.startswith(f"# {DELETIONS}") for line in source.head)
    for delimiter in "" if ours else ",;\t":
        last = (line.strip(f" {delimiter}").rpartition(delimiter) for line in source.head[:30])
        if any(found and _is_gap(clean(name.strip(' "'))) for _, found, name in last):
            return _from_table(source, delimited.records(source, delimiter))
    return _from_scores(source, gap_penalty, notes)


def _is_gap(name: str) -> bool:
    return name.lower() in (GAP_NAME, GAP)


def _from_table(
    source: Source, records: Iterable[tuple[int, Sequence[str]]]
) -> tuple[Sequence[str], np.ndarray]:
    rows = (_trimmed(line, cells) for line, cells in records)
    names = next((cells[1:] for _, cells in rows if len(cells) > 2 and _is_gap(cells[-1])), None)
    if names is None:
        raise source.error(f"No row of column names ends in {GAP_NAME!r}, the gap costs' column.")
    limits.check(len(names) - 1, limits.SYMBOLS, f"symbols in {source.name}", "Merge rare ones.")
    matrix = np.zeros((len(names),) * 2)
    waiting = {name: position for position, name in enumerate(names[:-1])}
    if len(waiting) < len(names) - 1:
        raise source.error("A symbol heads two columns.")
    gap_rows = 0
    for line, cells in rows:
        if not cells or (len(cells) == 1 and cells[0].startswith("#")):
            continue
        if len(cells) != len(names) + 1:
            raise source.error(f"Expected {len(names)} costs, not {len(cells) - 1}.", line)
        # Rows go by their names, as they may have been sorted. A symbol may be called like the gap.
        position = waiting.pop(cells[0], -1)
        gap_rows += position == -1
        if position == -1 and (gap_rows > 1 or not _is_gap(cells[0])):
            raise source.error(f"{cells[0]!r:.40} has no column, or has two rows.", line)
        matrix[position] = [_number(source, line, cell) for cell in cells[1:]]
    if waiting or not gap_rows:
        raise source.error(f"There is no row for {listing([*waiting] or [GAP_NAME])}.")
    return names[:-1], matrix


def _trimmed(line: int, cells: Sequence[str]) -> Row:
    found = list(map(clean, cells))
    while found and not found[-1]:
        found.pop()
    return line, found


def _number(source: Source, line: int, cell: str) -> float:
    """A number with a decimal point or comma. Between semicolons, 1,250 is 1.25."""
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", cell) and b";" not in source.content:
        raise source.error(f"{cell!r} may have a decimal or a thousands comma; use a point.", line)
    try:
        return float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        raise source.error(f"{cell!r:.40} is not a number.", line) from None


def _from_scores(
    source: Source, gap_penalty: float | None, notes: list[str]
) -> tuple[Sequence[str], np.ndarray]:
    symbols, scores, comments = _scores(source)
    stated = [
        [_number(source, 0, cell) for cell in comment.removeprefix(start).split()]
        for start in (DELETIONS, INSERTIONS)
        for comment in comments
        if comment.startswith(start)
    ]
    if gap_penalty is None and list(map(len, stated)) == [len(symbols)] * 2:
        deletions, insertions = np.array(stated)
        matrix = (deletions[:, None] + insertions - scores).clip(0)
        notes.append("Restored the costs from the scores and the gap costs in the comments.")
    else:
        penalty = abs(min(scores.min(), 0) or 1) if gap_penalty is None else abs(gap_penalty)
        halves = scores.diagonal() / 2
        deletions = insertions = halves + penalty
        matrix = halves[:, None] + halves - scores
        notes.append(
            "Converted scores s to costs: (s(a,a) + s(b,b)) / 2 - s(a,b) for a replacement, "
            f"and s(a,a) / 2 + {penalty:g} for a gap."
        )
    matrix = np.block([[matrix, deletions[:, None]], [insertions, np.zeros(1)]])
    if raised := [symbols[row] for row in np.flatnonzero((matrix[:-1] < 0).any(axis=1))]:
        notes.append(f"Raised negative costs to 0 for {listing(raised)}.")
    return symbols, matrix.clip(0)


def _scores(source: Source) -> tuple[list[str], np.ndarray, list[str]]:
    """The symbols, scores and comments of an NCBI matrix."""
    from Bio.Align import substitution_matrices

    source.check_count(source.utf8.count(b"\n") // 2, limits.SYMBOLS + 100, "lines")
    lines = [
        (number, line.rstrip()) for number, line in enumerate(source.lines(), 1) if line.strip()
    ]
    start = next((row for row, (_, line) in enumerate(lines) if line[0] != "#"), len(lines))
    symbols = lines[start][1].split() if lines[start:] else []
    limits.check(len(symbols), limits.SYMBOLS, f"symbols in {source.name}", "Merge rare ones.")
    # Biopython fills short and missing rows with zeros, so the shape is checked here.
    body = lines[start + 1 :]
    for symbol, (number, line) in zip(symbols, body, strict=False):
        name, *cells = line.split()
        if name != symbol or len(cells) != len(symbols):
            raise source.error(
                f"Expected NCBI scores, here {symbol!r:.20} and {len(symbols)} numbers, "
                f"or else a table of costs whose last column is {GAP_NAME!r}.",
                number,
            )
        if bad := [cell for cell in cells if not _SCORE.fullmatch(cell)]:
            raise source.error(f"{bad[0]!r:.40} is not a number.", number)
    if not symbols or len(body) != len(symbols):
        raise source.error(f"The matrix has {len(symbols)} columns but {len(body)} rows.")
    if len(set(symbols)) < len(symbols):
        raise source.error("A symbol heads two columns.")
    matrix = substitution_matrices.read(io.StringIO("\n".join(line for _, line in lines)))
    return symbols, np.array(matrix), matrix.header
