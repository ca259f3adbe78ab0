"""Finding the column, or the run of columns, that holds the sequences."""

import re
from collections.abc import Iterable
from statistics import fmean

from . import clues
from .clues import is_categorical, is_measurement
from .options import Column
from .table import Table

SHORTEST_RUN = 3
CLEARLY_LONGER = 2.5
Samples = dict[str, list[str]]


def given_columns(table: Table, sequence: Column | Iterable[Column]) -> list[str]:
    """The names of the columns that the `sequence` option stands for."""
    if isinstance(sequence, str) and ".." in sequence and sequence not in table.cells:
        ends = (table.resolve(end.strip(), "sequence") for end in sequence.split("..", 1))
        first, last = map(table.columns.index, ends)
        found = table.columns[first : last + 1]
    elif isinstance(sequence, str) or not isinstance(sequence, Iterable):
        found = [table.resolve(sequence, "sequence")]
    else:
        found = [table.resolve(column, "sequence") for column in sequence]
    if not found:
        raise table.ask(f"{sequence!r:.40} holds no column", "sequence", table.columns)
    return found


def as_option(table: Table, columns: list[str]) -> str | list[str]:
    """The shortest `sequence` option that stands for these columns."""
    if len(columns) == 1:
        return columns[0]
    start = table.columns.index(columns[0])
    adjacent = table.columns[start : start + len(columns)] == columns
    return "..".join([columns[0], columns[-1]]) if adjacent and ".." not in columns[0] else columns


def find(table: Table, offers: list[list[str]]) -> list[str]:
    """The one of the `candidates` that its name settles, or else the only one."""
    first = offers[0] if offers else []
    if len(offers) == 1 and (len(table.columns) == 1 or clues.named(first, clues.SEQUENCE)):
        return first
    measured = sum(is_measurement(table.sample(name)) for name in table.columns)
    if measured >= max(SHORTEST_RUN, len(table.columns) - 2) and not any(
        _is_varied(table.sample(offer[0])) for offer in offers
    ):
        raise table.error("These are measurements. Make them into symbols first, such as bins.")
    cause = "It is not clear which column holds the sequences"
    choices = [as_option(table, offer) for offer in offers]
    if len(first) == 1 and any(first[0] in run for run in _numbered(table.columns)):
        raise table.ask(cause, "sequence", choices)  # cdr3 is one of a kind with cdr1 and cdr2
    table.pick(cause, "sequence", choices)
    return first


def candidates(table: Table, label: str | None) -> list[list[str]]:
    """The columns and runs that may hold the sequences: just one, if the file is clear."""
    excluded = {label, *clues.named(table.columns, clues.LABEL[:1])}
    samples = {name: table.sample(name) for name in table.columns if name not in excluded}
    called = clues.named(samples, clues.SEQUENCE)
    # "seq" is also short for a sequence number.
    if called := [name for name in called if not _counts_rows(table.cells[name])]:
        return [[name] for name in called]
    for name, cells in list(samples.items()):
        other = clues.is_bookkeeping(name) or clues.named([name], clues.ID)
        if other or is_measurement(cells) or _counts_rows(table.cells[name]):
            del samples[name]
    runs = _runs(table, samples)
    in_runs = {name for run in runs for name in run}
    samples = {name: cells for name, cells in samples.items() if cells and name not in in_runs}
    varied = [name for name, cells in samples.items() if _is_varied(cells)]
    return runs + [[name] for name in (varied if runs else _likeliest(varied, samples))]


def _likeliest(varied: list[str], samples: Samples) -> list[str]:
    """A column that is far longer than the others; or else those that vary, or are long."""
    length = {name: fmean(map(len, cells)) for name, cells in samples.items()}
    least = CLEARLY_LONGER * max(map(length.__getitem__, varied), default=0)
    found = [name for name in samples if name in varied or length[name] >= least]
    if len(found) < 2:
        return found
    longest, second = sorted(found, key=length.__getitem__, reverse=True)[:2]
    # A description, an address or a hash may be long too, so only plain text wins by its length.
    plain = not any(re.search(r"[\s/]|[a-z]\d|\d[a-z]", cell) for cell in samples[longest])
    clear = longest in varied and plain and length[longest] >= CLEARLY_LONGER * length[second]
    return [longest] if clear else found


def _counts_rows(cells: list[str]) -> bool:
    first = 1 if cells[0] == "1" else 0
    return len(cells) > 2 and all(cell == str(row) for row, cell in enumerate(cells, first))


def _is_varied(cells: list[str]) -> bool:
    """Whether values differ from row to row, and are not short numbers or numbered names."""
    ids = sum(bool(re.fullmatch(r"\d{1,8}|(?!\d+$)[^\s,;|]{0,28}\d\.?\w{0,2}", c)) for c in cells)
    return not is_categorical(cells) and ids <= 0.9 * len(cells)


def _runs(table: Table, samples: Samples) -> list[list[str]]:
    """The runs of columns with one position each: numbered ones, or else those that are alike."""
    alike, numbered = _alike(table, samples), _numbered(samples)
    runs: list[list[str]] = []
    for run in numbered:
        around = next((other for other in alike if set(run) <= set(other)), None)
        if around and around.index(run[-1]) - around.index(run[0]) >= len(run):
            if around not in runs:  # Jan.01 and Jan.02 have Feb.01 between
                runs.append(around)
        elif around or not any(_holds_sequences(samples[name]) for name in run):
            runs += _orders(run)
    return runs if numbered else alike


def _holds_sequences(cells: list[str]) -> bool:
    return len(cells) > 2 and _is_varied(cells) and fmean(map(len, cells)) > 4


def _numbered(columns: Iterable[str]) -> list[list[str]]:
    """Columns whose names differ only in a number, as t1, t2 and t3 do."""
    by_stem: dict[str, list[str]] = {}
    for name in columns:
        if re.search(r"\d", name) and not name.startswith("column "):
            by_stem.setdefault(re.sub(r"[-+]?\d+", "#", name).casefold(), []).append(name)
    return [run for run in by_stem.values() if len(run) >= SHORTEST_RUN]


def _orders(run: list[str]) -> list[list[str]]:
    """The order of numbered columns; both, if the file's order may differ on purpose."""
    by_number = sorted(run, key=lambda name: list(map(float, re.findall(r"\d+", name))))
    signed = sorted(run, key=lambda name: list(map(float, re.findall(r"-?\d+", name))))
    if run in (by_number, signed):
        return [run]
    return [by_number] if run == sorted(run) else [by_number, run]  # t1, t10, t2 is an accident


def _alike(table: Table, samples: Samples) -> list[list[str]]:
    """Adjacent columns that draw on the same values."""
    runs: list[list[str]] = [[]]
    seen: set[str] = set()
    for name in table.columns:
        values = set(samples.get(name, ()))
        if not values or 2 * len(values & seen) < min(len(values), len(seen)):
            runs.append([])
            seen = set()
        if values:
            runs[-1].append(name)
            seen |= values
    return [run for run in runs if len(run) >= SHORTEST_RUN]
