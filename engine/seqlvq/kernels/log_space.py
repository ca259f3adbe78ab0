"""Forward-backward in logarithms, for the rare sequence that rescaling cannot keep in range.

That takes a path which is hopeless for hundreds of symbols and still wins in the end. The
arguments are laid out as in `forward_backward`.
"""

import math

import numpy as np

from ..compiled import compiled
from .forward_backward import Padded


@compiled
def in_logs(
    codes: np.ndarray, offsets: np.ndarray, index: int, model: Padded, tallies: tuple
) -> float:
    """The log-likelihood of sequence `index`, with its posteriors added to the tallies."""
    start, end, _, leaving, emissions, band = model
    (end_rows, ends), (state_rows, states), (move_rows, moves) = tallies
    first, length = offsets[index], offsets[index + 1] - offsets[index]
    width, log_leaving = len(start), np.log(leaving)
    allowed = [
        (move, state, move + band * state)
        for move in range(len(leaving))
        for state in range(width)
        if leaving[move, state] > 0
    ]

    reach = np.full((length, width), -np.inf)  # log p(x before t, h_t)
    alpha = np.empty((length, width))
    for t in range(length):
        if t:
            for move, state, target in allowed:
                flow = alpha[t - 1, state] + log_leaving[move, state]
                reach[t, target] = np.logaddexp(reach[t, target], flow)
        for state in range(width):
            before = reach[t, state] if t else np.log(start[state])
            alpha[t, state] = before + np.log(emissions[codes[first + t], state])
    final = alpha[-1] + np.log(end)
    score = final.max() + math.log(np.exp(final - final.max()).sum())

    # Going back, a state shares its posterior among the ways into it, so nothing exceeds 1.
    posterior = np.exp(final - score)
    for t in range(length - 1, -1, -1):
        for state in range(width):
            if len(state_rows):
                states[state_rows[first + t], state] += posterior[state]
            if len(end_rows):
                ends[end_rows[index], 0, state] += (t == 0) * posterior[state]
                ends[end_rows[index], 1, state] += (t == length - 1) * posterior[state]
        earlier = np.zeros(width)
        for move, state, target in allowed:
            if t and posterior[target] > 0:
                flow = alpha[t - 1, state] + log_leaving[move, state]
                share = posterior[target] * math.exp(flow - reach[t, target])
                earlier[state] += share
                if len(move_rows):
                    moves[move_rows[first + t], move, state] += share
        posterior = earlier
    return score
