"""Finding the column, or the run of columns, that holds the sequences."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from statistics import fmean

from . import names
from .options import Column, ask
from .table import Table

SHORTEST_RUN = 3
CLEARLY_LONGER = 2.5
_MEASUREMENT = re.compile(r"[-+]?\d*[.,]\d*[1-9]\d*([eE][-+]?\d+)?|\d{4}-\d\d-\d\d.*")
_NUMBER = re.compile(r"\d+(\.0)?")


def is_categorical(cells: Sequence[str]) -> bool:
    """Whether values recur, as labels do."""
    distinct = len(set(cells))
    return distinct < len(cells) and distinct <= len(cells) / 2 + 1


def is_measurement(cells: Sequence[str]) -> bool:
    """Whether most values are fractional numbers or dates."""
    return 2 * sum(bool(_MEASUREMENT.fullmatch(cell)) for cell in cells) > len(cells)


def given_columns(table: Table, sequence: Column | Iterable[Column]) -> list[str]:
    """The names of the columns that the `sequence` option stands for."""
    if isinstance(sequence, str) and ".." in sequence and sequence not in table.names:
        first, last = (
            table.names.index(table.resolve(end.strip(), "sequence"))
            for end in sequence.split("..", 1)
        )
        found = table.names[first : last + 1]
    elif isinstance(sequence, str) or not isinstance(sequence, Iterable):
        found = [table.resolve(sequence, "sequence")]
    else:
        found = [table.resolve(column, "sequence") for column in sequence]
    if not found:
        cause = f"{sequence!r:.40} holds no column"
        raise ask(table.source.name, cause, "sequence", table.names, table.names)
    return found


def as_option(table: Table, columns: list[str]) -> str | list[str]:
    """The shortest `sequence` option that stands for these columns."""
    if len(columns) == 1:
        return columns[0]
    start = table.names.index(columns[0])
    adjacent = table.names[start : start + len(columns)] == columns
    return "..".join([columns[0], columns[-1]]) if adjacent and ".." not in columns[0] else columns


def candidates(table: Table, taken: Iterable[str | None] = ()) -> list[list[str]]:
    """The columns and runs that may hold the sequences: just one, if the file is clear."""
    if table.format in ("FASTA", "Copenhagen"):
        return [table.names[-1:]]
    excluded = {*taken, *names.named(table.names, names.LABEL[:1])}
    free = [name for name in table.names if name not in excluded]
    # "seq" is also short for a sequence number.
    by_name = [n for n in names.named(free, names.SEQUENCE) if not _counts_rows(table.sample(n))]
    if by_name:
        return [[name] for name in by_name]

    samples = {name: table.sample(name) for name in free if not names.is_bookkeeping(name)}
    samples = {
        name: cells
        for name, cells in samples.items()
        if not is_measurement(cells) and not _counts_rows(cells)
    }
    runs = _numbered_runs(samples) or _similar_runs(table, samples)
    for name in [*(name for run in runs for name in run), *names.named(free, names.ID)]:
        samples.pop(name, None)
    samples = {name: cells for name, cells in samples.items() if cells}
    varied = {name: cells for name, cells in samples.items() if not is_categorical(cells)}
    if runs:
        return runs + [[name] for name, cells in varied.items() if not _is_id(cells)]
    return [[name] for name in _likeliest(varied, samples)]


def _likeliest(varied: dict[str, list[str]], samples: dict[str, list[str]]) -> list[str]:
    length = {name: fmean(map(len, cells)) for name, cells in samples.items()}
    found = [name for name, cells in varied.items() if not _is_id(cells)]
    if not found:  # the sequences themselves recur, or are short numbers
        found = [name for name, cells in samples.items() if name not in varied or _digits(cells)]
        if varied and len(found) < len(samples):
            return list(samples)
    if found:  # a far longer column whose values recur may be the sequences too
        least = CLEARLY_LONGER * max(map(length.__getitem__, found))
        if rivals := [name for name in samples if name not in varied and length[name] >= least]:
            return found + rivals
    if len(found) < 2:
        return found
    longest, second = sorted(found, key=length.__getitem__, reverse=True)[:2]
    # A description, an address or a hash may be long too, so only plain text wins by its length.
    plain = not any(re.search(r"[\s/]|[a-z]\d|\d[a-z]", cell) for cell in samples[longest])
    return [longest] if plain and length[longest] >= CLEARLY_LONGER * length[second] else found


def _digits(cells: Sequence[str]) -> bool:
    return all(map(_NUMBER.fullmatch, cells))


def _counts_rows(cells: Sequence[str]) -> bool:
    """Whether these are row numbers: whole numbers in even steps."""
    if len(cells) < 3 or not all(re.fullmatch(r"0|[1-9]\d{0,8}", cell) for cell in cells):
        return False
    steps = {int(after) - int(before) for before, after in pairwise(cells)}
    return len(steps) == 1 and min(steps) > 0


def _is_id(cells: Sequence[str]) -> bool:
    """Whether these are short numbers, or short names with a number in them."""
    numbered = sum(bool(re.fullmatch(r"[^\s,;|]*\d\.?\w{0,2}", cell)) for cell in cells)
    return numbered > 0.9 * len(cells) and fmean(map(len, cells)) < (9 if _digits(cells) else 30)


def _numbered_runs(columns: Iterable[str]) -> list[list[str]]:
    """Columns whose names differ only in a number, as t1, t2 and t3 do."""
    by_stem: dict[str, list[str]] = {}
    for name in columns:
        if re.search(r"\d", name) and not name.startswith("column "):
            by_stem.setdefault(re.sub(r"[-+]?\d+", "#", name).casefold(), []).append(name)
    return [order for run in by_stem.values() if len(run) >= SHORTEST_RUN for order in _orders(run)]


def _orders(run: list[str]) -> list[list[str]]:
    """The order of numbered columns; both, if the file's order may differ on purpose."""

    def numbered(pattern: str) -> list[str]:
        return sorted(run, key=lambda name: [float(part) for part in re.findall(pattern, name)])

    by_number = numbered(r"\d+")
    if run in (by_number, numbered(r"-?\d+")):
        return [run]
    return [by_number] if run == sorted(run) else [by_number, run]  # t1, t10, t2 is an accident


def _similar_runs(table: Table, samples: dict[str, list[str]]) -> list[list[str]]:
    """Adjacent columns that draw on the same values."""
    runs: list[list[str]] = [[]]
    seen: set[str] = set()
    for name in table.names:
        values = set(samples.get(name, ()))
        if not values or 2 * len(values & seen) < min(len(values), len(seen)):
            runs.append([])
            seen = set()
        if values:
            runs[-1].append(name)
            seen |= values
    return [run for run in runs if len(run) >= SHORTEST_RUN]


def find(table: Table, found: list[list[str]]) -> list[str]:
    """The only candidate, or else the error that lists them."""
    if len(found) == 1:
        return found[0]
    choices = [as_option(table, columns) for columns in found] or table.names
    cause = "It is not clear which column holds the sequences"
    raise ask(table.source.name, cause, "sequence", choices, table.names)
