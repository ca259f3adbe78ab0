"""What a user can say about a file, and the error that asks for it."""

from collections.abc import Iterable, Sequence
from typing import Any

import param

from ...errors import InputError, OptionName, listing
from ...errors import Note as Note
from ...options import Options

FILE_NAME = "file name"
"""As `label`: each file holds one class, named after the file."""

Column = str | int


class ReadOptions(Options):
    """How to read a file. Whatever is None is found from the content.

    A column is given by its name, or by its position counted from 1 (from -1 at the end).
    `sequence` may be a list of columns or a range such as "t1..t20", `label` may be `FILE_NAME`,
    and `label` and `ids` may be False for none.
    """

    noun = "read option"

    sequence = param.Parameter(doc="The column that holds the sequences, or one for each position.")
    label = param.Parameter(doc="The column, FASTA field or 'file name' that holds the classes.")
    ids = param.Parameter(label="Row names", doc="The column that names the rows.")
    separator = param.String(
        None, label="Symbols", doc="What separates tokens; without one, each character is a symbol."
    )
    header = param.Boolean(None, label="First row", doc="Whether the first row names the columns.")
    delimiter = param.String(None, doc="What separates columns, or the fields of a FASTA header.")
    keep_gaps = param.Boolean(
        None, label="- and .", doc="Whether - and . are symbols, or the gaps of an alignment."
    )
    sheet = param.String(None, doc="The sheet of a workbook.")
    encoding = param.String("utf-8", doc="The encoding of text; Excel on Windows uses cp1252.")
    fold_case = param.Boolean(False, doc="Put sequences in upper case; not if a and A differ.")


class ChoiceNeeded(InputError):
    """A file can be read in several ways: set the option `option` to one of `candidates`.

    `columns` holds all column names, once they are known.
    """

    def __init__(
        self,
        *parts: str,
        option: str = "",
        candidates: Iterable[Any] = (),
        columns: Iterable[str] = (),
    ) -> None:
        super().__init__(*parts)
        self.option, self.candidates, self.columns = option, list(candidates), list(columns)


def ask(
    where: str, cause: str, option: str, candidates: Sequence[Any], columns: Iterable[str] = ()
) -> ChoiceNeeded:
    parts = f"{where}: {cause}. Set ", OptionName(option), f" to one of {listing(candidates)}."
    return ChoiceNeeded(*parts, option=option, candidates=candidates, columns=columns)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
