"""The inner loop of the crisp gradient: following the best paths back, one target in each lane.

The table holds folded scores, as in scores.py. A unit of flow starts at each lane's last cell and
runs back along the best steps. At a tie it splits: evenly between a replacement and a gap, and
evenly between the two gaps, so that neither sequence is favoured. Only the flow through
replacements is tallied; every other symbol is gapped.

A row is a flat array of [position, lane], and position 0 is the column before the tile.
"""

from collections.abc import Iterator

import numpy as np

from ..compiled import compiled
from ..progress import PAUSE_CELLS, interruptible
from ..vector import NARROW_BYTES, add_product, if_equal, is_zero, load, maximum, store
from .scores import aligned, fill_profile


@compiled
def _forward(
    query: np.ndarray,
    profile: np.ndarray,
    stride: int,
    width: int,
    edge: np.ndarray,
    rows: np.ndarray,
) -> None:
    """Fill `rows` for one tile, given the column before it in `edge`. Row 0 stays zero."""
    lanes = NARROW_BYTES // rows.itemsize
    for i in range(len(query)):
        above, scores = i * stride, query[i] * stride - lanes
        up, left = load(rows, above), load(edge, i * lanes)
        store(rows, above + stride, left)
        for at in range(lanes, width + lanes, lanes):
            diagonal, up = up, load(rows, above + at)
            left = maximum(maximum(diagonal + load(profile, scores + at), up), left)
            store(rows, above + stride + at, left)


@compiled
def _cross(
    query: np.ndarray,
    profile: np.ndarray,
    stride: int,
    edge: np.ndarray,
    row: np.ndarray,
    out: np.ndarray,
) -> None:
    """From the column before a whole tile to its last one, with two rows in registers."""
    lanes = NARROW_BYTES // row.itemsize
    row[:stride] = 0
    for i in range(0, len(query), 2):
        # An odd query's last row is done twice, and written last.
        second = min(i + 1, len(query) - 1)
        scores, further = query[i] * stride - lanes, query[second] * stride - lanes
        up, left, below = load(row, 0), load(edge, i * lanes), load(edge, second * lanes)
        store(row, 0, below)
        for at in range(lanes, stride, lanes):
            diagonal, up = up, load(row, at)
            diagonal, left = left, maximum(maximum(diagonal + load(profile, scores + at), up), left)
            below = maximum(maximum(diagonal + load(profile, further + at), left), below)
            store(row, at, below)
        store(out, second * lanes, below)
        store(out, i * lanes, left)


@compiled
def _backward(
    query: np.ndarray,
    profile: np.ndarray,
    stride: int,
    width: int,
    rows: np.ndarray,
    flow: np.ndarray,
    crossing: np.ndarray,
    weights: np.ndarray,
    usage: np.ndarray,
) -> None:
    """Carry the last row's `flow` up through a tile, and add the replaced part to `usage`.

    `crossing` holds what enters each row from the right, and is left with what leaves on the left.
    Only the band of cells that some lane's paths visit is worked on.
    """
    lanes = NARROW_BYTES // rows.itemsize
    zero, low, high = load(rows, 0), 0, width
    for i in range(len(query) - 1, -1, -1):
        above, scores = i * stride, query[i] * stride - lanes
        from_right = load(crossing, i * lanes)
        if not is_zero(from_right):
            high = width
        else:
            while high > 0 and is_zero(load(flow, high)):
                high -= lanes
        while low < high and is_zero(load(flow, low)):
            low += lanes
        at, from_corner = high, zero
        while at > 0:
            here = load(flow, at) + from_right
            if at < low and is_zero(here):
                break
            diagonal = load(rows, above + at - lanes) + load(profile, scores + at)
            up, left = load(rows, above + at), load(rows, above + stride + at - lanes)
            gap = maximum(up, left)
            replaced = if_equal(diagonal, gap, here / 2, here)
            replaced = if_equal(maximum(diagonal, gap), diagonal, replaced, zero)
            gapped = here - replaced
            from_right = if_equal(left, gap, if_equal(up, left, gapped / 2, gapped), zero)
            store(flow, at, gapped - from_right + from_corner)
            add_product(usage, scores + at, replaced, weights)
            from_corner = replaced
            at -= lanes
        store(crossing, i * lanes, load(flow, 0) + from_right)
        store(flow, at, from_corner)
        low = at


@interruptible("Aligning")
@compiled
def add_replacements(
    table: np.ndarray,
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
    """Add to `counts`, laid out like `table`, how often each replacement is on a best path.

    Query `chosen[k]` is aligned with one lane of targets, and counts `weights[k, lane]`. A way
    forward keeps only the columns between tiles; each tile is filled again on the way back.
    """
    lanes, symbols = NARROW_BYTES // table.itemsize, table.shape[1]
    unit = 1 << (8 * table.itemsize - 2)
    longest, stride = target_lengths.max(), (tile + 1) * lanes
    tiles = -(-longest // tile)
    firsts, tallest = np.zeros(len(chosen) + 1, np.int64), 0  # of each query in a column
    for k, row in enumerate(chosen):
        tallest = max(tallest, offsets[row + 1] - offsets[row])
        firsts[k + 1] = firsts[k] + (offsets[row + 1] - offsets[row]) * lanes
    edges = np.zeros((tiles, firsts[-1]), table.dtype)
    crossing = np.zeros(firsts[-1], table.dtype)
    profile, starts = aligned(symbols * stride, table), np.empty(stride, np.int64)
    rows, flow = aligned((tallest + 1) * stride, table), aligned(stride, table)
    usage = aligned(symbols * stride, weights)
    rows[:stride] = 0

    cells = 0
    for step in range(2 * tiles - 1):
        cells += firsts[-1] // lanes * tile
        if cells > PAUSE_CELLS:
            yield step / (2 * tiles - 1)
            if stop[0]:
                return
            cells = 0
        back = step >= tiles - 1
        index = 2 * tiles - 2 - step if back else step
        column = index * tile
        width = min(tile, longest - column) * lanes
        lane_targets = targets, target_starts, target_lengths
        fill_profile(table, *lane_targets, column, starts[:width], profile, stride)
        ends = np.zeros(stride, table.dtype)
        for lane, length in enumerate(target_lengths):
            if 0 < length - column <= tile:
                ends[(length - column) * lanes + lane] = unit
        usage[:] = 0
        for k, row in enumerate(chosen):
            query, entering = queries[offsets[row] : offsets[row + 1]], crossing[firsts[k] :]
            edge, height = edges[index, firsts[k] :], len(query)
            if not back:
                _cross(query, profile, stride, edge, flow, edges[index + 1, firsts[k] :])
                continue
            if column + tile < target_lengths.min():  # no path starts in this tile
                while height > 0 and is_zero(load(entering, (height - 1) * lanes)):
                    height -= 1
            for at in range(0, width + lanes, lanes):
                store(flow, at, load(ends, at))
            _forward(query[:height], profile, stride, width, edge, rows)
            _backward(
                query[:height], profile, stride, width, rows, flow, entering, weights[k], usage
            )
        if back:
            for symbol in range(symbols):
                for at in range(width):
                    counts[np.uintp(starts[at] + symbol)] += usage[symbol * stride + at] / unit
