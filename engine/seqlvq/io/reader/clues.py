"""What a column's name and its values say about it."""

import re
from collections.abc import Iterable, Sequence

# In order of preference. A name of an earlier group settles a choice against a later one.
SEQUENCE = ({"sequence", "sequences"}, {"seq", "seqs"})
LABEL = (
    {"label", "labels", "class", "classes", "classlabel", "classname"},
    {"target", "category", "y"},
)
ID = ({"id", "ids", "identifier"}, {"accession", "name"})
MOLECULE = ({"dna", "rna", "peptide", "protein", "cdr3"},)
EVENT = ({"event", "eventname", "eventtype", "activity", "conceptname"}, {"action", "state"})

# Words that mark a row as the header, but do not settle which column is which.
_HEADER_WORDS = {
    *(name for group in (*SEQUENCE, *LABEL, *ID) for name in group if len(name) > 1),
    *MOLECULE[0],
    *("string", "word", "text", "tokens", "events", "event", "activity"),
    *("type", "group", "family", "species", "language"),
}
GROUP_WORDS = {"id", "pid", "case", "trace", "session", "user", "person", "patient", "subject"}
_ORDER_WORDS = {
    *("time", "timestamp", "date", "datetime", "year", "month", "week", "day", "age", "wave"),
    *("t", "ts", "step", "order", "position", "period", "visit", "seq"),
}
_BOOKKEEPING = {"id", "index", "length", "len", "split", "fold", "date", "comment"}
_MEASUREMENT = re.compile(
    r"[-+]?\d*[.,]\d*[1-9]0*([eE][-+]?\d+)?|\d{4}[-/]\d\d[-/]\d\d.*|\d\d?[./]\d\d?[./]\d{4}.*"
)


def is_categorical(cells: Sequence[str]) -> bool:
    """Whether values recur, as labels do."""
    distinct = len(set(cells))
    return distinct < len(cells) and distinct <= len(cells) / 2 + 1


def is_measurement(cells: Sequence[str]) -> bool:
    """Whether most values are fractional numbers or dates."""
    return 2 * sum(bool(_MEASUREMENT.fullmatch(cell)) for cell in cells) > len(cells)


def key(name: str) -> str:
    """A name without case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", name.casefold())


def words(name: str) -> set[str]:
    return set(re.split(r"[\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold()))


def named(names: Iterable[str], groups: tuple[set[str], ...]) -> list[str]:
    """The names in the first of `groups` that has any."""
    keys = {name: key(name.partition(" (column ")[0]) for name in names}
    for group in groups:
        if found := [name for name in keys if keys[name] in group]:
            return found
    return []


def role(name: str) -> str:
    """The same for names that mean the same column in different files, such as Class and label."""
    if named([name], SEQUENCE):
        return "sequence"
    return "label" if named([name], LABEL[:1]) else key(name)


def is_bookkeeping(name: str) -> bool:
    """Whether a column of this name holds neither sequences nor labels."""
    return bool(words(name) & _BOOKKEEPING) or key(name) in ("time", "timestamp", "ts")


def is_order(name: str) -> bool:
    return bool(words(name) & _ORDER_WORDS) and not words(name) & GROUP_WORDS


def header_names(cells: Iterable[str], given: frozenset[str] = frozenset()) -> int:
    """How many cells are usual column names, or among the keys of the names that were `given`."""
    short = [cell.strip() for cell in cells if 0 < len(cell) < 60]
    return sum(
        key(cell) in _HEADER_WORDS
        or key(cell) in given
        or (len(words(cell)) <= 3 and "sequence" in words(cell))
        for cell in short
    )
