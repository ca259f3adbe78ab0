"""What a user can say about a file."""

import param

from ...options import Options

FILE_NAME = "file name"
"""As `label`: each file holds one class, named after the file."""

Column = str | int


class ReadOptions(Options):
    """How to read a file. Whatever is None is found from the content.

    A column is given by its name, or by its position counted from 1 (from -1 at the end).
    `sequence` may be a list of columns or a range such as "t1..t20", `label` may be `FILE_NAME`,
    and the other columns may be False for none. `states` may be a dict.
    """

    noun = "read option"

    sequence = param.Parameter(doc="The column that holds the sequences, or one for each position.")
    label = param.Parameter(doc="The column, FASTA field or 'file name' that holds the classes.")
    ids = param.Parameter(label="Row names", doc="The column that names the rows.")
    group = param.Parameter(doc="With one row for each event: the column that says whose it is.")
    order = param.Parameter(doc="With one row for each event: the column to sort them by.")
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
    missing = param.String(None, doc="The text that marks a missing value, such as R's NA.")
    states = param.Parameter(label="State names", doc="Names for codes, as in 0=home,1=married.")
    fold_case = param.Boolean(False, doc="Take a and A for the same symbol.")
