"""The forward-backward recursion, vectorised over states.

A state has one move for each transition that the topology allows, so work follows those alone.
With `band` 1, move m leads from state i to i + m; with `band` 0 (ergodic) it leads to state m.
`leaving[m, i]` is its probability, and `entering[m, j]` that of the m-th way into state j.
Rows are padded with zeros to whole vectors, and moves to a multiple of `MOVES`. Position t has
row t + 1 of the work arrays.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from ..compiled import compiled, inlined
from ..vector import FIXED_LANES as LANES
from ..vector import load_fixed as load
from ..vector import splat, store, total

# Rescaling keeps the likeliest state in range, but a state far behind it could still underflow and
# be needed later. So every state gets this much for free, and `_backward` measures what came of it.
LEAK = 1e-140
NEGLIGIBLE = 1e-15
MOVES = 4  # tallied at once


class Padded(NamedTuple):
    """A model as the compiled code takes it."""

    start: np.ndarray
    end: np.ndarray
    entering: np.ndarray
    leaving: np.ndarray
    emissions: np.ndarray
    band: int


@inlined
def _linked(values: np.ndarray, row: int, state: int, move: int, direction: int) -> Any:
    """The values of the states that `move` links with a vector of states."""
    if direction:
        return load(values, row + state + direction * move)
    return splat(values[np.uintp(row + move)])


@inlined
def _gather(values: np.ndarray, row: int, state: int, weights: np.ndarray, direction: int) -> Any:
    """The leak plus the sum over moves of weight times linked value."""
    n_moves, width = weights.shape
    found = splat(LEAK)
    for move in range(n_moves):
        linked = _linked(values, row, state, move, direction)
        found = found + linked * load(weights, move * width + state)
    return found


@compiled
def _forward(codes: np.ndarray, model: Padded, alpha: np.ndarray, scales: np.ndarray) -> float:
    """log p(x), leaving alpha_t(j) = e_j(x_t) sum_i alpha_t-1(i) a_ij / sum_i alpha_t-1(i)."""
    start, end, entering, _, emissions, band = model
    width = len(start)
    scale, product, score = 1.0, 1.0, 0.0
    for t in range(len(codes)):
        row, mass = t * width, splat(0.0)
        for state in range(0, width, LANES):
            reach = _gather(alpha, row, state, entering, -band) if t else load(start, state) + LEAK
            value = reach * (load(emissions, codes[t] * width + state) * scale)
            store(alpha, row + width + state, value)
            mass = mass + (value * load(end, state) if t == len(codes) - 1 else value)
        scales[t] = scale
        step = total(mass)
        scale = 1 / step
        product *= step
        if product < 1e-100:  # a logarithm at every position would take most of the time
            score += math.log(product)
            product = 1.0
    scales[len(codes)] = scale
    return score + math.log(product)


@compiled
def _backward(
    codes: np.ndarray, model: Padded, scales: np.ndarray, beta: np.ndarray, onward: np.ndarray
) -> float:
    """Fill beta_t(i) = sum_j a_ij onward_t+1(j) and onward_t(j) = e_j(x_t) beta_t(j), rescaled.

    Returns the posterior probability that rests on the leak.
    """
    _, end, _, leaving, emissions, band = model
    width, leaked = len(end), splat(0.0)
    for t in range(len(codes) - 1, -1, -1):
        row = (t + 1) * width
        for state in range(0, width, LANES):
            if t == len(codes) - 1:
                value = load(end, state) * scales[t + 1]
            else:
                value = _gather(onward, row + width, state, leaving, band)
            store(beta, row + state, value)
            value = value * (load(emissions, codes[t] * width + state) * scales[t])
            store(onward, row + state, value)
            leaked = leaked + value
    return LEAK * total(leaked)


@inlined
def _tally_state(
    table: np.ndarray, row: int, t: int, width: int, alpha: np.ndarray, beta: np.ndarray
) -> None:
    """Add p(h_t = i | x) = alpha_t(i) beta_t(i) to a row of the table."""
    for state in range(0, width, LANES):
        at, cell = (t + 1) * width + state, row * width + state
        store(table, cell, load(table, cell) + load(alpha, at) * load(beta, at))


@compiled
def _tally_moves(
    rows: np.ndarray, table: np.ndarray, model: Padded, alpha: np.ndarray, onward: np.ndarray
) -> None:
    """Add p(h_t-1 = i, h_t = j | x) = alpha_t-1(i) a_ij onward_t(j) to row `rows[t]`."""
    leaving, band = model.leaving, model.band
    _, n_moves, width = table.shape
    first = 1
    for last in range(2, len(rows) + 1):
        if last < len(rows) and rows[last] == rows[first]:
            continue  # a run of positions with one row is summed in registers
        for state in range(0, width, LANES):
            for move in range(0, n_moves, MOVES):
                a = b = c = d = splat(0.0)
                for row in range(first * width, last * width, width):
                    source = load(alpha, row + state)
                    a = a + source * _linked(onward, row + width, state, move, band)
                    b = b + source * _linked(onward, row + width, state, move + 1, band)
                    c = c + source * _linked(onward, row + width, state, move + 2, band)
                    d = d + source * _linked(onward, row + width, state, move + 3, band)
                for extra in range(min(MOVES, n_moves - move)):
                    at = (move + extra) * width + state
                    cell = rows[first] * n_moves * width + at
                    store(table, cell, load(table, cell) + load(leaving, at) * a)
                    a, b, c = b, c, d
        first = last


@compiled
def forward_backward(
    codes: np.ndarray, offsets: np.ndarray, model: Padded, tallies: tuple
) -> np.ndarray:
    """Each sequence's log-likelihood, with its posteriors added to the tallies.

    A sequence that is beyond the range of doubles scores NaN and adds nothing.
    """
    (end_rows, ends), (state_rows, states), (move_rows, moves) = tallies
    wanted = len(end_rows) + len(state_rows) + len(move_rows) > 0
    scores, width, longest = np.zeros(len(offsets) - 1), len(model.start), 0
    for index in range(len(scores)):
        longest = max(longest, offsets[index + 1] - offsets[index])
    size = (longest + 3) * width  # with spare rows, since a band reads past its own
    alpha, beta, onward = np.zeros(size), np.zeros(size), np.zeros(size)
    scales = np.zeros(longest + 1)
    for index in range(len(scores)):
        first, last = offsets[index], offsets[index + 1]
        if first == last:
            continue
        scores[index] = _forward(codes[first:last], model, alpha, scales)
        if not wanted and math.exp(scores[index]) * NEGLIGIBLE > LEAK * size:
            continue  # too likely for the leak to have mattered
        if not _backward(codes[first:last], model, scales, beta, onward) < NEGLIGIBLE:
            scores[index] = np.nan
            continue
        if len(end_rows):
            _tally_state(ends, 2 * end_rows[index], 0, width, alpha, beta)
            _tally_state(ends, 2 * end_rows[index] + 1, last - first - 1, width, alpha, beta)
        for t, row in enumerate(state_rows[first:last]):
            _tally_state(states, row, t, width, alpha, beta)
        _tally_moves(move_rows[first:last], moves, model, alpha, onward)
    return scores
