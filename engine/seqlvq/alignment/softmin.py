"""The paper's soft alignment of one query with a lane of targets, forwards and backwards.

softmin(x) = sum x_i exp(-beta x_i) / sum exp(-beta x_i). At beta = inf it is the minimum, and its
derivative is shared evenly among ties, so the same code gives the crisp gradient.

Rows of the table and of the cost profile are flat arrays of [position, lane]; position 0 is the
border. Shorter targets are padded, and each lane's distance is read at its own length.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..compiled import compiled, inlined
from ..progress import PAUSE_CELLS, interruptible
from ..vector import WIDE_BYTES, at_most, decay, is_zero, load_wide, maximum, minimum, store


@inlined
def _softmin(a: Any, b: Any, c: Any, beta: float) -> Any:
    """Measured from the least of the three, whose weight is then 1 and needs no exponential."""
    low, high = minimum(a, b), maximum(a, b)
    least = minimum(low, c)
    x, y = high - least, maximum(low, c) - least
    wx, wy = decay(x, beta), decay(y, beta)
    return least + (x * wx + y * wy) / (1.0 + wx + wy)


@inlined
def _slopes(a: Any, b: Any, c: Any, value: Any, beta: float, tilt: float) -> tuple[Any, Any, Any]:
    """The derivatives of `value` = softmin(a, b, c) if `tilt` is beta; its weights if it is 0."""
    if beta == np.inf:
        wa, wb, wc = at_most(a, value), at_most(b, value), at_most(c, value)
        share = 1.0 / (wa + wb + wc)
        return wa * share, wb * share, wc * share
    least = minimum(minimum(a, b), c)
    wa, wb, wc = decay(a - least, beta), decay(b - least, beta), decay(c - least, beta)
    share = 1.0 / (wa + wb + wc)
    return (
        wa * share * (1.0 - (a - value) * tilt),
        wb * share * (1.0 - (b - value) * tilt),
        wc * share * (1.0 - (c - value) * tilt),
    )


@compiled
def _profile(
    matrix: np.ndarray, query: np.ndarray, codes: np.ndarray, offsets: np.ndarray, block: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The cost of each of the query's symbols, and of the gap, against every target position.

    Returns that profile, each symbol's row in it (or -1), the targets' codes in the layout of a
    row, and each lane's end in a row.
    """
    lanes = WIDE_BYTES // matrix.itemsize
    ends, width = np.empty(len(block), np.int64), 0
    for lane in range(len(block)):
        length = offsets[block[lane] + 1] - offsets[block[lane]]
        ends[lane], width = length * lanes + lane, max(width, (length + 1) * lanes)
    targets = np.full(width, len(matrix) - 1, np.uint32)
    for lane in range(len(block)):
        for k in range(ends[lane] // lanes):
            targets[(k + 1) * lanes + lane] = codes[offsets[block[lane]] + k]

    slots, count = np.full(len(matrix), -1), 1
    slots[-1] = 0
    for symbol in query:
        if slots[symbol] < 0:
            slots[symbol], count = count, count + 1
    profile = np.empty((count, width), matrix.dtype)
    for symbol in range(len(matrix)):
        if slots[symbol] >= 0:
            row, costs = profile[slots[symbol]], matrix[symbol]
            for at in range(width):
                row[at] = costs[targets[at]]
    return profile, slots, targets, ends


@compiled
def _first_row(inserts: np.ndarray, row: np.ndarray) -> None:
    lanes = WIDE_BYTES // row.itemsize
    for at in range(len(row)):
        row[at] = 0 if at < lanes else row[at - lanes] + inserts[at]


@compiled
def _next_row(
    above: np.ndarray, replaces: np.ndarray, inserts: np.ndarray, beta: float, row: np.ndarray
) -> None:
    """One row of the recursion; `row` may be `above`. The border holds the deletion cost."""
    lanes = WIDE_BYTES // row.itemsize
    delete, up = replaces[0], load_wide(above, 0)
    left = up + delete
    store(row, 0, left)
    for at in range(lanes, len(row), lanes):
        diagonal, up = up, load_wide(above, at)
        a, b, c = diagonal + load_wide(replaces, at), up + delete, left + load_wide(inserts, at)
        left = minimum(minimum(a, b), c) if beta == np.inf else _softmin(a, b, c, beta)
        store(row, at, left)


@interruptible("Aligning")
@compiled
def soft_distances(
    matrix: np.ndarray,
    beta: float,
    query: np.ndarray,
    codes: np.ndarray,
    offsets: np.ndarray,
    targets: np.ndarray,
    out: np.ndarray,
    stop: np.ndarray,
) -> Iterator[float]:
    """`out[t]` = the soft distance from `query` to sequence t, for each t in `targets`."""
    lanes, cells = WIDE_BYTES // matrix.itemsize, 0
    for first in range(0, len(targets), lanes):
        block = targets[first : first + lanes]
        profile, slots, _, ends = _profile(matrix, query, codes, offsets, block)
        row = np.empty(profile.shape[1], matrix.dtype)
        _first_row(profile[0], row)
        for i in range(len(query)):
            _next_row(row, profile[slots[query[i]]], profile[0], beta, row)
            cells += len(row) // lanes
            if cells > PAUSE_CELLS:
                yield (first + len(block) * i / len(query)) / len(targets)
                if stop[0]:
                    return
                cells = 0
        for lane in range(len(block)):
            out[block[lane]] = row[ends[lane]]


@interruptible("Aligning")
@compiled
def add_gradient(
    matrix: np.ndarray,
    beta: float,
    query: np.ndarray,
    codes: np.ndarray,
    offsets: np.ndarray,
    block: np.ndarray,
    weights: np.ndarray,
    gradient: np.ndarray,
    cloud: np.ndarray,
    stop: np.ndarray,
) -> Iterator[float]:
    """Add d/d(matrix) of sum weights[k] x distance(query, sequence block[k]) to `gradient`.

    One backward pass carries each cell's adjoint to its three sources. Only every sqrt(n)-th row
    of a large table is kept, and the strips between are filled again on the way back.
    Given a `cloud` with any rows, the pass carries Boltzmann weights instead of derivatives, and
    leaves there the chance that the first lane's path visits each cell.
    """
    lanes = WIDE_BYTES // matrix.itemsize
    profile, slots, targets, ends = _profile(matrix, query, codes, offsets, block)
    width, inserts = profile.shape[1], profile[0]
    height = max(int(len(query) ** 0.5), min(len(query), 2**18 // width), 1)
    marks = np.empty((max(len(query) - 1, 0) // height + 1, width), matrix.dtype)
    strip = np.empty((height + 1, width), matrix.dtype)
    _first_row(inserts, marks[0])
    for i in range((len(marks) - 1) * height):
        source, mark = marks[(i + height - 1) // height], marks[i // height + 1]
        _next_row(source, profile[slots[query[i]]], inserts, beta, mark)
        if (i + 1) % height == 0:
            yield i / len(query) / 4  # the way back takes three times as long
            if stop[0]:
                return

    usage = np.zeros(profile.shape, matrix.dtype)  # the adjoint of the profile
    adjoint = np.zeros(width, matrix.dtype)
    blank, inserted = np.zeros(lanes, matrix.dtype), usage[0]
    tilt = 0.0 if len(cloud) else beta
    for lane in range(len(block)):
        adjoint[ends[lane]] = weights[lane]
    for mark in range(len(marks) - 1, -1, -1):
        zero = load_wide(blank, 0)  # a vector must not live across a yield
        top, bottom = mark * height, min((mark + 1) * height, len(query))
        for at in range(0, width, lanes):
            store(strip, at, load_wide(marks, mark * width + at))
        for i in range(top, bottom):
            _next_row(strip[i - top], profile[slots[query[i]]], inserts, beta, strip[i - top + 1])
        for i in range(bottom - 1, top - 1, -1):
            above, row = strip[i - top], strip[i - top + 1]
            replaces, replaced = profile[slots[query[i]]], usage[slots[query[i]]]
            from_right = from_corner = deleted = zero
            for at in range(width - lanes, 0, -lanes):
                flow = load_wide(adjoint, at) + from_right
                if is_zero(flow):  # most cells are on no lane's path
                    store(adjoint, at, from_corner)
                    from_right = from_corner = zero
                    continue
                a = load_wide(above, at - lanes) + load_wide(replaces, at)
                b = load_wide(above, at) + replaces[0]
                c = load_wide(row, at - lanes) + load_wide(inserts, at)
                wa, wb, wc = _slopes(a, b, c, load_wide(row, at), beta, tilt)
                if len(cloud):
                    store(adjoint, at, flow)
                    cloud[i + 1, at // lanes] = adjoint[at]
                store(adjoint, at, flow * wb + from_corner)
                from_corner, from_right, deleted = flow * wa, flow * wc, deleted + flow * wb
                store(replaced, at, load_wide(replaced, at) + from_corner)
                store(inserted, at, load_wide(inserted, at) + from_right)
            flow = load_wide(adjoint, 0) + from_right
            store(adjoint, 0, flow)
            if len(cloud):
                cloud[i + 1, 0] = adjoint[0]
            store(adjoint, 0, flow + from_corner)
            store(replaced, 0, load_wide(replaced, 0) + deleted + flow)
        if mark:
            yield 1 - 0.75 * top / len(query)
            if stop[0]:
                return
    for at in range(width - 1, lanes - 1, -1):  # the top border is all insertions
        inserted[at] += adjoint[at]
        adjoint[at - lanes] += adjoint[at]
    if len(cloud):
        for at in range(0, width, lanes):
            cloud[0, at // lanes] = adjoint[at]

    for symbol in range(len(matrix)):
        if slots[symbol] >= 0:
            used, total = usage[slots[symbol]], gradient[symbol]
            for first in range(0, width, lanes):
                if not is_zero(load_wide(used, first)):
                    for at in range(first, first + lanes):
                        total[targets[np.uintp(at)]] += used[np.uintp(at)]
