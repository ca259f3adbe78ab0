"""Making plain sequences of the lists, arrays, tables and objects that Python users have."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from itertools import chain
from numbers import Real
from typing import Any

import numpy as np

from ..errors import InputError

Symbols = str | Sequence[str]
"""One sequence: a string, whose characters are its symbols, or a list of tokens."""

_NO_POSITIONS = {"id", "name", "label", "class", "sequence", "seq"}


def as_sequences(sequences: Any) -> list[Symbols]:
    """A list, array or column of sequences, or a table with a column for each position, checked.

    A sequence is a string, a Biopython `Seq` or `SeqRecord`, or tokens. Whole numbers become
    their digits, and None or NaN at either end is padding.
    """
    if isinstance(sequences, str | bytes) or not isinstance(sequences, Iterable):
        raise InputError("Expected a list of sequences; put a single sequence in a list.")
    if len(getattr(sequences, "shape", ())) == 2:
        found = _rows(sequences)
    else:
        found = sequences.tolist() if hasattr(sequences, "tolist") else list(sequences)
    kinds = set(map(type, found))
    if kinds <= {str}:
        return found
    if kinds == {list} and set(map(type, chain(*found))) <= {str} and all(chain(*found)):
        return list(map(list, found))
    return [_as_sequence(sequence, f"Sequence {index}") for index, sequence in enumerate(found)]


def _rows(table: Any) -> list[Any]:
    """The only column, or else the rows, provided that every column can be a position."""
    cells = np.asarray(table, dtype=object)
    if cells.shape[1] == 1:
        return cells[:, 0].tolist()
    columns = [set(map(str, column)) for column in cells.T]
    uses = Counter(chain.from_iterable(columns))
    for name, values in zip(getattr(table, "columns", range(len(columns))), columns, strict=True):
        # Positions share their symbols, whereas ids and whole sequences are a column's own.
        own = sum(uses[value] == 1 for value in values)
        apart = own > max(len(cells) / 2, 5) and own > 0.9 * len(values)
        if apart or str(name).lower() in _NO_POSITIONS:
            raise InputError(
                f"A table is read as one symbol in each column, but column {name!r:.40} holds "
                "something else. Pass only the column of sequences, or only the positions."
            )
    return [[None if isinstance(c, str) and not c else c for c in row] for row in cells.tolist()]


def _as_sequence(sequence: Any, where: str) -> Symbols:
    if isinstance(sequence, str):
        return str(sequence)
    if not isinstance(sequence, list | tuple | np.ndarray):
        from Bio.Seq import MutableSeq, Seq

        if isinstance(letters := getattr(sequence, "seq", sequence), Seq | MutableSeq):
            return str(letters)
    if not isinstance(sequence, Iterable) or isinstance(sequence, bytes | Set | Mapping):
        raise InputError(f"{where} is {sequence!r:.60}; expected a string or a list of tokens.")
    tokens = list(sequence)
    filled = [place for place, token in enumerate(tokens) if not _is_padding(token)]
    return [as_token(t, where) for t in tokens[filled[0] : filled[-1] + 1]] if filled else []


def _is_padding(token: Any) -> bool:
    # By its text, since pandas' NA refuses to be compared.
    return not isinstance(token, str) and str(token) in ("None", "nan", "<NA>")


def as_token(token: Any, where: str) -> str:
    if isinstance(token, str) and token:
        return str(token)
    # A column of whole numbers turns into floats as soon as it holds a NaN.
    if isinstance(token, Real) and not isinstance(token, bool) and float(token).is_integer():
        return str(int(token))  # type: ignore[call-overload]
    advice = " Fill a missing value with a symbol of its own." if _is_padding(token) else ""
    raise InputError(
        f"{where} holds {token!r:.40}; a token is a non-empty string or a whole number.{advice}"
    )
