"""What a comparison, a tuning and a sweep's ranking have in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from .. import markup
from .basis import Basis


class Result(ABC):
    """A table and a verdict that say what they are a result of."""

    basis: Basis

    @property
    @abstractmethod
    def verdict(self) -> str:
        """The answer, in plain sentences."""

    @property
    @abstractmethod
    def remarks(self) -> Sequence[str]:
        """How the table was measured, and anything that was left out."""

    @abstractmethod
    def table(self) -> list[list[str]]:
        """The table to read: a row of headings, and then the cells."""

    @abstractmethod
    def columns(self) -> dict[str, list[Any]]:
        """The table as plain values, for `export.result_csv` or a data frame."""

    def __repr__(self) -> str:
        table = self.table()
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        lines = ["  ".join(map(str.ljust, row, widths, strict=False)).rstrip() for row in table]
        return "\n".join([str(self.basis), "", *lines, "", *self.remarks, self.verdict])

    def _repr_html_(self) -> str:
        headings, *rows = self.table()
        shown = rows[: markup.MOST_ROWS]
        return markup.card(
            self.verdict,
            markup.line(self.basis),
            markup.table(headings, shown),
            markup.rest(len(rows), len(shown), "rows"),
            *map(markup.line, self.remarks),
        )


def listed(words: Sequence[str], last: str = "and") -> str:
    """As in "a, b and c"."""
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else words[0]
