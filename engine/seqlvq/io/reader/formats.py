"""Recognising a file's format and reading it into a table."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from ...data import chromosomes
from . import copenhagen, delimited, fasta, header
from .options import ReadOptions
from .source import COLUMNS, Source
from .table import Table
from .workbook import Workbook, is_workbook

# Read as one sequence a line, these would give nonsense without complaint.
_UNSUPPORTED = {
    "FASTQ": r"@.*\n[A-Za-z]+\n\+",
    "GenBank or EMBL": r"LOCUS  |ID   \S.*;",
    "a Clustal or Stockholm alignment": r"CLUSTAL |# STOCKHOLM",
    "ARFF": r"(%.*\n)*@(?i:relation) ",
    "JSON": r'(\[\s*)?\{\s*"|\[\s*["\[]\s*\S*"',
    "HTML or XML": r"<(?i:\?xml|!doctype|html)",
    "RTF": r"\{\\rtf",
}


class OpenFile:
    """A file whose rows are parsed only as far as they are asked for."""

    def __init__(self, source: Source, options: ReadOptions) -> None:
        self.source, self.options = source, options
        self.sheets: list[str] = []
        self.sheet: str | None = None
        self.delimiter = options.delimiter
        self.lines: list[int] = []
        self.rows: list[Sequence[str]] = []
        if source.content.startswith(b"\xd0\xcf\x11\xe0"):
            raise source.error("This is an old or encrypted Excel file. Save it as xlsx or CSV.")
        if is_workbook(source):
            book = Workbook(source)
            self.sheets, self.sheet = list(book.sheets), book.find_sheet(options.sheet)
            self.format, self._records = "xlsx", book.records(self.sheet)
            return
        for kind, start in _UNSUPPORTED.items():
            if re.match(start, "\n".join(source.head[:100])):
                raise source.error(f"This looks like {kind}. Convert it to FASTA, CSV or xlsx.")
        if copenhagen.is_copenhagen(source):
            self.format, self._records = "Copenhagen", copenhagen.records(source)
        elif fasta.is_fasta(source):
            self.format, self._records = "FASTA", fasta.records(source)
        else:
            if self.delimiter is None:
                self.delimiter = delimited.find_delimiter(source)
            self.format, self._records = "text", delimited.records(source, self.delimiter)

    def parse(self, count: int | None = None) -> bool:
        """Parse `count` more rows, by default all, and say whether more may follow."""
        seen = 0
        for line, cells in islice(self._records, count):
            seen += 1
            if len(cells) > COLUMNS:
                raise self.source.error(
                    f"There are more columns than the limit of {COLUMNS:,}.", line
                )
            if self.format == "FASTA" or "".join(cells).strip():
                self.lines.append(line)
                self.rows.append(tuple(cells))  # unlike lists, not visited by garbage collection
        return seen == count

    def table(self) -> Table:
        """The rows parsed so far."""
        if not self.rows:
            raise self.source.error("The file is empty.")
        if self.format == "FASTA":
            return fasta.as_table(self.source, self.lines, self.rows, self.delimiter)
        if self.format == "Copenhagen":
            return Table(self.source, self.format, list(chromosomes.COLUMNS), self.lines, self.rows)
        table = header.as_table(self.source, self.format, self.lines, self.rows, self.options)
        if len(self.sheets) > 1 and self.options.sheet is None:
            table.notes.append(f"Read the sheet {self.sheet!r}, one of {len(self.sheets)}.")
        return replace(table, delimiter=self.delimiter)
