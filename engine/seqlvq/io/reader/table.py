"""Named columns of text: what all the files of one reading are stacked into."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from ...errors import InputError, counted
from ..spreadsheet import DESTROYED, clean
from .clues import key, role
from .messages import Subject
from .options import FILE_NAME, Column
from .source import CELLS, Source

Lines = dict[int, Sequence[str]]
"""The cells of each row, by its line number."""


class Rows(NamedTuple):
    """One file's content. A row may be shorter than `names`, and a name may be empty."""

    source: Source
    format: str
    names: list[str]
    lines: Lines
    sheets: tuple[str, ...] = ()


class Table(Subject):
    def __init__(self, files: Sequence[Rows], missing: str | None) -> None:
        """A cell with the text `missing` counts as empty."""
        super().__init__(files[0].source.name if len(files) == 1 else counted(len(files), "file"))
        self.formats = {file.format for file in files}
        self.places = [(file.source, line) for file in files for line in file.lines]
        self.cells: dict[str, list[str]] = {}
        start = 0
        for file in files:
            self.notes += file.source.notes
            self.guesses += [guess for guess in file.source.guesses if guess not in self.guesses]
            self.settled = file.source.settled | self.settled
            names = self._names(file) if len(file.names) > 1 or len(files) == 1 else ["sequence"]
            if self.cells and self.cells.keys().isdisjoint(names):
                raise file.source.error("Its columns are not those of the files before it.")
            file.source.check_count(len({*self.cells, *names}) * len(self), CELLS, "cells")
            columns = zip_longest(*file.lines.values(), fillvalue="")
            for name, cells in zip_longest(names, columns, fillvalue=()):
                if name:
                    column = self.cells.setdefault(name, [""] * len(self))
                    column[start : start + len(cells)] = _cleaned(cells, missing)
            start += len(file.lines)
        self.columns = list(self.cells)

    def _names(self, file: Rows) -> list[str]:
        """Distinct names; where a file before it has such a column, that one's."""
        uses = Counter(file.names)
        names = [
            f"{name} (column {number})" if name and uses[name] > 1 else name or f"column {number}"
            for number, name in enumerate(file.names, start=1)
        ]
        earlier = {role(name): name for name in self.cells.keys() - names}
        return [name if name in self.cells else earlier.pop(role(name), name) for name in names]

    def __len__(self) -> int:
        return len(self.places)

    def error_in(self, row: int, *parts: str) -> InputError:
        source, line = self.places[row]
        return source.error(*parts, line=line)

    def sample(self, name: str) -> list[str]:
        return sample_of(self.cells[name])

    def intact(self, name: str) -> list[str]:
        """A column of sequences or labels, unless a spreadsheet has destroyed a cell of it."""
        if cell := next(filter(DESTROYED.fullmatch, self.cells[name]), None):
            raise self.error_in(
                self.cells[name].index(cell),
                f"{name!r:.40} holds {cell!r:.30}: a spreadsheet took text for a formula, a number "
                "or a date, or saved a formula without its result. Enter it again as text.",
            )
        return self.cells[name]

    def resolve(self, column: Column, option: str) -> str:
        """The name of a column that is given by its name, in any case, or by its position."""
        text = str(column)
        if text in self.cells:
            return text
        if text.removeprefix("-").isdecimal() and len(text) < 9:
            fields = [name for name in self.columns if name.startswith("field ")]
            places = fields if "FASTA" in self.formats else self.columns
            if 1 <= abs(number := int(text)) <= len(places):
                return places[number - 1 if number > 0 else number]
        elif key(text) == key(FILE_NAME) and option == "label":
            return FILE_NAME
        elif len(alike := [name for name in self.columns if key(name) == key(text)]) == 1:
            return alike[0]
        raise self.ask(f"There is no column {text!r:.40}", option, self.columns)


def sample_of(cells: list[str]) -> list[str]:
    """The filled cells among a few hundred from all over a column."""
    return list(filter(None, cells[:: 1 + len(cells) // 500]))


def _cleaned(cells: Sequence[str], missing: str | None) -> list[str]:
    found = list(map(clean, cells))
    if not all(map(str.isascii, found)):
        # What looks the same is the same: an accent stored apart, or a no-break space.
        found = [unicodedata.normalize("NFC", cell).replace("\xa0", " ") for cell in found]
    return ["" if cell == missing else cell for cell in found] if missing else found
