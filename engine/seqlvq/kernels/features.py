"""Sparse feature vectors of sequences, and their inner products."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from ..compiled import compiled
from ..data.alphabet import Encoded
from ..errors import InputError


class Representation(Protocol):
    """Sequences as a kernel sees them."""

    def diagonal(self) -> np.ndarray:
        """k(x, x) of each sequence."""

    def against(self, other: Any) -> Callable[[np.ndarray, slice, int], None]:
        """A function that fills `rows` of a zeroed kernel matrix, from a first column on."""


@dataclass(frozen=True, eq=False)
class Features:
    """Entry e says that sequence `owners[e]` has the vector `values[e]` for the word `keys[e]`.

    Entries are sorted by key, then owner. Only the words that a sequence holds take room or time.
    """

    size: int
    keys: np.ndarray
    owners: np.ndarray
    values: np.ndarray  # entries x width

    @classmethod
    def dense(cls, values: np.ndarray) -> Features:
        size = len(values)
        return cls(size, np.zeros(size, np.int64), np.arange(size), np.ascontiguousarray(values))

    def diagonal(self) -> np.ndarray:
        return self.per_owner(np.einsum("ew,ew->e", self.values, self.values))

    def per_owner(self, weights: np.ndarray) -> np.ndarray:
        return np.bincount(self.owners, weights, self.size).astype(float)

    def variance(self) -> float:
        """The mean squared distance of the feature vectors from their mean."""
        mean = np.add.reduceat(self.values, self._index[1]) / self.size
        return self.diagonal().mean() - (mean**2).sum()

    def against(self, other: Features) -> Callable[[np.ndarray, slice, int], None]:
        shared = self.shared_runs(other)

        def fill(out: np.ndarray, rows: slice, column: int) -> None:
            runs = shared(rows, column)
            pairs = (runs[:, 1] - runs[:, 0]) * (runs[:, 3] - runs[:, 2])
            large = (pairs > 500) & (self.values.shape[1] > 1)  # worth a call of BLAS
            for a, b, c, d in runs[large].tolist():
                products = self.values[a:b] @ other.values[c:d].T
                _scatter(out, self.owners[a:b], other.owners[c:d], products)
            _add_products(out, runs[~large], self.owners, self.values, other.owners, other.values)

        return fill

    def shared_runs(self, other: Features) -> Callable[[slice, int], np.ndarray]:
        """A function that gives, for each word of both, the entries' ranges (a, b, c, d):

        a:b are ours that belong to `rows`, and c:d the other's from sequence `column` on.
        """
        (words, _, places), (others, _, other_places) = self._index, other._index
        _, ours, theirs = np.intersect1d(words, others, assume_unique=True, return_indices=True)

        def runs(rows: slice, column: int) -> np.ndarray:
            own = ours[:, None] * self.size + [rows.start, rows.stop]
            far = theirs[:, None] * other.size + [column, other.size]
            return np.hstack([places.searchsorted(own), other_places.searchsorted(far)])

        return runs

    @cached_property
    def _index(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The distinct keys, the first entry of each, and a number for each entry that ascends."""
        words, firsts, ranks = np.unique(self.keys, return_index=True, return_inverse=True)
        return words, firsts, ranks * self.size + self.owners


def word_keys(data: Encoded, length: int, base: int) -> np.ndarray:
    """The word that ends at each position, as a number whose digits are its codes plus one.

    Where the sequence starts within the word, the leading digits are 0.
    """
    if base ** int(length) >= 2**63:
        raise InputError(f"Words of {length} symbols are too long for {base - 2} different ones.")
    keys, where = np.zeros(len(data.codes), np.int64), positions(data)
    for back in range(length - 1, -1, -1):
        keys = keys * base + np.roll(data.codes + 1, back) * (where >= back)
    return keys


def positions(data: Encoded) -> np.ndarray:
    """Each symbol's position in its own sequence."""
    return np.arange(len(data.codes)) - np.repeat(data.offsets[:-1], data.lengths)


def count_words(data: Encoded, keys: np.ndarray, used: np.ndarray) -> tuple[Features, np.ndarray]:
    """How often each sequence has each key at the `used` positions, and each position's entry."""
    owners = np.repeat(np.arange(len(data)), data.lengths)[used]
    words, ranks = np.unique(keys[used], return_inverse=True)
    size = max(len(data), 1)
    places, found, counts = np.unique(
        ranks * size + owners, return_inverse=True, return_counts=True
    )
    entries = np.zeros(len(keys), np.int32)
    entries[used] = found
    values = counts.astype(float)[:, None]
    return Features(len(data), words[places // size], places % size, values), entries


@compiled
def _scatter(out: np.ndarray, rows: np.ndarray, columns: np.ndarray, values: np.ndarray) -> None:
    for i in range(len(rows)):
        row = out[rows[i]]
        for j in range(len(columns)):
            row[np.uintp(columns[j])] += values[i, j]


@compiled
def _add_products(
    out: np.ndarray,
    runs: np.ndarray,
    rows: np.ndarray,
    values: np.ndarray,
    columns: np.ndarray,
    others: np.ndarray,
) -> None:
    for run in range(len(runs)):
        for i in range(runs[run, 0], runs[run, 1]):
            row = out[rows[i]]
            for w in range(values.shape[1]):
                value = values[i, w]
                for j in range(np.uintp(runs[run, 2]), np.uintp(runs[run, 3])):
                    row[np.uintp(columns[j])] += value * others[j, w]
