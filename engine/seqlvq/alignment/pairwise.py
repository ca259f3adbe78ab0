"""All-pairs alignment distances: choose the lanes, share out the work, unfold the scores."""

from itertools import pairwise, product
from typing import Any

import numpy as np

from .. import limits
from ..compiled import compiled
from ..data.alphabet import Alphabet, Encoded, as_sequences
from ..progress import tracked_map
from ..threads import parallel_map, row_blocks
from ..vector import NARROW_BYTES
from .costs import Costs
from .scores import ROWS, best_scores, score_table
from .soft import soft_distance_matrix
from .table import fill_table

PRECISION = 1e-6
_LARGE_CELLS = 1e9
_TASK_CELLS = 5e7  # a millisecond or two: large against Python's overhead, small for sharing
_TASK_SYMBOLS = 2**15
_PROFILE_BYTES = 24 * 2**10  # fits the first-level cache
_TRUSTED = 1e-4  # a float distance below this share of the gap totals has cancelled too far


def pairwise_distances(
    xs: Any,
    ys: Any = None,
    costs: Costs | None = None,
    *,
    beta: float | None = None,
    n_jobs: int | None = None,
) -> np.ndarray:
    """The len(xs) x len(ys) global alignment distances; without `ys`, those among `xs`.

    `costs` defaults to unit costs. With `beta` the distances are the paper's soft ones.
    Whole costs and binary fractions give exact distances. Others have double precision, or in a
    job of more than 10^9 table cells a relative error of at most 10^-6.

    >>> pairwise_distances(["kitten", "sitting"])
    array([[0., 3.],
           [3., 0.]])
    """
    xs, ys = as_sequences(xs), None if ys is None else as_sequences(ys)
    cells = len(xs) * len(xs if ys is None else ys)
    limits.check(cells, limits.MATRIX_CELLS, "distances", "Compute them in blocks of rows.")
    costs = costs or Costs.unit(Alphabet.of(xs + (ys or [])))
    rows, columns = costs.alphabet.encode(xs), None if ys is None else costs.alphabet.encode(ys)
    return distance_matrix(rows, columns, costs.matrix, beta=beta, n_jobs=n_jobs)


def distance_matrix(
    xs: Encoded,
    ys: Encoded | None,
    matrix: np.ndarray,
    *,
    beta: float | None = None,
    dtype: type = np.float64,
    n_jobs: int | None = None,
) -> np.ndarray:
    """`pairwise_distances` for sequences that are already encoded."""
    mirror = ys is None and np.array_equal(matrix, matrix.T)
    ys = xs if ys is None else ys
    if not len(xs) or not len(ys):
        return np.zeros((len(xs), len(ys)), dtype)
    if len(xs) > len(ys) and len(ys) < 256:  # too few to fill the lanes: swap the sides
        swapped = distance_matrix(ys, xs, matrix.T, beta=beta, dtype=dtype, n_jobs=n_jobs)
        return np.ascontiguousarray(swapped.T)
    if beta is not None:
        return soft_distance_matrix(xs, ys, matrix.astype(dtype, order="C"), beta, mirror, n_jobs)

    counted, unit, lane = choose_lanes(matrix, xs, ys)
    queries = _Side(xs, counted[:-1, -1])
    targets = queries if mirror else _Side(ys, counted[-1, :-1])
    scores = _all_scores(fold(counted).astype(lane), queries, targets, mirror, n_jobs)
    out: np.ndarray = np.empty(scores.shape, dtype)

    def finish(rows: slice) -> None:
        gaps = queries.gaps[rows], targets.gaps
        _unfold(scores, queries.ranks[rows], targets.ranks, *gaps, unit, out[rows])
        if lane is np.float64:
            sides = xs.codes, xs.offsets[rows.start :], ys.codes, ys.offsets
            _redo_cancelled(counted, *sides, *gaps, out[rows])

    parallel_map(finish, row_blocks(out.shape), n_jobs)
    return out


def fold(matrix: np.ndarray) -> np.ndarray:
    # A replacement dearer than its two gaps is never chosen, so its score may as well be zero.
    return np.maximum(matrix[:-1, -1:] + matrix[-1:, :-1] - matrix[:-1, :-1], 0)


def highest_score(matrix: np.ndarray, xs: Encoded, ys: Encoded) -> tuple[Encoded, float]:
    """One side, and the sum of its symbols' best partners, which no alignment's score exceeds."""
    side, axis = (xs, 1) if len(xs.codes) <= len(ys.codes) else (ys, 0)
    return side, _totals(side.codes, side.offsets, fold(matrix).max(axis, initial=0)).max()


def choose_lanes(matrix: np.ndarray, xs: Encoded, ys: Encoded) -> tuple[np.ndarray, float, type]:
    """The costs counted in some unit, that unit, and the narrowest lane type for their scores.

    Costs on a binary grid are exact in integer lanes. Others take float64 lanes, except in a
    large job when 32-bit fixed point holds every cost, and so every distance, to `PRECISION`.
    """
    side, bound = highest_score(matrix, xs, ys)
    large = len(xs.codes) * len(ys.codes) > _LARGE_CELLS
    if matrix.max() < 2**20 and not (matrix * 2**16 % 1).any():
        unit = (np.gcd.reduce((matrix * 2**16).astype(np.int64), axis=None) or 1) / 2**16
        # Only a large job repays compiling one more lane type.
        lanes = (np.uint8, np.uint16, np.uint32) if large else (np.uint16, np.uint32)
        for lane in lanes:
            if bound <= unit * np.iinfo(lane).max:
                return matrix / unit, unit, lane
    elif large and bound > 0:
        unit = bound / (2**32 - 2 * side.lengths.max() - 1)  # leaves room for the rounding
        if unit / 2 <= PRECISION * matrix[matrix > 0].min():
            return np.round(matrix / unit), unit, np.uint32
    return np.array(matrix, order="C"), 1.0, np.float64


