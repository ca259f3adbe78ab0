"""Finding the labels and the ids."""

import re
from itertools import groupby

from ... import limits
from . import clues
from .clues import is_categorical, is_measurement
from .options import FILE_NAME
from .table import Table

Taken = set[str | None]
_PART = "(?:train|training|tr|test|testing|te|val|valid|validation|eval|dev)"
_PART_OF_NAME = re.compile(rf"^{_PART}[-_. ]|[-_. ]{_PART}(?=[-_. ]|$)", re.IGNORECASE)


def labels(table: Table, column: str) -> list[str]:
    """A column's cells, or the files' names. AMP.tr.fa and AMP.te.fa both hold the class AMP."""
    if column in table.cells:
        return table.intact(column)
    stems = {source: source.path.stem for source in {source for source, _ in table.places}}
    classes = {source: _PART_OF_NAME.sub("", stem) for source, stem in stems.items()}
    if len(set(classes.values())) == 1 < len(set(stems.values())):
        classes = stems  # that word is all that tells the files apart
    return [classes[source] for source, _ in table.places]


def candidates(table: Table, taken: Taken) -> list[str]:
    """The file name and the columns that divide the rows as labels would."""
    stems = labels(table, FILE_NAME)
    found = {FILE_NAME: stems} if len(set(stems)) > 1 else {}
    for name in _free(table, taken):
        cells = list(filter(None, table.cells[name]))
        if clues.is_bookkeeping(name) or is_measurement(table.sample(name)):
            continue
        # A class is often given twice: by the file's name, or as a number and a word in FASTA.
        given = found.values() if "FASTA" in table.formats else [stems]
        recurs = is_categorical(cells) and 2 <= len(set(cells)) <= limits.CLASSES
        if recurs and not any(_divide_alike(table.cells[name], other) for other in given):
            found[name] = table.cells[name]
    return list(found)


def _divide_alike(one: list[str], other: list[str]) -> bool:
    return len(set(zip(one, other, strict=True))) == len(set(one)) == len(set(other))


def find(table: Table, taken: Taken, offers: list[str]) -> str | None:
    """The column that is called like labels, or else the only one of the `candidates`."""
    if len(called := clues.named(_free(table, taken), clues.LABEL)) > 1:
        raise table.ask("Several columns are called like labels", "label", sorted(called))
    if called:
        return called[0]
    # A FASTA header need not hold a label at all, and the words of a description recur by chance.
    prose = table.settled.get("delimiter") == " " and "field 4" in table.cells
    if "FASTA" in table.formats and (prose or (len(offers) > 1 and FILE_NAME not in offers)):
        offers = [name for name in offers if name == FILE_NAME]
    cause = "It is not clear which column holds the labels"
    return table.pick(cause, "label", offers) if offers else None


def find_ids(table: Table, taken: Taken) -> str | None:
    """The column that is called like ids, or else an early one without repeats."""
    free = _free(table, taken)
    if called := clues.named(free, clues.ID) or [n for n in free if "id" in clues.words(n)]:
        return called[0]
    for name in free[:2]:
        if len(set(sample := table.sample(name))) == len(sample) > 0 and not is_measurement(sample):
            return table.guess("ids", name)
    return None


def ids(table: Table, column: str | None) -> list[str]:
    """Each row's id, or else its number in its file."""
    numbers = []
    for source, rows in groupby(source for source, _ in table.places):
        prefix = "" if source.name == table.name else f"{source.path.name}:"
        numbers += [f"{prefix}{number}" for number, _ in enumerate(rows, start=1)]
    cells = table.cells[column] if column else numbers
    return [cell or number for cell, number in zip(cells, numbers, strict=True)]


def _free(table: Table, taken: Taken) -> list[str]:
    return [name for name in table.columns if name not in taken]
