"""Turning the text of cells into sequences of symbols."""

import re
import sys
from collections.abc import Callable, Iterable, Sequence

from ...data.alphabet import Symbols
from .options import ask, counted

# A space goes before a hyphen, as in "full-time part-time", unless the two come together.
SEPARATORS = ("|", ";", ",", "->", " - ", ">", " ", "-")
_NUCLEOTIDES = set("ACGTUN")
_GAPS = str.maketrans("", "", "-.")


def _sample(cells: Sequence[str]) -> list[str]:
    return [cell for cell in cells[:: 1 + len(cells) // 500] if cell]


def _is_molecular(cells: Sequence[str]) -> bool:
    """Whether the letters look like DNA, RNA or protein."""
    text = re.sub(r"[-.*\s]", "", "".join(cells))
    letters = set(text.upper())
    protein = text.isupper() and len(letters) >= 12
    return text.isascii() and text.isalpha() and (letters <= _NUCLEOTIDES or protein)


def tokens(cell: str, separator: str) -> list[str]:
    parts = cell.split() if separator == " " else map(str.strip, cell.split(separator))
    return [sys.intern(part) for part in parts if part]


def find_separator(where: str, cells: Sequence[str]) -> str:
    """What separates the tokens in these cells, or "" if their characters are the symbols."""
    sample = _sample(cells)
    for separator in SEPARATORS:
        divided = [cell for cell in sample if len(tokens(cell, separator)) > 1]
        if not divided or _is_spacing(separator, sample, divided):
            continue
        found = [token for cell in divided for token in tokens(cell, separator)]
        if 2 * len(divided) < len(sample):
            # Few cells have several tokens; then the other cells should be such tokens too.
            if 2 * sum(map(set(sample).__contains__, set(found))) > len(set(found)):
                return separator
        elif len(found) < 50 or 2 * len(set(found)) <= len(found):
            return separator
        else:
            cause = f"{separator!r} may separate tokens or be a symbol"
            raise ask(where, cause, "separator", [separator, ""])
    return ""


def _is_spacing(separator: str, sample: list[str], divided: list[str]) -> bool:
    """Whether a separator rather stands for alignment gaps, blocks of letters or itself."""
    if separator == " ":
        sizes = [len(token) for cell in divided for token in cell.split()[:-1]]
        return min(sizes) >= 10 and _is_molecular(sample)
    if any(not part.strip() for cell in divided for part in cell.split(separator)[:-1]):
        return True
    if separator != "-":
        return False
    parts = [part for cell in sample for part in cell.split("-")]
    if len(set(parts)) == len(parts):  # hyphenated words
        return True
    sizes = list(map(len, parts))
    aligned = len(set(map(len, sample))) == 1 and len(set(sizes)) > 1
    return any(cell.endswith("-") for cell in divided) or (
        _is_molecular(sample) and (aligned or max(sizes) > 4)
    )


def without_spaces(cells: list[str], notes: list[str]) -> list[str]:
    """Molecules without the spaces and line breaks of their layout. In other text they count."""
    spaced = sum(len(cell.split(None, 1)) > 1 for cell in cells)
    if not spaced:
        return cells
    if not _is_molecular(_sample(cells)):
        notes.append(f"A space is a symbol in {counted(spaced, 'sequence')}.")
        return cells
    notes.append(f"Removed spaces from {counted(spaced, 'sequence')}.")
    return ["".join(cell.split()) for cell in cells]


def has_alignment_gaps(cells: Sequence[str], fasta: bool) -> bool:
    """Whether "-" and "." are gaps: between letters in FASTA, or in molecules of one length."""
    if not any("-" in cell or "." in cell for cell in cells):
        return False
    if fasta:
        return bool(re.fullmatch(r"[-.*]*[A-Za-z][-.*A-Za-z]*", "".join(_sample(cells))))
    return _is_molecular(_sample(cells)) and len(set(map(len, cells)) - {0}) == 1


def without_gaps(sequences: Sequence[Symbols]) -> list[Symbols]:
    return [
        sequence.translate(_GAPS)
        if isinstance(sequence, str)
        else [token for token in sequence if token not in ("-", ".")]
        for sequence in sequences
    ]


def from_positions(columns: list[list[str]], notes: list[str]) -> list[Symbols]:
    """One token from each column. Empty cells are left out, so rows may differ in length."""
    # A table library writes 3 as 3.0 in just those columns that have an empty cell.
    token = {cell: re.sub(r"^(\d+)\.0$", r"\1", cell) for cell in set().union(*columns)}
    sequences: list[Symbols] = []
    holes = 0
    for cells in zip(*columns, strict=True):
        sequences.append([token[cell] for cell in cells if cell])
        holes += "" in cells[: len(sequences[-1])]
    if holes:
        notes.append(f"Left out empty cells inside {counted(holes, 'sequence')}.")
    return sequences


def upper_case(sequences: Sequence[Symbols]) -> list[Symbols]:
    return [
        sequence.upper() if isinstance(sequence, str) else [t.upper() for t in sequence]
        for sequence in sequences
    ]


def twins(texts: Iterable[str], key: Callable[[str], str]) -> list[str]:
    """Two of the distinct `texts` that have the same key, if there are any."""
    seen: dict[str, str] = {}
    for text in texts:
        if seen.setdefault(key(text), text) != text:
            return [seen[key(text)], text]
    return []
