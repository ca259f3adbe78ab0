"""Named columns of text: what every format is read into."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from .cells import clean
from .names import key
from .options import FILE_NAME, Column, ask
from .source import Source


@dataclass
class Table:
    source: Source
    format: str
    names: list[str]
    lines: list[int]
    rows: list[Sequence[str]]  # a row may be shorter than `names`
    notes: list[str] = field(default_factory=list)
    header: bool | None = None
    delimiter: str | None = None
    prose: bool = False

    def __post_init__(self) -> None:
        uses = Counter(self.names)
        self.names = [
            f"{name} (column {number})" if name and uses[name] > 1 else name or f"column {number}"
            for number, name in enumerate(self.names, start=1)
        ]
        self._positions = {name: position for position, name in enumerate(self.names)}
        self._columns: dict[str, list[str]] = {}

    def column(self, name: str) -> list[str]:
        if name not in self._positions and name == FILE_NAME:
            return [self.source.path.stem] * len(self.rows)
        if name not in self._columns:
            self._columns[name] = self._cells(name, self.rows)
        return self._columns[name]

    def sample(self, name: str) -> list[str]:
        """The filled cells among a few hundred rows from all over the table."""
        cells = self._cells(name, self.rows[:: 1 + len(self.rows) // 500])
        return [cell for cell in cells if cell]

    def _cells(self, name: str, rows: list[Sequence[str]]) -> list[str]:
        position = self._positions[name]
        cells = [clean(row[position]) if position < len(row) else "" for row in rows]
        if all(map(str.isascii, cells)):
            return cells
        # What looks the same is the same: an accent stored apart, or a no-break space.
        return [unicodedata.normalize("NFC", cell).replace("\xa0", " ") for cell in cells]

    def resolve(self, column: Column, option: str) -> str:
        """The name of a column that is given by its name, in any case, or by its position."""
        text = str(column)
        if text in self._positions:
            return text
        if text.removeprefix("-").isdecimal() and len(text) < 9:
            places = [name for name in self.names if name.startswith("field ")]
            places = places if self.format == "FASTA" else self.names
            if 1 <= abs(number := int(text)) <= len(places):
                return places[number - (number > 0)]
        elif key(text) == key(FILE_NAME) and option == "label":
            return FILE_NAME
        elif len(alike := [name for name in self.names if key(name) == key(text)]) == 1:
            return alike[0]
        raise ask(
            self.source.name, f"There is no column {text!r:.40}", option, self.names, self.names
        )
