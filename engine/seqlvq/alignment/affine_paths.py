"""The inner loop of the gradient with affine gaps: one best path of each pair, followed back.

`scores.affine_tile` fills the table on vector lanes. Local paths end in different cells and have
little in common, so each lane's is then followed by itself. Of tied paths it takes the one that
ends first, and that prefers a replacement to a run of gaps and a short run to a long one.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..compiled import compiled, inlined
from ..progress import PAUSE_CELLS, interruptible
from ..vector import NARROW_BYTES, load, store
from .scores import AFFINE_ROWS, Penalties, affine_constants, affine_tile, aligned, fill_profile

# The state of one query's paths has these rows, with an entry for each lane. A path is at a cell
# with some SCORE. Until it has begun its ROW is a strip, and its GAPS are -1; later they count
# the columns that a run of gaps has crossed in tiles further right.
_SCORE, _ROW, _COLUMN, _GAPS = range(4)


@inlined
def _follow_back(
    queries: np.ndarray,
    table: np.ndarray,
    starts: np.ndarray,
    rows: np.ndarray,
    place: tuple[int, int, int, int],
    penalties: Penalties,
    path: tuple[Any, int, int, int],
    weight: float,
    counts: np.ndarray,
) -> tuple[Any, int, int, int]:
    """Follow one lane's `path` to its start or to the tile's left edge; returns where it then is.

    `place` is where the query starts, the stride of `rows`, the lane, and the column before the
    tile.
    """
    (top, stride, lane, column), (score, i, j, crossed) = place, path
    lanes, j = NARROW_BYTES // rows.itemsize, j - column
    runs = gaps = 0
    if crossed < 0:
        i, crossed = i * AFFINE_ROWS + 1, 0
        while rows[np.uintp((i + 1) * stride + j * lanes + lane)] != score:
            i += 1
    while j > 0 and score > penalties.floor:
        at = (i + 1) * stride + j * lanes + lane
        entry = np.uintp(starts[np.uintp((j - 1) * lanes + lane)] + queries[np.uintp(top + i - 1)])
        before = score - table[entry]
        if crossed == 0 and rows[np.uintp(at - stride - lanes)] == before:
            counts[entry] += weight
            score, i, j = before, i - 1, j - 1
            continue
        # A run of gaps led here. Look up and left for the cell at which it opened.
        highest = i - 1 if crossed == 0 else 0
        before = score + penalties.opening + crossed * penalties.extension
        for length in range(1, max(highest, j) + 1):
            before += penalties.extension
            if length <= highest and rows[np.uintp(at - length * stride)] == before:
                i -= length
                break
            if length <= j and rows[np.uintp(at - length * lanes)] == before:
                j -= length
                break
        else:
            j, crossed = 0, crossed + j
            break
        score, runs, gaps, crossed = before, runs + 1, gaps + crossed + length, 0
    counts[-2] += weight * runs
    counts[-1] += weight * gaps
    return score, i, j + column, crossed


@interruptible("Aligning")
@compiled
def add_affine_paths(
    table: np.ndarray,
    penalties: Penalties,
    queries: np.ndarray,
    offsets: np.ndarray,
    chosen: np.ndarray,
    targets: np.ndarray,
    target_starts: np.ndarray,
    target_lengths: np.ndarray,
    weights: np.ndarray,
    tile: int,
    counts: np.ndarray,
    stop: np.ndarray,
) -> Iterator[float]:
    """`paths.add_replacements` with affine gaps, for queries that are padded to whole strips.

    The last two `counts` are of the runs of gaps inside the aligned part, and of those gaps.
    """
    lanes, flat = NARROW_BYTES // table.itemsize, table.ravel()
    longest, stride = target_lengths.max(), (tile + 1) * lanes
    tiles, heights = -(-longest // tile), offsets[chosen + 1] - offsets[chosen]
    firsts = 2 * lanes * (np.cumsum(heights) - heights)  # of each query in an edge
    edges = np.empty((tiles, 2 * lanes * heights.sum() * (tiles > 1)), table.dtype)
    profile, starts = aligned(table.shape[1] * stride, table), np.empty(stride, np.int64)
    rows = aligned((heights.max() + 2) * stride, table)
    paths = np.full((len(chosen), 4, lanes), -1, table.dtype)
    paths[:, _SCORE] = penalties.floor

    cells = 0
    for step in range(2 * tiles - 1):
        back = step >= tiles - 1
        index = 2 * tiles - 2 - step if back else step
        column = index * tile
        width = min(tile, longest - column) * lanes
        lane_targets = targets, target_starts, target_lengths
        fill_profile(table, *lane_targets, column, starts[:width], profile, stride)
        shape = stride, width, index > 0, back
        sides = edges[index], edges[min(index + 1, tiles - 1)]
        for k in range(len(chosen)):
            cells += heights[k] * tile
            if cells > PAUSE_CELLS:
                yield (step + k / len(chosen)) / (2 * tiles - 1)
                if stop[0]:
                    return
                cells = 0
            top, first_visit = offsets[chosen[k]], step < tiles
            height = heights[k] if first_visit else _rows_in_use(paths, k, column, penalties.floor)
            if height == 0:
                continue
            at, constants = k * 4 * lanes, affine_constants(penalties, rows)
            peak = load(paths, at), load(paths, at + lanes), load(paths, at + 2 * lanes)
            span = top, top + height, firsts[k]
            peak = affine_tile(
                queries, span, profile, shape, rows, sides, constants, peak, column, back
            )
            if first_visit:
                for part, values in enumerate(peak):
                    store(paths, at + part * lanes, values)
            for lane in range(lanes if back else 0):
                score, j = np.int64(paths[k, _SCORE, lane]), np.int64(paths[k, _COLUMN, lane])
                if weights[k, lane] != 0 and score > penalties.floor and j > column:
                    path = score, np.int64(paths[k, _ROW, lane]), j, np.int64(paths[k, _GAPS, lane])
                    place, weight = (top, stride, lane, column), weights[k, lane]
                    path = _follow_back(
                        queries, flat, starts, rows, place, penalties, path, weight, counts
                    )
                    for part, value in enumerate(path):
                        paths[k, part, lane] = value


@compiled
def _rows_in_use(paths: np.ndarray, query: int, column: int, floor: float) -> int:
    """Down to which row, in whole strips, the query's paths enter the tile after `column`."""
    strips = 0
    for score, row, j, gaps in paths[query].T:
        if score > floor and j > column:
            strips = max(strips, (row if gaps < 0 else (row - 1) // AFFINE_ROWS) + 1)
    return strips * AFFINE_ROWS
