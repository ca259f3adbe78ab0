"""All-pairs alignment distances: choose the lanes, share out the work, unfold the scores."""

from itertools import pairwise, product
from typing import Any

import numpy as np

from .. import limits
from ..compiled import compiled
from ..data.alphabet import Alphabet, Encoded, as_sequences
from ..progress import tracked_map
from ..threads import parallel_map, row_blocks
from ..vector import NARROW_BYTES, lane_floor
from .costs import CodedCosts, Costs
from .normalisation import gap_totals, normalise_in_place, totals
from .scores import AFFINE_ROWS, GLOBAL_ROWS, Penalties, best_scores, score_table
from .soft import check_global, soft_distance_matrix
from .table import fill_affine_table, fill_table

PRECISION = 1e-6
_LARGE_CELLS = 1e9
_TASK_CELLS = 5e7  # a millisecond or two: large against Python's overhead, small for sharing
_TASK_SYMBOLS = 2**15
_PROFILE_BYTES = 24 * 2**10  # fits the first-level cache
_NARROWER: dict[type, type] = {np.int32: np.int16, np.int16: np.int8}
_CHANCE_HIT = 16  # steps; unrelated sequences seldom score more in local alignment
_TRUSTED = 1e-4  # a float distance below this share of the gap totals has cancelled too far


