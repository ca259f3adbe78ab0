"""Excel workbooks (xlsx)."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta
from itertools import islice
from typing import Any

from ... import limits
from ...errors import InputError
from ..spreadsheet import UNCALCULATED
from .clues import header_names
from .source import Records, Source

CELL_BYTES = 16  # less than any stored cell takes, so that only far-off stray cells are refused
# A program that writes formulas leaves their results empty, or puts 0 and asks for a calculation.
_NO_RESULTS = re.compile(rb'CalcOnLoad="(1|true)"|(?<!t="str")><f>[^<]*</f>(<v ?/>|<v></v>)?</c>')
# Strict Open XML is the same but for its namespaces, which openpyxl does not know.
_STRICT = re.compile(rb"purl.oclc.org/ooxml/(spreadsheetml|officeDocument)/")


def is_workbook(source: Source) -> bool:
    return source.content.startswith(b"PK\x03\x04")


class Workbook:
    def __init__(self, source: Source) -> None:
        import openpyxl

        self.source = source
        plain, calculated = io.BytesIO(), True
        with self._guard(), warnings.catch_warnings(action="ignore"):  # about styles and the like
            archive = zipfile.ZipFile(io.BytesIO(source.content))
            # zipfile never unpacks more than these stated sizes.
            size = sum(part.file_size for part in archive.infolist())
            source.check_size(size, "Unpacked, the workbook")
            with zipfile.ZipFile(plain, "w") as copy:
                for name in archive.namelist():
                    xml = archive.read(name)
                    calculated = calculated and not _NO_RESULTS.search(xml)
                    copy.writestr(name, _STRICT.sub(rb"schemas.openxmlformats.org/\1/2006/", xml))
            book = openpyxl.load_workbook(
                plain, read_only=True, data_only=calculated, keep_links=False
            )
        self.sheets = {sheet.title: sheet for sheet in book.worksheets}

    def _find_sheet(self) -> str:
        """The only visible sheet with a header, or else with any content."""
        if len(self.sheets) == 1:
            return next(iter(self.sheets))
        visible = [title for title, sheet in self.sheets.items() if sheet.sheet_state == "visible"]
        heads = {title: [row for _, row in islice(self.records(title), 20)] for title in visible}
        filled = [title for title in visible if heads[title]] or visible[:1]
        tables = [title for title in filled if any(header_names(row) > 1 for row in heads[title])]
        return self.source.pick("Several sheets may hold the data", "sheet", tables or filled)

    def records(self, title: str | None = None) -> Records:
        title = self.source.settled["sheet"] = self._find_sheet() if title is None else title
        if title not in self.sheets:
            raise self.source.ask(f"No sheet is called {title!r:.40}", "sheet", [*self.sheets])
        sheet, n_cells = self.sheets[title], 0
        sheet.reset_dimensions()  # the stated size is often wrong, and would cut rows off
        with self._guard():
            for line, row in enumerate(sheet.iter_rows(), start=1):
                n_cells += len(row)
                self.source.check_size(n_cells * CELL_BYTES, "With its empty cells, the sheet")
                self.source.check_count(line - 1, limits.ROWS, "rows")
                cells = ["" if cell.value is None else _shown(cell) for cell in row]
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
            cause = "This is a zip archive but no xlsx workbook, or it is damaged."
            raise self.source.error(cause) from error


def _shown(cell: Any) -> str:
    """A cell's text as the spreadsheet shows it, so that 12 in the format 0000 is 0012."""
    value = cell.value
    if cell.data_type == "f":
        return UNCALCULATED
    if isinstance(value, str):  # the file spells a carriage return as _x000D_
        return re.sub("_x00([01][0-9A-F])_", lambda code: chr(int(code[1], 16)), value)
    if isinstance(value, timedelta):
        value = datetime(1900, 1, 1) + value
    if isinstance(value, time):
        value = datetime.combine(date(1900, 1, 1), value)
    if isinstance(value, date):  # always in the one form that `DESTROYED` knows
        return f"{value:%Y-%m-%d %H:%M:%S}"
    if isinstance(value, bool) or value % 1:
        return str(value).upper()
    if abs(value) >= 1e15:
        return f"{value:.5E}"  # Excel keeps only 15 digits, so the rest would be wrong
    digits = len(cell.number_format) if re.fullmatch("0+", cell.number_format) else 1
    return str(int(value)).zfill(digits)
