"""Reading starting costs: a square table of costs or of scores, in CSV, xlsx or NCBI format."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import Any

import numpy as np

from ... import limits
from ...alignment.costs import GAP, Costs
from ...alignment.substitution import from_scores, matrix_names, scores_of, with_gaps
from ...errors import InputError, Note, OptionName, listing
from ..spreadsheet import clean
from . import delimited
from .source import File, Records, Source, Upload
from .workbook import Workbook, is_workbook

GAP_NAME = "gap"
# Comments in which our NCBI exports keep what the scores alone do not hold.
DELETIONS, INSERTIONS, SCALE = "Deletion costs:", "Insertion costs:", "Scale:"
OPENING, EXTENSION = "Opening cost:", "Extension cost:"
_NUMBER = r"\d+\.?\d*(?:e[-+]\d+)?"


@dataclass(frozen=True)
class CostsPreview:
    costs: Costs
    notes: list[str]
    """How the table became costs, and which symbols it lacks."""


def read_costs(file: File, alphabet: Iterable[str] | None = None, **options: Any) -> Costs:
    """Costs from a square table of costs or of scores, or from a matrix's name such as BLOSUM62.

    With `alphabet`, they are for those symbols. The options are `encoding`, and `gap_penalty`
    for a table without gaps.
    """
    return preview_costs(file, alphabet, **options).costs


def preview_costs(
    file: File,
    alphabet: Iterable[str] | None = None,
    *,
    gap_penalty: float | None = None,
    encoding: str = "utf-8",
) -> CostsPreview:
    """Like `read_costs`, with notes that state the conversion."""
    if isinstance(file, str) and file.upper() in matrix_names() and not Path(file).exists():
        file = Upload(file, file)
    source = Source(file, encoding)
    text = "" if is_workbook(source) else source.text
    named = text.strip().upper() in matrix_names()
    corner, names, values = ("", *scores_of(text.strip())) if named else _table(source)
    try:
        affine = _affine_costs(corner, text)
        costs, notes = _as_costs(list(names), values, text, gap_penalty, any(affine))
        if any(affine):
            costs = Costs(costs.alphabet, costs.matrix, *affine)
            notes.append(f"The file also gives these costs: {costs.affine_in_words}.")
        if alphabet is not None:
            alphabet = list(alphabet)
            if lacking := costs.check_symbols(alphabet):
                notes.append(f"The matrix lacks {listing(lacking)}; they get typical costs.")
            costs = costs.over(alphabet)
    except InputError as error:
        raise source.error(*error.args) from None
    return CostsPreview(costs, notes)


def _affine_costs(corner: str, text: str) -> list[float]:
    """The opening and extension that our exports keep in a table's corner, or in comments."""
    if match := re.search(f"opening=({_NUMBER}) extension=({_NUMBER})", corner):
        return list(map(float, match.groups()))
    return [
        _stated(text, key).sum() / (_stated(text, SCALE).sum() or 1) for key in (OPENING, EXTENSION)
    ]


def _as_costs(
    names: list[str], values: np.ndarray, text: str, gap_penalty: float | None, affine: bool
) -> tuple[Costs, list[str]]:
    deletions, insertions, scale = (_stated(text, key) for key in (DELETIONS, INSERTIONS, SCALE))
    exported = len(deletions) == len(insertions) == len(names)
    if exported and gap_penalty is None:
        matrix = with_gaps(deletions[:, None] + insertions - values, deletions, insertions)
        note = "Restored the costs from the scores and the gap costs in the comments."
        return Costs(names, matrix.clip(0) / (scale.sum() or 1)), [note]
    # Scores are highest for matches, on the diagonal, where costs are 0.
    are_scores = values.diagonal().mean() > values.mean() or values.diagonal().min() < 0
    if exported or (are_scores and names[-1].lower() != GAP_NAME):
        # Scores that come with affine penalties need no linear one on top.
        return from_scores(names, values, 0 if affine and gap_penalty is None else gap_penalty)
    if _is_gap(names[-1]):
        return Costs(names[:-1], values), []
    # At half the dearest replacement, two gaps undercut none.
    gaps = np.full(len(names), values.max() / 2 if gap_penalty is None else abs(gap_penalty))
    said = f"Read as costs without gaps. A gap costs {gaps[0]:g}; to change that, set "
    return Costs(names, with_gaps(values, gaps, gaps)), [Note(said, OptionName("gap_penalty"), ".")]


