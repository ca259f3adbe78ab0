"""The mutual-information kernel of a Markov chain with Dirichlet priors, in closed form.

Each context gives Q(x, x') a factor B(a + c + c') / B(a), with c the counts of the symbols that
follow it. B is a product of gamma functions over the gamma function of a sum, so log Q is a sum of
terms +-G(c + c'), where G(c) = log Gamma(a + c) - log Gamma(a): plus for each word (a context and
its next symbol) and minus for each context. Only terms that both sequences have need pairwise work.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import betaln, gammaln

from ..compiled import compiled
from ..data.alphabet import Alphabet, Symbols
from .features import Features, count_words, word_keys


class Chain:
    """The counts of the pooled sequences under a chain of some order.

    A sequence's start is a context like any other. A symbol that the pool lacks is skipped.
    """

    def __init__(self, pool: list[Symbols], order: int, prior: float) -> None:
        self.alphabet, self.order, self.prior = Alphabet.of(pool), order, prior
        counts = self._count(pool)
        self.keys, ranks = np.unique(counts.keys, return_inverse=True)
        self.totals = np.bincount(ranks, counts.values[:, 0])

    def embed(self, share: float, sequences: list[Symbols]) -> Evidence:
        """The sequences under the posterior whose a is the prior + `share` x the pooled counts."""
        counts = self._count(sequences)
        at = np.searchsorted(self.keys, counts.keys)
        pooled = np.append(self.totals, 0)[at] * (np.append(self.keys, 0)[at] == counts.keys)
        is_word = counts.keys >= 0
        a = self.prior * np.where(is_word, 1, len(self.alphabet)) + share * pooled
        return Evidence(counts, a, np.where(is_word, 1.0, -1.0))

    def _count(self, sequences: list[Symbols]) -> Features:
        """Contexts, under negative keys, and then words."""
        data, base = self.alphabet.encode(sequences, unknown=True), len(self.alphabet) + 2
        keys, known = word_keys(data, self.order + 1, base), data.codes < len(self.alphabet)
        both = [count_words(data, each, known)[0] for each in (-1 - keys // base, keys)]
        columns = zip(*((part.keys, part.owners, part.values) for part in both), strict=True)
        return Features(len(data), *map(np.concatenate, columns))


@dataclass(frozen=True, eq=False)
class Evidence:
    """Sequences' counts c, with each entry's a and the sign of its term."""

    counts: Features
    a: np.ndarray
    signs: np.ndarray

    def diagonal(self) -> np.ndarray:
        return np.ones(self.counts.size)

    def against(self, other: Evidence) -> Callable[[np.ndarray, slice, int], None]:
        shared, own, far = self.counts.shared_runs(other.counts), self._alone(), other._alone()
        ours, theirs = ((e.counts.owners, e.counts.values[:, 0].astype(int)) for e in (self, other))

        def fill(out: np.ndarray, rows: slice, column: int) -> None:
            _add_shared(out, shared(rows, column), self.a, self.signs, *ours, *theirs)
            part = out[rows, column:]
            np.exp(np.minimum(part + own[rows, None] + far[column:], 0), out=part)

        return fill

    def _alone(self) -> np.ndarray:
        """Each sequence's part of log K if it shares nothing: the sum of +-(G(c) - G(2c) / 2)."""
        c = self.counts.values[:, 0]
        once, twice = (gammaln(n) - betaln(self.a, n) for n in (c, 2 * c))
        return self.counts.per_owner(self.signs * (once - twice / 2))


@compiled
def _add_shared(
    out: np.ndarray,
    runs: np.ndarray,
    a: np.ndarray,
    signs: np.ndarray,
    rows: np.ndarray,
    counts: np.ndarray,
    columns: np.ndarray,
    others: np.ndarray,
) -> None:
    """Add +-(G(c + c') - G(c) - G(c')) for every term that two sequences share."""
    for run in range(len(runs)):
        first, last, start, stop = runs[run, 0], runs[run, 1], runs[run, 2], runs[run, 3]
        if first == last or start == stop:
            continue
        g = np.zeros(counts[first:last].max() + others[start:stop].max() + 1)
        for c in range(1, len(g)):
            g[c] = g[c - 1] + signs[first] * math.log(a[first] + c - 1)
        for i in range(first, last):
            row, shifted = out[rows[i]], g[counts[i] :]
            for j in range(np.uintp(start), np.uintp(stop)):
                other = np.uintp(others[j])
                row[np.uintp(columns[j])] += shifted[other] - shifted[0] - g[other]
