"""Excel workbooks (xlsx)."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice, repeat
from typing import Any

from ...errors import InputError
from .cells import UNCALCULATED
from .names import header_names
from .options import ask
from .source import Records, Source

EXCEL_ROWS = 2**20
CELL_BYTES = 16  # less than any stored cell takes, so that only far-off stray cells are refused
_NO_RESULT = re.compile(rb"</f>(<v ?/>|<v></v>)?</c>")


def is_workbook(source: Source) -> bool:
    return source.content.startswith(b"PK\x03\x04")


class Workbook:
    def __init__(self, source: Source) -> None:
        self.source = source
        with self._guard():
            # zipfile never unpacks more than these stated sizes.
            archive = zipfile.ZipFile(io.BytesIO(source.content))
            parts = archive.infolist()
            source.check_size(sum(part.file_size for part in parts), "Unpacked, the workbook")
            self.sheets = self._load(results=True)
            # A formula without a result looks empty, and only a second reading tells them apart.
            sheets = (part for part in parts if part.filename.startswith("xl/worksheets/"))
            lacks_results = any(_NO_RESULT.search(archive.read(part)) for part in sheets)
            self._formulas = self._load(results=False) if lacks_results else {}

    def _load(self, results: bool) -> dict[str, Any]:
        import openpyxl

        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            book = openpyxl.load_workbook(
                io.BytesIO(self.source.content), read_only=True, data_only=results, keep_links=False
            )
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # the stated size is often wrong, and would cut rows off
        return {sheet.title: sheet for sheet in book.worksheets}

    def find_sheet(self, given: str | None) -> str:
        """The given sheet, or the only visible one with content, or else with a header."""
        if given is not None and given in self.sheets:
            return given
        if given is not None:
            raise ask(
                self.source.name, f"No sheet is called {given!r:.40}", "sheet", [*self.sheets]
            )
        visible = [title for title, sheet in self.sheets.items() if sheet.sheet_state == "visible"]
        heads = {title: [row for _, row in islice(self.records(title), 20)] for title in visible}
        filled = [title for title in visible if heads[title]]
        tables = [title for title in filled if max(map(header_names, heads[title])) > 1] or filled
        if not tables:
            raise self.source.error("The workbook is empty.")
        if len(tables) > 1:
            raise ask(self.source.name, "Several sheets hold data", "sheet", tables)
        return tables[0]

    def records(self, title: str) -> Records:
        formulas = self._formulas[title].iter_rows() if self._formulas else repeat(())
        n_cells = 0
        with self._guard():
            for line, row in enumerate(self.sheets[title].iter_rows(), start=1):
                n_cells += len(row)
                self.source.check_size(n_cells * CELL_BYTES, "With its empty cells, the sheet")
                self.source.check_count(line, EXCEL_ROWS, "rows")
                cells = ["" if cell.value is None else _shown(cell) for cell in row]
                for position, cell in enumerate(next(formulas)):
                    if cell.data_type == "f" and row[position].data_type == "n":
                        cells[position] = cells[position] or UNCALCULATED
                while cells and not cells[-1]:
                    cells.pop()
                if cells:
                    yield line, cells

    @contextmanager
    def _guard(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except Exception as error:  # openpyxl lets through whatever its parsers raise
            raise self.source.error("This is not an xlsx workbook, or it is damaged.") from error


def _shown(cell: Any) -> str:
    """A cell's text as the spreadsheet shows it, so that 12 in the format 0000 is 0012."""
    value = cell.value
    if isinstance(value, bool):
        return str(value).upper()
    if not isinstance(value, int | float) or value % 1:
        return str(value)
    if abs(value) >= 1e15:
        return f"{value:.5E}"  # Excel keeps only 15 digits, so the rest would be wrong
    digits = len(cell.number_format) if re.fullmatch("0+", cell.number_format) else 1
    return str(int(value)).zfill(digits)
