"""The inner loop of all-pairs alignment: one target sequence in each vector lane.

With the gaps folded into the scores, s(x, y) = gap(x) + gap(y) - cost(x, y), a cell of the table
is max(diagonal + s, up, left) and the borders are zero. A padding symbol that scores zero changes
nothing, so sequences of unequal length can share a pass.
"""

from typing import Any

import numpy as np

from ..compiled import compiled, inlined
from ..vector import NARROW_BYTES, load, maximum, store, store_columns

ROWS = 8  # query symbols kept in registers during one pass over a tile


@inlined
def _cell(diagonal: Any, up: Any, left: Any, profile: np.ndarray, at: int) -> tuple[Any, Any]:
    """The next row's diagonal, and this cell."""
    return left, maximum(maximum(diagonal + load(profile, at), left), up)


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


@compiled
def best_scores(
    table: np.ndarray,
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

    `table` is from `score_table`, and each query is padded to a multiple of ROWS. Targets are
    sorted by length and read `tile` positions at a time, which keeps their score profile in the
    cache. `mirror` computes one triangle and copies it.
    """
    first_query, end_query, first_target, end_target = span
    lanes = NARROW_BYTES // table.itemsize
    symbols = table.shape[1]
    stride = (tile + 1) * lanes
    origin = query_offsets[first_query]
    profile = aligned(symbols * stride, table)
    row = aligned(stride, table)
    edge = aligned((query_offsets[end_query] - origin) * lanes, table)  # a tile's last column
    starts = np.empty(stride, np.int64)
    zero = load(np.zeros(lanes, table.dtype), 0)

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
            for query in range(first, end_query):
                for at in range(0, width, lanes):
                    store(row, at, zero)
                corner = zero
                for i in range(query_offsets[query], query_offsets[query + 1], ROWS):
                    e = (i - origin) * lanes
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
                        diagonal, h0 = _cell(diagonal, above, h0, profile, p0 + at)
                        diagonal, h1 = _cell(diagonal, h0, h1, profile, p1 + at)
                        diagonal, h2 = _cell(diagonal, h1, h2, profile, p2 + at)
                        diagonal, h3 = _cell(diagonal, h2, h3, profile, p3 + at)
                        diagonal, h4 = _cell(diagonal, h3, h4, profile, p4 + at)
                        diagonal, h5 = _cell(diagonal, h4, h5, profile, p5 + at)
                        diagonal, h6 = _cell(diagonal, h5, h6, profile, p6 + at)
                        diagonal, h7 = _cell(diagonal, h6, h7, profile, p7 + at)
                        store(row, at, h7)
                    if not last:
                        for h in (h0, h1, h2, h3, h4, h5, h6, h7):
                            store(edge, e, h)
                            e += lanes
                if last:
                    for lane in range(filled):
                        score = row[np.uintp(width - lanes + lane)]
                        out[np.uintp(query), np.uintp(block + lane)] = score
                        if mirror:
                            out[np.uintp(block + lane), np.uintp(query)] = score
