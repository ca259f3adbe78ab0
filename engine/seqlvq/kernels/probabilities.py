"""The probabilities of a hidden Markov model, and what they say about sequences."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..data.alphabet import Encoded
from ..progress import tracked_map
from ..vector import FIXED_LANES
from .checks import check_features
from .forward_backward import MOVES, Padded, forward_backward
from .log_space import in_logs

Tally = tuple[np.ndarray, int]
"""Where posteriors are summed: the table row for each position, and the number of rows."""

SMALLEST = 1e-100  # keeps every sequence possible, and so every score finite
STOP = (..., 1, -1)  # in an anchored model, the step on from the last state ends the sequence


class Expectations(NamedTuple):
    """Log-likelihoods, and tables of summed posteriors, padded to `Probabilities.width` states."""

    scores: np.ndarray  # sequences
    ends: np.ndarray  # rows x 2 x states: at the first and at the last position
    states: np.ndarray  # rows x states
    moves: np.ndarray  # rows x moves x states


class Counts(NamedTuple):
    """A weight for each probability of a `Probabilities`, in the same layout."""

    start: np.ndarray
    moves: np.ndarray
    emissions: np.ndarray


@dataclass(frozen=True, eq=False)
class Probabilities:
    """Each column of `moves` and `emissions` is one state's distribution.

    Move m leads from state i to i + m if the model is `banded`, otherwise to state m. A zero in
    `start` or `moves` is forbidden by the topology and stays zero.
    """

    start: np.ndarray  # states
    moves: np.ndarray  # moves x states
    emissions: np.ndarray  # symbols x states
    topology: str

    @classmethod
    def of(cls, weights: Counts, topology: str) -> Probabilities:
        """The model whose probabilities are in proportion to `weights`."""
        start, moves, emissions = (part / part.sum(axis=0) for part in weights)
        return cls(start, moves, np.maximum(emissions, SMALLEST), topology)

    @property
    def n_states(self) -> int:
        return len(self.start)

    @property
    def probabilities(self) -> Counts:
        return Counts(self.start, self.moves, self.emissions)

    @property
    def banded(self) -> bool:
        return self.topology != "ergodic"

    @property
    def inner_moves(self) -> np.ndarray:
        """`moves` without the one that ends a sequence."""
        moves = self.moves.copy()
        if self.topology == "anchored":
            moves[STOP] = 0
        return moves

    @property
    def width(self) -> int:
        return -(-self.n_states // FIXED_LANES) * FIXED_LANES

    def smoothed(self, counts: Counts, pseudocount: float) -> Counts:
        """`counts` plus a pseudocount wherever the topology allows one."""
        return Counts(*((n + pseudocount) * (p > 0) for n, p in self._beside(counts)))

    def flat(self, counts: Counts) -> np.ndarray:
        """The allowed starts, moves and emissions of `counts` along one last axis."""
        return np.concatenate([n[..., p > 0] for n, p in self._beside(counts)], axis=-1)

    def weighted(self, flat: np.ndarray) -> Probabilities:
        """A model of this shape whose probabilities are in proportion to `flat` weights."""
        weights, first = Counts(*map(np.zeros_like, self.probabilities)), 0
        for part, p in self._beside(weights):
            last = first + int(np.count_nonzero(p))
            part[p > 0], first = flat[first:last], last
        return Probabilities.of(weights, self.topology)

    def gradient(self, counts: Counts) -> np.ndarray:
        """The log-likelihood's flat gradient by the log weights: n_k - p_k sum_k n_k."""
        parts = (n - p * n.sum(axis=-p.ndim, keepdims=True) for n, p in self._beside(counts))
        return self.flat(Counts(*parts))

    def _beside(self, counts: Counts) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        return zip(counts, self.probabilities, strict=True)

    def by_target(self, moves: np.ndarray) -> np.ndarray:
        """... x moves x states rearranged as ... x from-state x to-state."""
        move, state = np.nonzero(self.inner_moves)
        square = np.zeros((*moves.shape[:-2], self.n_states, self.n_states))
        square[..., state, move + self.banded * state] = moves[..., move, state]
        return square

    def expect(
        self,
        data: Encoded,
        n_jobs: int | None,
        ends: Tally | None = None,
        states: Tally | None = None,
        moves: Tally | None = None,
    ) -> Expectations:
        """Sum posteriors into the rows given; `ends` names a row for each sequence.

        Moves are tallied at the position they enter. Two sequences may not share a row.
        """
        tallies = self._tallies(ends, states, moves)
        scores = tracked_map(
            "Hidden states", lambda part: self._run(data, part, tallies), _parts(data), n_jobs
        )
        return Expectations(np.concatenate(scores), *(table for _, table in tallies))

    def scores(self, data: Encoded) -> np.ndarray:
        """Each sequence's log-likelihood, on this thread."""
        return self._run(data, (0, len(data)), self._tallies(None, None, None))

    def pooled_counts(self, data: Encoded, n_jobs: int | None) -> tuple[Counts, float]:
        """The E-step: expected counts and the log-likelihood, summed over all sequences."""
        one_row = (np.zeros(max(len(data), len(data.codes)), np.int32), 1)
        by_symbol = (data.codes, len(self.emissions) + 1)

        def count(part: tuple[int, int]) -> tuple[np.ndarray, ...]:
            tallies = self._tallies(one_row, by_symbol, one_row)
            score = self._run(data, part, tallies).sum()
            (_, ends), (_, states), (_, moves) = tallies
            return score, *self._as_counts(ends[0], states, moves[0])

        parts = tracked_map("Hidden states", count, _parts(data), n_jobs)
        score, *sums = (np.sum(column, axis=0) for column in zip(*parts, strict=True))
        return Counts(*sums), float(score)

    def own_counts(self, data: Encoded, n_jobs: int | None) -> Counts:
        """Expected counts with a first axis for the sequences."""
        size, n_codes = len(data), len(self.emissions) + 1
        check_features(3, size, n_codes + len(self.moves), self.width)
        owners = np.repeat(np.arange(size), data.lengths)
        by_symbol = (owners * n_codes + data.codes, size * n_codes)
        found = self.expect(data, n_jobs, (np.arange(size), size), by_symbol, (owners, size))
        states = found.states.reshape(size, n_codes, self.width)
        return self._as_counts(found.ends, states, found.moves)

    def _as_counts(self, ends: np.ndarray, states: np.ndarray, moves: np.ndarray) -> Counts:
        ends, states, moves = (table[..., : self.n_states] for table in (ends, states, moves))
        if self.topology == "anchored":
            moves[STOP] = ends[..., 1, -1]
        return Counts(ends[..., 0, :], moves, states[..., :-1, :])

    def _tallies(self, *wanted: Tally | None) -> tuple[tuple[np.ndarray, np.ndarray], ...]:
        shapes = [(2, self.width), (self.width,), (len(self.moves), self.width)]
        tallies = []
        for tally, shape in zip(wanted, shapes, strict=True):
            rows, count = tally or (np.zeros(0, np.int32), 0)
            check_features(count, *shape)
            tallies.append((np.ascontiguousarray(rows, np.int32), np.zeros((count, *shape))))
        return tuple(tallies)

    def _run(self, data: Encoded, part: tuple[int, int], tallies: tuple) -> np.ndarray:
        first, last = part
        check_features(3, data.lengths[first:last].max(initial=0), self.width)
        (rows, ends), *others = tallies
        tallies = ((rows[first:last], ends), *others)
        offsets = data.offsets[first : last + 1]
        scores = forward_backward(data.codes, offsets, self._padded, tallies)
        for index in np.flatnonzero(np.isnan(scores)).tolist():
            scores[index] = in_logs(data.codes, offsets, index, self._padded, tallies)
        return scores

    @cached_property
    def _padded(self) -> Padded:
        """The model as the compiled code takes it, with one more symbol for any unseen one.

        Every state emits that symbol alike, so it scores finitely and favours no path.
        """
        (n_moves, n_states), n_symbols = self.moves.shape, len(self.emissions)
        (start, end), emissions = np.zeros((2, self.width)), np.zeros((n_symbols + 1, self.width))
        entering, leaving = np.zeros((2, -(-n_moves // MOVES) * MOVES, self.width))
        start[:n_states], leaving[:n_moves, :n_states] = self.start, self.inner_moves
        end[:n_states] = 1
        if self.topology == "anchored":  # a sequence too short to reach the end must stop early
            end[: n_states - 1], end[n_states - 1] = SMALLEST, self.moves[STOP]
        emissions[:-1, :n_states], emissions[-1, :n_states] = self.emissions, 1 / (n_symbols + 1)
        if self.banded:
            for move, row in enumerate(self.moves):
                entering[move, move:n_states] = row[: n_states - move]
        else:
            entering[:n_moves, :n_states] = self.moves.T
        return Padded(start, end, entering, leaving, emissions, int(self.banded))


def _parts(data: Encoded) -> list[tuple[int, int]]:
    """Runs of sequences of like work. They depend on the data alone, and so does every sum."""
    count = int(np.clip(len(data.codes) // 12_000, 1, 64))
    cuts = np.searchsorted(data.offsets, np.arange(1, count) * len(data.codes) // count)
    return list(pairwise([0, *cuts.tolist(), len(data)]))