def pairwise_distances(
    xs: Any,
    ys: Any = None,
    costs: Costs | None = None,
    *,
    beta: float | None = None,
    normalise: bool = False,
    n_jobs: int | None = None,
) -> np.ndarray:
    """The len(xs) x len(ys) alignment distances; without `ys`, those among `xs`.

    `costs` defaults to unit costs. With `beta` the distances are the paper's soft ones, and with
    `normalise` they run from 0 to 1 whatever the lengths.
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
    return distance_matrix(
        rows, columns, costs.coded, beta=beta, normalise=normalise, n_jobs=n_jobs
    )


def distance_matrix(
    xs: Encoded,
    ys: Encoded | None,
    costs: CodedCosts,
    *,
    beta: float | None = None,
    normalise: bool = False,
    dtype: type = np.float64,
    n_jobs: int | None = None,
) -> np.ndarray:
    """`pairwise_distances` for sequences that are already encoded."""
    mirror = ys is None and np.array_equal(costs.matrix, costs.matrix.T)
    ys = xs if ys is None else ys
    if not len(xs) or not len(ys):
        return np.zeros((len(xs), len(ys)), dtype)
    if len(xs) > len(ys) and len(ys) < 256:  # too few to fill the lanes: swap the sides
        swapped = distance_matrix(
            ys, xs, costs.transposed(), beta=beta, normalise=normalise, dtype=dtype, n_jobs=n_jobs
        )
        return np.ascontiguousarray(swapped.T)
    if beta is not None:
        check_global(costs)
        matrix: np.ndarray = costs.matrix.astype(dtype, order="C")
        out = soft_distance_matrix(xs, ys, matrix, beta, mirror, n_jobs)
        if normalise:
            normalise_in_place(out, *gap_totals(xs, ys, costs))
        return out

    counted, unit, lane = choose_lanes(costs, xs, ys)
    queries = _Side(xs)
    targets = queries if mirror else _Side(ys)
    x_gaps, y_gaps = gap_totals(xs, ys, counted)
    if costs.affine:
        scores = _affine_scores(counted, lane, queries, targets, n_jobs)
    else:
        scores = np.zeros((len(xs), len(ys)), lane)
        _fill_scores(counted, queries, targets, scores, n_jobs)
    floor, out = lane_floor(lane) if costs.affine else 0, np.empty(scores.shape, dtype)

    def finish(rows: slice) -> None:
        ranks, block = (queries.ranks[rows], targets.ranks), out[rows]
        _unfold(scores, *ranks, x_gaps[rows] + floor, y_gaps, unit, block)
        if lane is np.float64:
            sides = xs.codes, xs.offsets[rows.start :], ys.codes, ys.offsets
            _redo_cancelled(counted, *sides, x_gaps[rows], y_gaps, block)
        if normalise:
            normalise_in_place(block, x_gaps[rows] * unit, y_gaps * unit)

    parallel_map(finish, row_blocks(out.shape), n_jobs)
    return out


def lane_scores(costs: CodedCosts, lane: type) -> tuple[np.ndarray, Penalties | None]:
    """The (K, K) scores in this lane type, and the penalties unless the alignment is global."""
    if costs.affine:
        values = costs.opening, costs.extension, lane_floor(lane), _unknown(lane)
        penalties = Penalties(*map(lane, values))
        return costs.scores.astype(lane), penalties
    # A replacement dearer than its two gaps is never chosen, so its score may as well be zero.
    return costs.scores.clip(0).astype(lane), None


def highest_score(costs: CodedCosts, xs: Encoded, ys: Encoded) -> tuple[Encoded, float]:
    """One side, and the sum of its symbols' best partners, which no alignment's score exceeds."""
    side, axis = (xs, 1) if len(xs.codes) <= len(ys.codes) else (ys, 0)
    return side, totals(side, costs.scores.max(axis, initial=0)).max()


def largest_step(costs: CodedCosts) -> float:
    """The most by which one column of an affine alignment changes the score, up or down."""
    return max(np.abs(costs.scores).max(initial=0), costs.opening + costs.extension)


def choose_lanes(costs: CodedCosts, xs: Encoded, ys: Encoded) -> tuple[CodedCosts, float, type]:
    """The costs counted in some unit, that unit, and the narrowest lane type for their scores.

    Costs on a binary grid are exact in integer lanes. Others take float64 lanes, except in a
    large job when 32-bit fixed point holds every cost, and so every distance, to `PRECISION`.
    """
    (side, bound), values = highest_score(costs, xs, ys), costs.values
    large = len(xs.codes) * len(ys.codes) > _LARGE_CELLS
    lanes = (np.int8, np.int16, np.int32) if costs.affine else (np.uint8, np.uint16, np.uint32)
    step = largest_step(costs) if costs.affine else 0
    if values.max() < 2**20 and not (values * 2**16 % 1).any():
        unit = (np.gcd.reduce((values * 2**16).astype(np.int64)) or 1) / 2**16
        for lane in lanes[0 if large else 1 :]:  # only a large job repays compiling one more type
            most = np.iinfo(lane).max
            if bound <= unit * (most - lane_floor(lane)) and step <= unit * most:
                return CodedCosts.of(values / unit), unit, lane
    elif large and bound > 0:
        room = np.iinfo(lanes[-1]).max - 2 * side.lengths.max()  # the rest is for the rounding
        unit = max(bound, step) / room
        if unit / 2 <= PRECISION * values[values > 0].min():
            return CodedCosts.of(np.round(values / unit)), unit, lanes[-1]
    return CodedCosts.of(values), 1.0, np.float64


class _Side:
    """The rows or the columns of a distance matrix, ordered by length."""

    def __init__(self, sequences: Encoded) -> None:
        self.sequences, self.codes = sequences, sequences.codes
        order = np.argsort(sequences.lengths, kind="stable")
        self.starts, self.lengths = sequences.offsets[order], sequences.lengths[order]
        self.ranks = np.empty_like(order)
        self.ranks[order] = np.arange(len(order))


def packed_queries(
    codes: np.ndarray, starts: np.ndarray, lengths: np.ndarray, used: np.ndarray, multiple: int
) -> Encoded:
    """Sequences as columns of `score_table(..., used)`, each padded to a `multiple` of symbols."""
    offsets = _offsets(lengths + -lengths % multiple)
    packed = np.full(offsets[-1], used.sum(), np.int32)
    _pack(codes, starts, lengths, np.cumsum(used) - 1, offsets, packed)
    return Encoded(packed, offsets)


def _affine_scores(
    costs: CodedCosts, lane: type, queries: _Side, targets: _Side, n_jobs: int | None
) -> np.ndarray:
    """`_fill_scores` for all pairs, with affine gaps.

    In local alignment most scores lie far below their bound. They are then first sought in lanes of
    half the width, and only those that reach the top there are worked out again.
    """
    scores: np.ndarray = np.full((len(queries.ranks), len(targets.ranks)), _unknown(lane), lane)
    scores[queries.lengths == 0] = scores[:, targets.lengths == 0] = lane_floor(lane)
    narrow = _NARROWER.get(lane)
    if narrow and _stays_low(costs, narrow, queries, targets):
        found = _affine_scores(costs, narrow, queries, targets, n_jobs)
        shift = lane(lane_floor(lane) - lane_floor(narrow))
        np.add(found, shift, out=scores, where=found < _unknown(narrow))
        if queries is targets and not costs.matrix.diagonal().any():
            selves = 2 * totals(queries.sequences, costs.matrix[:-1, -1]) + lane_floor(lane)
            scores[queries.ranks, queries.ranks] = selves
    _fill_scores(costs, queries, targets, scores, n_jobs)
    return scores


def _unknown(lane: type) -> float:
    """The top of a lane, which stands for a score that is still to be worked out."""
    return np.inf if lane is np.float64 else np.iinfo(lane).max


def _stays_low(costs: CodedCosts, lane: type, queries: _Side, targets: _Side) -> bool:
    """Whether a job is large, random symbols score below 0, and the lane holds a chance hit."""
    if len(queries.codes) * len(targets.codes) <= _LARGE_CELLS:
        return False
    x, y = (np.bincount(side.codes, minlength=len(costs.scores)) for side in (queries, targets))
    room = _unknown(lane) - lane_floor(lane)
    return x @ costs.scores @ y < 0 and _CHANCE_HIT * largest_step(costs) <= room


def _fill_scores(
    costs: CodedCosts, queries: _Side, targets: _Side, scores: np.ndarray, n_jobs: int | None
) -> None:
    """The best folded score of each pair as its lane holds it, with both axes in length order.

    With affine gaps, only the `_unknown` ones need be filled in.
    """
    (table, penalties), mirror = lane_scores(costs, scores.dtype.type), queries is targets
    # Only the symbols that the queries use, and the padding, need a row in the profile.
    used = np.bincount(queries.codes, minlength=len(table)) > 0
    padded, strip = score_table(table, used), AFFINE_ROWS if penalties else GLOBAL_ROWS
    packed = packed_queries(queries.codes, queries.starts, queries.lengths, used, strip)

    tile = max(64, _PROFILE_BYTES // (NARROW_BYTES * (int(used.sum()) + 1)))
    if tile < targets.lengths[-1] <= 2 * tile:  # not worth a second tile
        tile *= 2
    lanes = NARROW_BYTES // table.itemsize
    height = min(_TASK_SYMBOLS, len(packed.codes) + 1)
    spans = [
        (*down, *across)
        for across, down in product(
            _cuts(_offsets(targets.lengths), _TASK_CELLS / height, lanes)[::-1],
            _cuts(packed.offsets, height, 1),
        )
        if not mirror or down[1] > across[0]
    ]
    sides = packed.codes, packed.offsets, targets.codes, targets.starts, targets.lengths
    tracked_map(
        "Aligning",
        lambda span: best_scores(padded, penalties, *sides, span, tile, mirror, scores),
        spans,
        n_jobs,
    )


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
    costs: CodedCosts,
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
                    free = free and costs.matrix[a[k], b[k]] == 0
                if free:
                    out[i, j] = 0
                elif costs.opening or costs.extension:
                    out[i, j] = fill_affine_table(a, b, costs, 2)[0][len(a) % 2, -1]
                else:
                    out[i, j] = fill_table(a, b, costs.matrix, 2)[len(a) % 2, -1]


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
