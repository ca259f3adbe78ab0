"""The paper's Hebbian rule: each prototype is stood in for by one sequence, its exemplar."""

import numpy as np

from ..alignment.table import fill_table, trace_back
from ..compiled import compiled


def hebbian_rates(free: np.ndarray, rate: float, symbols: int) -> np.ndarray:
    """Each entry's step size: eta_rep, and eta_gap = eta_rep x |alphabet|."""
    rates = np.full(free.shape, float(rate))
    rates[-1] = rates[:, -1] = rate * symbols
    return rates * free


@compiled
def hebbian_update(
    costs: np.ndarray,
    rates: np.ndarray,
    codes: np.ndarray,
    offsets: np.ndarray,
    order: np.ndarray,
    pulls: np.ndarray,
    exemplars: np.ndarray,
    owners: np.ndarray,
) -> None:
    """For each sample in `order`, change the (matrices, K+1, K+1) `costs` in place.

    Edits on the way to the right prototype's exemplar get cheaper, those to the wrong one's
    dearer, and a cost that falls below 0 is reset to 0. `pulls` holds the GLVQ cost's derivatives
    by d+ and d-; `exemplars` and `owners` give each prototype's training row and cost matrix.
    """
    for i in order:
        a = codes[offsets[i] : offsets[i + 1]]
        winning = np.flatnonzero(pulls[i])
        paths = []
        for j in winning:
            b, matrix = codes[offsets[exemplars[j]] : offsets[exemplars[j] + 1]], costs[owners[j]]
            paths.append(trace_back(a, b, matrix, fill_table(a, b, matrix, len(a) + 1)))
        for j, edits in zip(winning, paths):  # noqa: B905 (numba's zip has no `strict`)
            for x, y in edits:
                costs[owners[j], x, y] -= rates[x, y] * pulls[i, j]
                costs[owners[j], y, x] -= rates[y, x] * pulls[i, j]
        for j, edits in zip(winning, paths):  # noqa: B905
            for x, y in edits:
                costs[owners[j], x, y] = max(costs[owners[j], x, y], 0.0)
                costs[owners[j], y, x] = max(costs[owners[j], y, x], 0.0)
