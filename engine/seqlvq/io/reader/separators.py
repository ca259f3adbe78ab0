"""Finding what separates the tokens in a cell."""

import re
import sys
from collections import Counter
from collections.abc import Sequence

from .clues import is_measurement
from .messages import Subject

LISTS = "[]"
"""As `separator`: each cell is a list as Python prints it."""

# A space goes before a hyphen, as in "full-time part-time", unless the two come together.
SEPARATORS = ("|", ";", ",", "->", " - ", ">", " ", "-", ":")
_ITEM = r"""'[^']*+'|"[^"]*+"|-?\d++"""
_LIST = re.compile(rf"[\[(]\s*(({_ITEM})[,\s]*)*+[\])]")
_SPELLS = re.compile(r"\([^(),]+, ?\d+\)(-?\([^(),]+, ?\d+\))+|\w+/\d+(-\w+/\d+)+")


def tokens(cell: str, separator: str) -> list[str]:
    if separator == LISTS:
        items = re.findall(r"""'([^']*)'|"([^"]*)"|([^\s,\[\]()]+)""", cell)
        parts = list(map("".join, items))
    else:
        parts = cell.split() if separator == " " else [p.strip() for p in cell.split(separator)]
    return [sys.intern(part) for part in parts if part]


def is_molecular(sample: Sequence[str]) -> bool:
    """Whether the letters look like DNA, RNA or protein."""
    text = re.sub(r"[-.*\s]", "", "".join(sample))
    letters = set(text.upper())
    protein = text.isupper() and len(letters) >= 12
    return text.isascii() and text.isalpha() and (letters <= set("ACGTUN") or protein)


def find(sample: list[str], table: Subject) -> str:
    """What separates the tokens in these cells, or "" if their characters are the symbols."""
    if spells := next(filter(_SPELLS.fullmatch, sample), None):
        cause = f"{spells!r:.30} lists spells. Repeat each state for its duration; or else"
        raise table.ask(f"{cause} each spell is one symbol", "separator", ["-"])
    if sample and all(map(_LIST.fullmatch, sample)) and re.search(r"\w", "".join(sample)):
        return table.guess("separator", LISTS)
    marks = [mark for mark in SEPARATORS if any(len(tokens(cell, mark)) > 1 for cell in sample)]
    for mark in marks:
        separates = _separates(mark, sample)
        if separates is False:
            continue
        if is_measurement([token for cell in sample for token in tokens(cell, mark)]):
            cause = "These look like measurements. Make them into symbols first; or else they are"
            raise table.ask(f"{cause} codes", "separator", [mark])
        if separates is None:
            raise table.ask(f"{mark!r} may separate tokens or be a symbol", "separator", [mark, ""])
        return table.guess("separator", mark)
    return table.guess("separator", "") if marks else ""


def _separates(mark: str, sample: list[str]) -> bool | None:
    """Whether a mark is a separator, rather than a gap, layout or a symbol; None if unclear."""
    divided = [cell for cell in sample if len(tokens(cell, mark)) > 1]
    found = Counter(token for cell in divided for token in tokens(cell, mark))
    if mark == " ":
        if is_molecular(sample) and all(_in_blocks(cell) for cell in divided):
            return False
    elif any(not part.strip() for cell in divided for part in cell.split(mark)[:-1]):
        return False
    if 2 * len(divided) < len(sample):  # then the other cells should be such tokens too
        return 2 * len(found.keys() & sample) > len(found)
    # Tokens are a vocabulary: most of the text is in those that come again.
    again = sum(len(token) * n for token, n in found.items() if n > 1 or len(token) == 1)
    recur = 2 * again > sum(len(token) * n for token, n in found.items())
    if not (recur or any(mark in cell for cell in divided)):
        return False  # the lines of a cell
    if mark not in ("-", ":"):
        return True if recur or found.total() < 50 else None
    # These two also occur within words, molecules and strings of states.
    if any(cell.endswith(mark) for cell in divided):
        return False
    if not recur:
        return False if max(found.values()) == 1 or is_molecular(sample) else None
    aligned = is_molecular(sample) and len(set(map(len, sample))) == 1
    return None if len(set(map(len, found))) > 1 and (aligned or _are_runs(found)) else True


def _in_blocks(cell: str) -> bool:
    """Whether white space only lays a molecule out, in lines or in blocks of ten."""
    return " " not in cell or min(map(len, cell.split()[:-1])) >= 10


def _are_runs(found: Counter[str]) -> bool:
    """Whether these are stretches of a string of states, such as HHH and EE."""
    tripled = any(re.search(r"([A-Za-z])\1\1", token) for token in found)
    return tripled or all(token.isalpha() and len(set(token)) == 1 for token in found)
