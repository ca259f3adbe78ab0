"""Symbols, and sequences of them as integer codes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, repeat

import numpy as np

from .. import limits
from ..errors import InputError, listing
from .conversion import Symbols as Symbols
from .conversion import as_sequences as as_sequences
from .conversion import as_token


@dataclass(frozen=True, eq=False)
class Encoded:
    """Sequences packed end to end: number i is `codes[offsets[i]:offsets[i + 1]]`."""

    codes: np.ndarray  # int32
    offsets: np.ndarray  # int64, one longer than the number of sequences

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> np.ndarray:
        return self.codes[self.offsets[index] : self.offsets[index + 1]]

    def take(self, indices: np.ndarray) -> Encoded:
        """The sequences at `indices`, in that order."""
        lengths = self.lengths[indices]
        offsets = np.concatenate(([0], np.cumsum(lengths)))
        shifts = np.repeat(self.offsets[indices] - offsets[:-1], lengths)
        return Encoded(self.codes[shifts + np.arange(offsets[-1])], offsets)


class Alphabet:
    """Distinct symbols in a fixed order; a symbol's code is its position.

    >>> Alphabet("ACGT").encode(["GA", "T"]).codes
    array([2, 0, 3], dtype=int32)
    """

    def __init__(self, symbols: Iterable[str]) -> None:
        self.symbols = tuple(as_token(symbol, "The alphabet") for symbol in symbols)
        limits.check(
            len(self.symbols),
            limits.SYMBOLS,
            "different symbols",
            "Merge rare symbols, or check that the sequences are split as you meant.",
        )
        self._codes = {symbol: code for code, symbol in enumerate(self.symbols)}
        if len(self._codes) < len(self.symbols):
            twice = next(s for code, s in enumerate(self.symbols) if self._codes[s] != code)
            raise InputError(f"The symbol {twice!r} is in the alphabet twice.")

    @classmethod
    def of(cls, sequences: Iterable[Symbols]) -> Alphabet:
        """The symbols that occur in `sequences`, sorted."""
        return cls(sorted(set(chain.from_iterable(sequences))))

    def index(self, symbol: str) -> int:
        if symbol not in self._codes:
            raise self._foreign(symbol)
        return self._codes[symbol]

    def _foreign(self, symbol: str) -> InputError:
        return InputError(f"The symbol {symbol!r:.40} is not one of {listing(self, 25)}.")

    def encode(self, sequences: Sequence[Symbols], *, unknown: bool = False) -> Encoded:
        """Integer codes. A foreign symbol is an error, or with `unknown` the code `len(self)`."""
        offsets = np.zeros(len(sequences) + 1, np.int64)
        np.cumsum(np.fromiter(map(len, sequences), np.int64, len(sequences)), out=offsets[1:])
        if set(map(type, sequences)) <= {str}:
            text = "".join(sequences).encode("utf-32-le", "surrogatepass")  # type: ignore[arg-type]
            codes = self._by_code_point.take(np.frombuffer(text, np.uint32), mode="clip")
        else:
            found = map(self._codes.get, chain.from_iterable(sequences), repeat(len(self)))
            codes = np.fromiter(found, np.int32, offsets[-1])
        if not unknown and codes.max(initial=-1) == len(self):
            raise self._foreign(next(s for s in chain.from_iterable(sequences) if s not in self))
        return Encoded(codes, offsets)

    @cached_property
    def _by_code_point(self) -> np.ndarray:
        points = {ord(symbol): code for symbol, code in self._codes.items() if len(symbol) == 1}
        table = np.full(max(points, default=0) + 2, len(self), np.int32)
        table[list(points)] = list(points.values())
        return table

    def __len__(self) -> int:
        return len(self.symbols)

    def __iter__(self) -> Iterator[str]:
        return iter(self.symbols)

    def __getitem__(self, code: int) -> str:
        return self.symbols[code]

    def __contains__(self, symbol: object) -> bool:
        return symbol in self._codes

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Alphabet) and self.symbols == other.symbols

    def __hash__(self) -> int:
        return hash(self.symbols)

    def __repr__(self) -> str:
        letters = all(len(symbol) == 1 for symbol in self)
        return f"Alphabet({''.join(self) if letters else list(self)!r})"