class _Side:
    """The rows or the columns of a distance matrix, ordered by length."""

    def __init__(self, sequences: Encoded, gap_costs: np.ndarray) -> None:
        self.codes = sequences.codes
        order = np.argsort(sequences.lengths, kind="stable")
        self.starts, self.lengths = sequences.offsets[order], sequences.lengths[order]
        self.ranks = np.empty_like(order)
        self.ranks[order] = np.arange(len(order))
        self.gaps = _totals(sequences.codes, sequences.offsets, gap_costs.copy())


def _all_scores(
    table: np.ndarray, queries: _Side, targets: _Side, mirror: bool, n_jobs: int | None
) -> np.ndarray:
    """The best folded score of every pair, with both axes in length order."""
    # Only the symbols that the queries use, and the padding, need a row in the profile.
    used = np.bincount(queries.codes, minlength=len(table)) > 0
    symbols = used.sum() + 1
    padded = score_table(table, used)
    offsets = _offsets(queries.lengths + -queries.lengths % ROWS)
    codes = np.full(offsets[-1], symbols - 1, np.int32)
    _pack(queries.codes, queries.starts, queries.lengths, np.cumsum(used) - 1, offsets, codes)

    tile = max(64, _PROFILE_BYTES // (NARROW_BYTES * symbols))
    if tile < targets.lengths[-1] <= 2 * tile:  # not worth a second tile
        tile *= 2
    lanes = NARROW_BYTES // table.itemsize
    height = min(_TASK_SYMBOLS, len(codes) + 1)
    spans = [
        (*down, *across)
        for across, down in product(
            _cuts(_offsets(targets.lengths), _TASK_CELLS / height, lanes)[::-1],
            _cuts(offsets, height, 1),
        )
        if not mirror or down[1] > across[0]
    ]
    scores = np.zeros((len(queries.ranks), len(targets.ranks)), table.dtype)
    sides = codes, offsets, targets.codes, targets.starts, targets.lengths
    tracked_map(
        "Aligning",
        lambda span: best_scores(padded, *sides, span, tile, mirror, scores),
        spans,
        n_jobs,
    )
    return scores


def _offsets(lengths: np.ndarray) -> np.ndarray:
    return np.concatenate(([0], np.cumsum(lengths)))


def _cuts(offsets: np.ndarray, symbols: float, multiple: int) -> list[tuple[int, int]]:
    """Ranges of sequences with about `symbols` symbols each, cut at multiples of `multiple`."""
    starts = np.searchsorted(offsets[:-1:multiple], np.arange(0, offsets[-1], symbols)) * multiple
    count = len(offsets) - 1
    return list(pairwise(np.unique(np.append(np.minimum(starts, count), count)).tolist()))


@compiled
def _unfold(
    scores: np.ndarray,
    x_ranks: np.ndarray,
    y_ranks: np.ndarray,
    x_gaps: np.ndarray,
    y_gaps: np.ndarray,
    unit: float,
    out: np.ndarray,
) -> None:
    """distance = both sequences' gap totals - score, back in the caller's order."""
    for i in range(len(x_ranks)):
        rank, gaps = np.uintp(x_ranks[i]), x_gaps[i]
        for j in range(len(y_ranks)):
            out[i, j] = (gaps + y_gaps[j] - scores[rank, np.uintp(y_ranks[j])]) * unit


@compiled
def _redo_cancelled(
    matrix: np.ndarray,
    xs: np.ndarray,
    x_offsets: np.ndarray,
    ys: np.ndarray,
    y_offsets: np.ndarray,
    x_gaps: np.ndarray,
    y_gaps: np.ndarray,
    out: np.ndarray,
) -> None:
    """Recompute by the plain recursion the distances that unfolding left with too few digits."""
    for i in range(len(x_gaps)):
        for j in range(len(y_gaps)):
            if out[i, j] < _TRUSTED * (x_gaps[i] + y_gaps[j]):
                a, b = xs[x_offsets[i] : x_offsets[i + 1]], ys[y_offsets[j] : y_offsets[j + 1]]
                free = len(a) == len(b)
                for k in range(len(a)):
                    free = free and matrix[a[k], b[k]] == 0
                out[i, j] = 0 if free else fill_table(a, b, matrix, 2)[len(a) % 2, -1]


@compiled
def _totals(codes: np.ndarray, offsets: np.ndarray, values: np.ndarray) -> np.ndarray:
    """For each sequence, the sum of its symbols' values."""
    sums = np.empty(len(offsets) - 1)
    for i in range(len(sums)):
        total = 0.0
        for k in range(offsets[i], offsets[i + 1]):
            total += values[np.uintp(codes[np.uintp(k)])]
        sums[i] = total
    return sums


@compiled
def _pack(
    codes: np.ndarray,
    starts: np.ndarray,
    lengths: np.ndarray,
    recode: np.ndarray,
    offsets: np.ndarray,
    out: np.ndarray,
) -> None:
    for i in range(len(starts)):
        for k in range(lengths[i]):
            out[offsets[i] + k] = recode[codes[starts[i] + k]]
