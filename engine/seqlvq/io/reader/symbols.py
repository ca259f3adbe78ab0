"""Turning the text of cells into sequences of symbols."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

from ...data.alphabet import Symbols
from ...errors import InputError, OptionName, counted, listing
from . import separators
from .options import ReadOptions
from .table import Table, sample_of


def from_texts(texts: list[str], given: ReadOptions, table: Table) -> list[Symbols]:
    """A sequence from each cell. This settles the separator, and whether there are gaps."""
    fasta = table.formats == {"FASTA"}
    sample = list(dict.fromkeys(sample_of(texts)))
    separator = given.separator
    if fasta and separator == " ":
        raise table.error("FASTA ignores spaces. Put tokens in a CSV file.")
    if separator is None:
        separator = "" if fasta else separators.find(sample, table)
    table.settled["separator"] = separator
    if separator:
        rows = (separators.tokens(text, separator) for text in texts)
        return [[token for token in row if token != given.missing] for row in rows]

    molecular = separators.is_molecular(sample)
    # In a molecule, white space is layout. In other text, only a line break is.
    layout = re.compile(r"\s" if molecular else r"[\r\n]")
    if spaced := sum(bool(layout.search(text)) for text in texts):
        table.note(f"Removed spaces or line breaks from {counted(spaced, 'sequence')}.")
        texts = [layout.sub("", text) for text in texts]
    if given.keep_gaps is None and any("-" in text or "." in text for text in texts):
        aligned = molecular and len(set(map(len, texts)) - {0}) == 1
        letters = re.sub(r"[-.*]", "", "".join(sample)).isalpha()
        gaps = aligned or (fasta and letters)
        table.settled["keep_gaps"] = table.guess("keep_gaps", not gaps)
    return list(texts)


def from_positions(rows: Sequence[Sequence[str]], table: Table) -> list[Symbols]:
    """One token from each cell. Empty cells are left out, so rows may differ in length."""
    # A table library writes 3 as 3.0 in just those columns that have an empty cell.
    token = {cell: re.sub(r"^(\d+)\.0$", r"\1", cell) for cell in set(chain.from_iterable(rows))}
    sequences: list[Symbols] = [[token[cell] for cell in row if cell] for row in rows]
    if holes := sum("" in row[: len(own)] for row, own in zip(rows, sequences, strict=True)):
        table.note(f"Left out empty cells inside {counted(holes, 'sequence')}.")
    return sequences


def rewritten(sequences: list[Symbols], given: ReadOptions, table: Table) -> list[Symbols]:
    """Without gaps, in one case and with the states' names, as far as the options ask."""
    if not table.settled.setdefault("keep_gaps", given.keep_gaps is not False):
        before = sum(map(len, sequences))
        sequences = _replaced(sequences, {"-": "", ".": ""})
        if removed := before - sum(map(len, sequences)):
            table.note(f"Removed {counted(removed, 'alignment gap')} ('-' or '.').")
    if given.fold_case:
        sequences = [s.upper() if isinstance(s, str) else [t.upper() for t in s] for s in sequences]
    return _replaced(sequences, state_names(given.states)) if given.states else sequences


def state_names(states: Any) -> dict[str, str]:
    """The `states` option, which is a dict or text such as "0=home,1=married"."""
    if isinstance(states, Mapping):
        found = {str(code): str(name) for code, name in states.items()}
    else:
        pairs = (entry.rpartition("=") for entry in str(states).split(","))
        found = {code.strip(): name.strip() for code, _, name in pairs}
    if not all(chain(*found.items())):
        raise InputError(OptionName("states"), f" must be like 0=home,1=away, not {states!r:.40}.")
    return found


def _replaced(sequences: list[Symbols], new: dict[str, str]) -> list[Symbols]:
    """Each symbol in `new` becomes its value there; "" removes it."""
    if all(isinstance(one, str) for one in sequences) and all(len(n) < 2 for n in new.values()):
        table = {ord(old): name for old, name in new.items() if len(old) == 1}
        return [str(sequence).translate(table) for sequence in sequences]
    return [[name for symbol in one if (name := new.get(symbol, symbol))] for one in sequences]


def twins(texts: Iterable[str], key: Callable[[str], str]) -> str:
    """Two of the distinct `texts` that have the same key, listed; "" if there are none."""
    seen: dict[str, str] = {}
    for text in texts:
        if seen.setdefault(key(text), text) != text:
            return listing([seen[key(text)], text])
    return ""
