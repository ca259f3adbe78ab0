"""The derivative, by the costs, of a weighted sum of many alignment distances."""

import math
from collections.abc import Callable

import numpy as np

from ..data.alphabet import Encoded
from ..progress import as_part, report, tracked_map
from ..vector import NARROW_BYTES
from .affine_paths import add_affine_paths
from .costs import CodedCosts
from .normalisation import gap_totals, slopes
from .pairwise import choose_lanes, highest_score, lane_scores, largest_step, packed_queries
from .paths import add_replacements
from .scores import AFFINE_ROWS, score_table
from .soft import NO_CLOUD, checked_beta
from .softmin import add_gradient

BLOCK = 32
"""Adjacent columns that are aligned with a row at once, unless all their weights are 0."""

_PARTIAL_SUMS = 8  # a fixed number, so the total does not depend on the thread count
_ONE_TILE = 128  # positions
_COLUMN_BYTES = 2**24  # that one pass keeps between its tiles
WHOLE_TABLE_BYTES = 2**25  # up to which an affine table is kept whole, and not filled again


def weighted_gradient(
    xs: Encoded,
    ys: Encoded,
    weights: np.ndarray,
    costs: CodedCosts,
    *,
    beta: float | None = None,
    normalised: np.ndarray | None = None,
    n_jobs: int | None = None,
) -> CodedCosts:
    """The derivative by each cost of the sum of `weights[i, j]` x distance(xs[i], ys[j]).

    Without `beta` that is the weighted count of each edit, of the runs of gaps inside the aligned
    part, and of those gaps. In global alignment the last two are given as 0, and tied paths share
    the count. Given the table of `normalised` distances, it is the derivative of those.
    It is quickest if adjacent `ys` have similar lengths.
    """
    by_totals = [np.zeros(len(xs)), np.zeros(len(ys))]
    if normalised is not None:
        weights, *by_totals = slopes(weights, normalised, *gap_totals(xs, ys, costs))
    if beta is None:
        gradient = _edit_counts(xs, ys, weights, costs, n_jobs)
    else:
        gradient = CodedCosts(_soft_gradient(xs, ys, weights, costs.matrix, beta, n_jobs))
    _add_to_gaps(gradient.matrix, xs, ys, *by_totals)
    return gradient


def _add_to_gaps(
    matrix: np.ndarray, xs: Encoded, ys: Encoded, x_weights: np.ndarray, y_weights: np.ndarray
) -> None:
    """Add each sequence's weight to the deletion, or insertion, of each of its symbols."""
    for side, weights, gaps in ((xs, x_weights, matrix[:-1, -1]), (ys, y_weights, matrix[-1, :-1])):
        gaps += np.bincount(side.codes, np.repeat(weights, side.lengths), len(gaps))


def _soft_gradient(
    xs: Encoded,
    ys: Encoded,
    weights: np.ndarray,
    matrix: np.ndarray,
    beta: float,
    n_jobs: int | None,
) -> np.ndarray:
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
    xs: Encoded, ys: Encoded, weights: np.ndarray, costs: CodedCosts, n_jobs: int | None
) -> CodedCosts:
    scores, penalties = lane_scores(*_whole_costs(costs, xs, ys))
    used = np.bincount(xs.codes, minlength=len(scores)) > 0
    table, strip = score_table(scores, used), AFFINE_ROWS if penalties else 1
    packed = packed_queries(xs.codes, xs.offsets[:-1], xs.lengths, used, strip)
    lanes = NARROW_BYTES // table.itemsize

    def add(rows: np.ndarray, columns: np.ndarray, total: np.ndarray) -> None:
        longest, tallest = int(ys.lengths[columns].max()), int(packed.lengths[rows].max()) + 1
        if longest == 0:
            return
        tile = longest if longest <= _ONE_TILE else max(math.isqrt(longest), 32)
        if penalties and longest * (tallest + table.shape[1]) * NARROW_BYTES <= WHOLE_TABLE_BYTES:
            tile = longest
        own = np.zeros((len(rows), lanes), np.float32)
        own[:, : len(columns)] = weights[rows, columns[0] : columns[-1] + 1]
        step = max(_COLUMN_BYTES // (tallest * NARROW_BYTES * (longest // tile + 1)), 1)
        targets = ys.codes, ys.offsets[columns], ys.lengths[columns]
        firsts = range(0, len(rows), step)
        for done, first in enumerate(firsts):
            part = slice(first, first + step)
            job = packed.codes, packed.offsets, rows[part], *targets, own[part], tile, total
            with as_part("Aligning", done, len(firsts)):
                if penalties:
                    add_affine_paths(table, penalties, *job)
                else:
                    add_replacements(table, *job)

    found = _sum_over_blocks(add, weights, lanes, (table.size + 2,), n_jobs)
    counts = np.zeros(costs.matrix.shape)
    counts[np.flatnonzero(used), :-1] = found[:-2].reshape(table.shape)[:-1, : used.sum()].T
    replaced = counts[:-1, :-1]
    if not penalties:
        replaced *= scores > 0  # such a replacement is no better than its two gaps
    # Every symbol that is not replaced is gapped.
    counts[:-1, -1], counts[-1, :-1] = -replaced.sum(axis=1), -replaced.sum(axis=0)
    _add_to_gaps(counts, xs, ys, *(weights.sum(axis, dtype=np.float64) for axis in (1, 0)))
    return CodedCosts(counts, *found[-2:].tolist())


def _whole_costs(costs: CodedCosts, xs: Encoded, ys: Encoded) -> tuple[CodedCosts, type]:
    """The costs as integers, and their lane type: exact on a grid, or else to 30 bits."""
    counted, _, lane = choose_lanes(costs, xs, ys)
    if lane is np.float64:
        bound = max(highest_score(costs, xs, ys)[1], costs.matrix.max(), largest_step(costs)) or 1.0
        counted = CodedCosts.of(np.round(costs.values * (2**30 / bound)))
    narrow = np.dtype(lane).itemsize <= 2
    if counted.affine:
        return counted, np.int16 if narrow else np.int32
    return counted, np.uint16 if narrow else np.uint32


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
