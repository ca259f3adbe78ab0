"""The derivative, by the costs, of a weighted sum of many alignment distances."""

import math
from collections.abc import Callable

import numpy as np

from ..data.alphabet import Encoded
from ..progress import as_part, report, tracked_map
from ..vector import NARROW_BYTES
from .pairwise import choose_lanes, fold, highest_score
from .paths import add_replacements
from .scores import score_table
from .soft import NO_CLOUD, checked_beta
from .softmin import add_gradient

BLOCK = 32
"""Adjacent columns that are aligned with a row at once, unless all their weights are 0."""

_PARTIAL_SUMS = 8  # a fixed number, so the total does not depend on the thread count
_ONE_TILE = 128  # positions
_COLUMN_BYTES = 2**24  # that one pass keeps between its tiles


def weighted_gradient(
    xs: Encoded,
    ys: Encoded,
    weights: np.ndarray,
    matrix: np.ndarray,
    beta: float | None = None,
    n_jobs: int | None = None,
) -> np.ndarray:
    """d/d(matrix) of the sum of `weights[i, j]` x distance(xs[i], ys[j]).

    Without `beta` that is the weighted count of each edit, where tied paths share it. It is
    quickest if adjacent `ys` have similar lengths.
    """
    if beta is None:
        return _edit_counts(xs, ys, weights, matrix, n_jobs)
    sharpness, lanes = checked_beta(beta), BLOCK * 4 // weights.itemsize
    costs = matrix.astype(weights.dtype)

    def add(rows: np.ndarray, columns: np.ndarray, total: np.ndarray) -> None:
        for done, row in enumerate(rows):
            targets = ys.codes, ys.offsets, columns, weights[row, columns]
            with as_part("Aligning", done, len(rows)):
                report("Aligning", 0.0)
                add_gradient(costs, sharpness, xs[row], *targets, total, NO_CLOUD)

    return _sum_over_blocks(add, weights, lanes, matrix.shape, n_jobs)


def _edit_counts(
    xs: Encoded, ys: Encoded, weights: np.ndarray, matrix: np.ndarray, n_jobs: int | None
) -> np.ndarray:
    scores = _whole_scores(matrix, xs, ys)
    used = np.bincount(xs.codes, minlength=len(scores)) > 0
    table, codes = score_table(scores, used), (np.cumsum(used) - 1).astype(np.int32)[xs.codes]
    lanes = NARROW_BYTES // table.itemsize

    def add(rows: np.ndarray, columns: np.ndarray, total: np.ndarray) -> None:
        longest = int(ys.lengths[columns].max())
        if longest == 0:
            return
        tile = longest if longest <= _ONE_TILE else max(math.isqrt(longest), 32)
        own = np.zeros((len(rows), lanes), np.float32)
        own[:, : len(columns)] = weights[rows, columns[0] : columns[-1] + 1]
        kept = int(xs.lengths[rows].max() + 1) * NARROW_BYTES * (longest // tile + 1)
        step = max(_COLUMN_BYTES // kept, 1)
        targets = ys.codes, ys.offsets[columns], ys.lengths[columns]
        firsts = range(0, len(rows), step)
        for done, first in enumerate(firsts):
            part = slice(first, first + step)
            queries = codes, xs.offsets, rows[part]
            with as_part("Aligning", done, len(firsts)):
                add_replacements(table, *queries, *targets, own[part], tile, total)

    found = _sum_over_blocks(add, weights, lanes, (table.size,), n_jobs).reshape(table.shape)
    counts = np.zeros(matrix.shape)
    counts[np.flatnonzero(used), :-1] = found[:-1, : used.sum()].T
    counts[:-1, :-1] *= scores > 0  # such a replacement is no better than its two gaps
    for side, axis, gaps in ((xs, 1, counts[:-1, -1]), (ys, 0, counts[-1, :-1])):
        each = np.repeat(weights.sum(axis, dtype=np.float64), side.lengths)
        gaps += np.bincount(side.codes, each, len(scores)) - counts[:-1, :-1].sum(axis)
    return counts


def _whole_scores(matrix: np.ndarray, xs: Encoded, ys: Encoded) -> np.ndarray:
    """The folded scores as integers: exact if the costs lie on a grid, or else to 30 bits."""
    counted, _, lane = choose_lanes(matrix, xs, ys)
    if lane is np.float64:
        bound = max(highest_score(matrix, xs, ys)[1], matrix.max()) or 1.0
        counted = np.round(matrix * (2**30 / bound))
    return fold(counted).astype(np.uint16 if lane in (np.uint8, np.uint16) else np.uint32)


def _sum_over_blocks(
    add: Callable[[np.ndarray, np.ndarray, np.ndarray], None],
    weights: np.ndarray,
    lanes: int,
    shape: tuple[int, ...],
    n_jobs: int | None,
) -> np.ndarray:
    """`add(rows, columns, total)` for each block of columns, with the rows that weigh in it."""
    width = weights.shape[1]
    sums = max(min(_PARTIAL_SUMS, 2**22 // math.prod(shape)), 2)
    sums = min(sums, math.ceil(width / lanes))

    def partial_sum(first: int) -> np.ndarray:
        total, starts = np.zeros(shape), range(first * lanes, width, sums * lanes)
        for done, start in enumerate(starts):
            rows = np.flatnonzero(weights[:, start : start + lanes].any(axis=1))
            with as_part("Aligning", done, len(starts)):
                report("Aligning", 0.0)
                if len(rows):
                    add(rows, np.arange(start, min(start + lanes, width)), total)
        return total

    return sum(tracked_map("Aligning", partial_sum, range(sums), n_jobs), np.zeros(shape))
