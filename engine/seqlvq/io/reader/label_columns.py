"""Finding the columns that hold the labels and the ids."""

from collections.abc import Sequence

from ... import limits
from . import names
from .options import FILE_NAME, Column, ask
from .sequence_columns import is_categorical, is_measurement
from .table import Table


def candidates(tables: Sequence[Table], taken: set[str]) -> list[str]:
    """The columns of all files, and the file name, that divide the rows as labels would."""
    shared = set.intersection(*(set(table.names) for table in tables)) - taken
    groupings: dict[tuple[int, ...], str] = {}
    for name in [FILE_NAME, *(name for name in tables[0].names if name in shared)]:
        if name != FILE_NAME:
            sample = [cell for table in tables for cell in table.sample(name)]
            if names.is_bookkeeping(name) or is_measurement(sample):
                continue
        cells = [cell for table in tables for cell in table.column(name)]
        codes = {value: code for code, value in enumerate(dict.fromkeys(cells))}
        filled = [cell for cell in cells if cell]
        recurs = name == FILE_NAME or is_categorical(filled)
        if recurs and 2 <= len(codes) - ("" in codes) <= limits.CLASSES:
            # Of columns that divide the rows alike, the first will do.
            groupings.setdefault(tuple(map(codes.__getitem__, cells)), name)
    return list(groupings.values())


def find(tables: Sequence[Table], taken: set[str], found: list[str]) -> list[str | None]:
    """Each file's label column: the one called so, or else the only candidate."""
    by_name = [names.named(set(table.names) - taken, names.LABEL) for table in tables]
    first = tables[0]
    for table, own in zip(tables, by_name, strict=True):
        if len(own) > 1:
            cause = "Several columns are called like labels"
            raise ask(table.source.name, cause, "label", sorted(own), table.names)
    if any(by_name):
        return [own[0] if own else None for own in by_name]
    if any(table.prose for table in tables):
        found = [name for name in found if name == FILE_NAME]
    if len(found) > 1 and (first.format != "FASTA" or FILE_NAME in found):
        cause = "It is not clear which column holds the labels"
        raise ask(first.source.name, cause, "label", found, first.names)
    # A FASTA header need not hold a label at all, so several candidates are no error.
    return [found[0] if len(found) == 1 else None] * len(tables)


def find_ids(table: Table, given: Column | None, taken: set[str | None]) -> str | None:
    """The given column, one called like ids, or else the first free one without repeats."""
    if given is not None:
        return None if given is False else table.resolve(given, "ids")
    free = [name for name in table.names if name not in taken]
    by_name = names.named(free, names.ID) or [name for name in free if "id" in names.words(name)]
    unique = (
        name
        for name in free[:2]
        if len(set(sample := table.sample(name))) == len(sample) > 0 and not is_measurement(sample)
    )
    return by_name[0] if by_name else next(unique, None)
