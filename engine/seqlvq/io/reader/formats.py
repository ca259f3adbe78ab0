"""Recognising a file's format and reading its rows."""

import re

from . import copenhagen, delimited, fasta, header, workbook
from .options import ReadOptions
from .source import Source
from .table import Rows

# How the formats that we do not read begin. As one sequence a line, they would give nonsense.
_UNREAD: dict[str, bytes | str] = {
    "an old or encrypted Excel file": rb"\xd0\xcf\x11\xe0",
    "an OpenDocument file": rb"(?s)PK.{28}mimetypeapplication/vnd.oasis",
    "a bzip2, xz, zstd or 7z archive": rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf",
    "a Parquet, Arrow, HDF5 or NumPy file": rb"PAR1\x15|ARROW1\0|\x89HDF|\x93NUMPY",
    "an R, SPSS or Stata file": rb"(RDX\d\n)?X\n\0|\$FL[23]@|<stata_dta>",
    "PDF": rb"%PDF-",
    "FASTQ": r"@.*\n([-A-Za-z.*]+\n)++\+",
    "PIR": r">(P1|F1|D[LC13]|R[LC]|N[13]|XX);.*\n.*\n[^>]*\*\s*(>|\Z)",
    "GenBank or EMBL": r"LOCUS  |ID   \S.*;",
    "NEXUS": r"(?i)#NEXUS",
    "Clustal": r"CLUSTAL[ W]|(MUSCLE|PROBCONS|Kalign) .*alignment",
    "Stockholm": r"# STOCKHOLM",
    "PHYLIP": r"\d+[ \t]+\d+ *\n+\S+ +[-A-Za-z?.]{10}",
    "MSF": r"!![AN]A_MULTIPLE|PileUp\n",
    "SAM, VCF or GFF": r"@(HD|SQ)\t|##fileformat=VCF|##gff-version",
    "ARFF": r"(?i)(%.*\n\s*)*+@relation\s",
    "JSON": r'(\[\s*)?\{\s*"|\[\s*\[\s*"|\[\s*"[^]]*\]\s*\Z',
    "HTML or XML": r"(?i)<(\?xml|!doctype|html)",
    "RTF": r"\{\\rtf",
}


def read_rows(source: Source, given: ReadOptions) -> Rows:
    _refuse_unread(source, source.content)
    if workbook.is_workbook(source):
        book = workbook.Workbook(source)
        rows = header.as_rows(source, "xlsx", book.records(given.sheet), given)
        return rows._replace(sheets=tuple(book.sheets))
    _refuse_unread(source, source.text.lstrip())
    if copenhagen.is_copenhagen(source):
        return copenhagen.as_rows(source)
    if fasta.is_fasta(source):
        return fasta.as_rows(source, given.delimiter)
    delimiter = delimited.find_delimiter(source) if given.delimiter is None else given.delimiter
    source.settled["delimiter"] = delimiter
    return header.as_rows(source, "text", delimited.records(source, delimiter), given)


def _refuse_unread(source: Source, content: bytes | str) -> None:
    for kind, start in _UNREAD.items():
        if type(start) is type(content) and re.match(start, content):  # type: ignore[arg-type]
            raise source.error(f"This looks like {kind}. Convert it to FASTA, CSV or xlsx.")
