"""The inner loops of all-pairs alignment: one target sequence in each vector lane.

With the gaps folded into the scores, s(x, y) = gap(x) + gap(y) - cost(x, y), the borders of the
table are zero. In global alignment a cell is max(diagonal + s, up, left). With an opening or an
extension cost it is Smith and Waterman's, with Gotoh's affine gaps. A padding symbol that scores
zero changes nothing, so sequences of unequal length can share a pass.

The table is filled one tile of columns at a time, so that the tile's scores stay in the cache.
A row of a tile is a flat array of [position, lane].
"""

from typing import Any, NamedTuple

import numpy as np

from ..compiled import compiled, inlined
from ..vector import NARROW_BYTES, add_floored, if_equal, load, maximum, store, store_columns, zeros

GLOBAL_ROWS = 8  # query symbols kept in registers during one pass over a tile
AFFINE_ROWS = 3  # the same; each needs two registers here, and AVX2 has only 16


class Penalties(NamedTuple):
    """The affine gap costs in the unit of the scores, and the two ends of a lane."""

    opening: float
    extension: float
    floor: float  # stands for a score of 0
    top: float  # and this for one that is not known


@compiled
def aligned(size: int, like: np.ndarray) -> np.ndarray:
    """An empty array that starts on a cache line, so that no vector straddles two."""
    raw = np.empty(size + 64, like.dtype)
    return raw[(64 - np.int64(raw.ctypes.data) % 64) // like.itemsize :]


def score_table(folded: np.ndarray, used: np.ndarray) -> np.ndarray:
    """s as `fill_profile` takes it, for the query symbols in the mask `used`.

    It is [target symbol, query symbol], with padding last on both axes and rows of a multiple of
    16 bytes.
    """
    symbols = used.sum() + 1
    shape = len(folded) + 1, symbols + -symbols % (16 // folded.itemsize)
    table = np.zeros(shape, folded.dtype)
    table[:-1, : symbols - 1] = folded[used].T
    return table


@compiled
def fill_profile(
    table: np.ndarray,
    targets: np.ndarray,
    target_starts: np.ndarray,
    target_lengths: np.ndarray,
    column: int,
    starts: np.ndarray,
    profile: np.ndarray,
    stride: int,
) -> None:
    """`profile[query symbol, position, lane]` = s, for a lane of targets from `column` on.

    `starts[position, lane]` is left with where that symbol's row of `table` starts.
    """
    lanes, symbols = NARROW_BYTES // table.itemsize, table.shape[1]
    for lane in range(lanes):
        target = min(lane, len(target_starts) - 1)
        position = target_starts[target] + column
        end = target_starts[target] + target_lengths[target]
        for at in range(lane, len(starts), lanes):
            code = targets[np.uintp(position)] if position < end else len(table) - 1
            starts[np.uintp(at)] = code * symbols
            position += 1
    for symbol in range(0, symbols, 16 // table.itemsize):
        for at in range(0, len(starts), lanes):
            store_columns(table, starts, profile, (symbol, at, symbol * stride + at, stride))


@inlined
def _global_cell(
    diagonal: Any, up: Any, left: Any, profile: np.ndarray, at: int
) -> tuple[Any, Any]:
    """The next row's diagonal, and this cell."""
    return left, maximum(maximum(diagonal + load(profile, at), left), up)


@inlined
def _global_tile(
    queries: np.ndarray,
    span: tuple[int, int, int],
    profile: np.ndarray,
    tile: tuple[int, int, bool, bool],
    row: np.ndarray,
    edge: np.ndarray,
    zero: Any,
) -> Any:
    """The last cell of one query's tile.

    `span` is the query's first and end position in `queries`, and where its column starts in
    `edge`. That holds the column before the tile, and is left with the tile's last one.
    `tile` is (stride of `profile`, width, whether a tile came before, whether it is the last).
    """
    (first, end, e), (stride, width, resumed, last) = span, tile
    lanes = NARROW_BYTES // row.itemsize
    for at in range(0, width, lanes):
        store(row, at, zero)
    corner = h7 = zero
    for i in range(first, end, GLOBAL_ROWS):
        h0 = h1 = h2 = h3 = h4 = h5 = h6 = h7 = zero
        if resumed:
            h0, h1 = load(edge, e), load(edge, e + lanes)
            h2, h3 = load(edge, e + 2 * lanes), load(edge, e + 3 * lanes)
            h4, h5 = load(edge, e + 4 * lanes), load(edge, e + 5 * lanes)
            h6, h7 = load(edge, e + 6 * lanes), load(edge, e + 7 * lanes)
        q = np.uintp(i)
        p0, p1 = queries[q] * stride, queries[q + 1] * stride
        p2, p3 = queries[q + 2] * stride, queries[q + 3] * stride
        p4, p5 = queries[q + 4] * stride, queries[q + 5] * stride
        p6, p7 = queries[q + 6] * stride, queries[q + 7] * stride
        above, corner = corner, h7
        for at in range(0, width, lanes):
            diagonal, above = above, load(row, at)
            diagonal, h0 = _global_cell(diagonal, above, h0, profile, p0 + at)
            diagonal, h1 = _global_cell(diagonal, h0, h1, profile, p1 + at)
            diagonal, h2 = _global_cell(diagonal, h1, h2, profile, p2 + at)
            diagonal, h3 = _global_cell(diagonal, h2, h3, profile, p3 + at)
            diagonal, h4 = _global_cell(diagonal, h3, h4, profile, p4 + at)
            diagonal, h5 = _global_cell(diagonal, h4, h5, profile, p5 + at)
            diagonal, h6 = _global_cell(diagonal, h5, h6, profile, p6 + at)
            diagonal, h7 = _global_cell(diagonal, h6, h7, profile, p7 + at)
            store(row, at, h7)
        if not last:
            for k, h in enumerate((h0, h1, h2, h3, h4, h5, h6, h7)):
                store(edge, e + k * lanes, h)
        e += GLOBAL_ROWS * lanes
    return h7


@inlined
def _affine_cell(
    diagonal: Any, score: Any, across: Any, down: Any, gaps: tuple[Any, Any]
) -> tuple[Any, Any, Any]:
    """This cell, and the best scores that end in a gap in the cell to its right and the one below.

    `across` and `down` are those for this cell, and `gaps` the scores of a run's first gap and of
    each further one. A run across never opens from a run down: the other order scores the same,
    and this way no row waits long for the one above.
    """
    first, further = gaps
    cell = maximum(add_floored(diagonal, score), across)
    opened = add_floored(cell, first)
    return (
        maximum(cell, down),
        maximum(add_floored(across, further), opened),
        maximum(add_floored(down, further), opened),
    )


@inlined
def affine_tile(
    queries: np.ndarray,
    span: tuple[int, int, int],
    profile: np.ndarray,
    tile: tuple[int, int, bool, bool],
    rows: np.ndarray,
    edges: tuple[np.ndarray, np.ndarray],
    constants: tuple[Any, Any, Any],
    peak: tuple[Any, Any, Any],
    column: int,
    keep: bool,
) -> tuple[Any, Any, Any]:
    """One query's tile with affine gaps; the arguments are those of `_global_tile`, and these.

    `edges` are the column before the tile and where its last one goes, with two vectors a row.
    `constants` are from `affine_constants`. `peak` is the best score so far, with the strip of
    `AFFINE_ROWS` rows and the column in which it was first reached; it is returned up to date.
    The first row of `rows` holds the runs of gaps downwards. The others are the table from its
    border on if `keep`, where position 0 is the column before the tile; or else its latest row.
    """
    (first, end, e), (stride, width, resumed, last) = span, tile
    (entering, leaving), (best, best_strip, best_column) = edges, peak
    zero, gaps = constants[0], constants[1:]
    lanes, top = NARROW_BYTES // rows.itemsize, stride + NARROW_BYTES // rows.itemsize
    for at in range(0, width, lanes):
        store(rows, at, zero)
        store(rows, top + at, zero)
    store(rows, stride, zero)
    corner, strip = zero, zeros(rows)
    for i in range(first, end, AFFINE_ROWS):
        h0 = h1 = h2 = e0 = e1 = e2 = zero
        if resumed:
            h0, e0 = load(entering, e), load(entering, e + lanes)
            h1, e1 = load(entering, e + 2 * lanes), load(entering, e + 3 * lanes)
            h2, e2 = load(entering, e + 4 * lanes), load(entering, e + 5 * lanes)
        bottom = top + AFFINE_ROWS * stride if keep else top
        if keep:
            for k, h in enumerate((h0, h1, h2)):
                store(rows, top + (k + 1) * stride - lanes, h)
        q = np.uintp(i)
        p0, p1, p2 = queries[q] * stride, queries[q + 1] * stride, queries[q + 2] * stride
        above, corner, before, position = corner, h2, best, zeros(rows) + column
        for at in range(0, width, lanes):
            down = load(rows, at)
            n0, e0, down = _affine_cell(above, load(profile, p0 + at), e0, down, gaps)
            n1, e1, down = _affine_cell(h0, load(profile, p1 + at), e1, down, gaps)
            h2, e2, down = _affine_cell(h1, load(profile, p2 + at), e2, down, gaps)
            above, h0, h1 = load(rows, top + at), n0, n1
            store(rows, at, down)
            store(rows, bottom + at, h2)
            if keep:
                store(rows, top + stride + at, h0)
                store(rows, top + 2 * stride + at, h1)
            higher = maximum(maximum(best, h0), maximum(h1, h2))
            position = position + 1
            best, best_column = higher, if_equal(higher, best, best_column, position)
        best_strip, strip = if_equal(best, before, best_strip, strip), strip + 1
        if not last:
            for k, h in enumerate((h0, e0, h1, e1, h2, e2)):
                store(leaving, e + k * lanes, h)
        e, top = e + 2 * AFFINE_ROWS * lanes, bottom
    return best, best_strip, best_column


@inlined
def affine_constants(penalties: Penalties, like: np.ndarray) -> tuple[Any, Any, Any]:
    """Vectors of the score 0, the score of a run's first gap, and that of each further one."""
    none = zeros(like)
    further = none - penalties.extension
    return none + penalties.floor, further - penalties.opening, further


@inlined
def _all_known(scores: np.ndarray, query: int, block: int, filled: int, unknown: float) -> bool:
    for target in range(block, block + filled):  # noqa: SIM110 (numba has no generator for `all`)
        if scores[np.uintp(query), np.uintp(target)] == unknown:
            return False
    return True


@compiled
def best_scores(
    table: np.ndarray,
    penalties: Penalties | None,
    queries: np.ndarray,
    query_offsets: np.ndarray,
    targets: np.ndarray,
    target_starts: np.ndarray,
    target_lengths: np.ndarray,
    span: tuple[int, int, int, int],
    tile: int,
    mirror: bool,
    out: np.ndarray,
) -> None:
    """Fill `out[query, target]` for the (first, end query, first, end target) of `span`.

    `table` is from `score_table`, and without `penalties` the alignment is global. Each query is
    padded to whole strips of rows. Targets are sorted by length and read `tile` positions at a
    time. `mirror` computes one triangle and copies it. With `penalties`, a query is passed over
    for a block of targets where `out` has all its scores.
    """
    first_query, end_query, first_target, end_target = span
    lanes = NARROW_BYTES // table.itemsize
    stride, origin = (tile + 1) * lanes, query_offsets[first_query]
    depth = lanes if penalties is None else 2 * lanes  # of one row in the edge between two tiles
    profile, rows = aligned(table.shape[1] * stride, table), aligned(2 * stride, table)
    edge = aligned((query_offsets[end_query] - origin) * depth, table)
    found = aligned((end_query - first_query) * lanes, table)
    starts = np.empty(stride, np.int64)
    if penalties is None:
        zero = zeros(table)
    else:
        constants = affine_constants(penalties, table)
        zero = constants[0]

    for block in range(first_target, end_target, lanes):
        filled = min(lanes, end_target - block)
        longest = target_lengths[block + filled - 1]
        block_starts, lengths = target_starts[block : block + filled], target_lengths[block:]
        first = max(first_query, block) if mirror else first_query
        for column in range(0, longest, tile):
            width = min(tile, longest - column) * lanes
            fill_profile(
                table, targets, block_starts, lengths, column, starts[:width], profile, stride
            )
            resumed, last = column > 0, column + tile >= longest
            shape = stride, width, resumed, last
            for query in range(first, end_query):
                top, at = query_offsets[query], (query - first_query) * lanes
                own = top, query_offsets[query + 1], (top - origin) * depth
                if penalties is None:
                    best = _global_tile(queries, own, profile, shape, rows, edge, zero)
                elif _all_known(out, query, block, filled, penalties.top):
                    continue
                else:
                    peak = load(found, at) if resumed else zero, zero, zero
                    best = affine_tile(
                        queries, own, profile, shape, rows, (edge, edge), constants, peak, 0, False
                    )[0]
                store(found, at, best)
                if last:
                    for lane in range(filled):
                        score = found[np.uintp(at + lane)]
                        out[np.uintp(query), np.uintp(block + lane)] = score
                        if mirror:
                            out[np.uintp(block + lane), np.uintp(query)] = score