def _is_gap(name: str) -> bool:
    return name.lower() in (GAP_NAME, GAP)


def _stated(text: str, key: str) -> np.ndarray:
    """The numbers in the comment that starts with `key`."""
    match = re.search(rf"^# {key}((?:[ \t]+{_NUMBER})+)\s*$", text, re.MULTILINE)
    return np.array(match[1].split() if match else [], float)


def _table(source: Source) -> tuple[str, list[str], np.ndarray]:
    """The corner, the names and the square of numbers. Rows go by name, as they may be sorted."""
    header, records = _header_and_rows(source)
    rows = list(islice(records, limits.SYMBOLS + 100))
    has_corner = header[0] in header[1:] or all(cells[0] != header[0] for _, cells in rows)
    names = header[1:] if has_corner else header
    limits.check(len(names) - 1, limits.SYMBOLS, f"symbols in {source.name}", "Merge rare ones.")
    values, waiting = np.zeros((len(names),) * 2), list(range(len(names)))
    for line, (name, *cells) in rows:
        if not cells and name.startswith("#"):
            continue
        if len(cells) != len(names):
            raise source.error(f"Expected {len(names)} numbers, not {len(cells)}.", line=line)
        if _is_gap(name) and name not in names and _is_gap(names[-1]):
            name = names[-1]
        place = next((place for place in waiting if names[place] == name), None)
        if place is None:
            raise source.error(f"{name!r:.40} has no column, or has two rows.", line=line)
        waiting.remove(place)
        values[place] = [_number(source, line, cell) for cell in cells]
    if waiting:
        raise source.error(f"There is no row for {listing(names[place] for place in waiting)}.")
    return header[0] if has_corner else "", names, values


def _header_and_rows(source: Source) -> tuple[list[str], Records]:
    """The header is the first row, under any delimiter, that names the row below it."""
    if is_workbook(source):
        readings = [Workbook(source).records()]
    else:
        readings = [*(delimited.records(source, mark) for mark in ";\t,"), _spaced(source)]
    for records in readings:
        rows = ((line, trimmed) for line, cells in records if (trimmed := _trimmed(cells)))
        with suppress(InputError):  # quotes make no sense under the wrong delimiter
            head = list(islice(rows, 30))
            for place, ((_, cells), (_, below)) in enumerate(pairwise(head), start=1):
                if len(below) > 1 and below[0] and below[0] in cells:
                    return cells, chain(head[place:], rows)
    raise source.error("Expected a square table with the symbols in its first row and column.")


def _spaced(source: Source) -> Records:
    """The rows of NCBI format, below its comments."""
    begun = False
    for number, line in enumerate(source.text.split("\n"), start=1):
        begun = begun or line[:1] not in ("", "#")
        if begun:
            yield number, [re.sub('^"(.+)"$', r"\1", cell) for cell in line.split()]


def _trimmed(cells: Iterable[str]) -> list[str]:
    found = list(map(clean, cells))
    while found and not found[-1]:
        found.pop()
    return found


def _number(source: Source, line: int, cell: str) -> float:
    """A number with a decimal point or comma. Between semicolons, 1,250 is 1.25."""
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", cell) and b";" not in source.content:
        cause = f"{cell!r} may have a decimal or a thousands comma; use a point."
        raise source.error(cause, line=line)
    with suppress(ValueError):
        if np.isfinite(number := float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-"))):
            return number
    raise source.error(f"{cell!r:.40} is not a number.", line=line)
