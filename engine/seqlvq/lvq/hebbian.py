"""The paper's Hebbian rule: each prototype is stood in for by one sequence, its exemplar."""

from collections.abc import Iterator

import numpy as np

from ..alignment.table import fill_rows, trace_back
from ..compiled import compiled
from ..progress import PAUSE_CELLS, interruptible

_ROWS = 256  # of a table, between two chances to stop


def hebbian_rates(free: np.ndarray, rate: float, symbols: int) -> np.ndarray:
    """Each entry's step size: eta_rep, and eta_gap = eta_rep x |alphabet|."""
    rates = np.full(free.shape, float(rate))
    rates[-1] = rates[:, -1] = rate * symbols
    return rates * free


@interruptible("Aligning")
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
    stop: np.ndarray,
) -> Iterator[float]:
    """For each sample in `order`, change the (matrices, K+1, K+1) `costs` in place.

    Edits on the way to the right prototype's exemplar get cheaper, those to the wrong one's
    dearer, and a cost that falls below 0 is reset to 0. `pulls` holds the GLVQ cost's derivatives
    by d+ and d-; `exemplars` and `owners` give each prototype's training row and cost matrix.
    """
    cells = 0
    for done in range(len(order)):
        i = order[done]
        a = codes[offsets[i] : offsets[i + 1]]
        winning = np.flatnonzero(pulls[i])
        paths: list[np.ndarray] = []
        for j in winning:
            b, matrix = codes[offsets[exemplars[j]] : offsets[exemplars[j] + 1]], costs[owners[j]]
            table = np.empty((len(a) + 1, len(b) + 1))
            for first in range(0, len(a) + 1, _ROWS):
                fill_rows(a, b, matrix, table, first, first + _ROWS)
                cells += _ROWS * len(b)
                if cells > PAUSE_CELLS:
                    yield (done + (len(paths) + first / len(table)) / 2) / len(order)
                    if stop[0]:
                        return
                    cells = 0
            paths.append(trace_back(a, b, matrix, table))
            table = table[:0].copy()  # or two tables would be held at once
        for j, edits in zip(winning, paths):  # noqa: B905 (numba's zip has no `strict`)
            for x, y in edits:
                costs[owners[j], x, y] -= rates[x, y] * pulls[i, j]
                costs[owners[j], y, x] -= rates[y, x] * pulls[i, j]
        for j, edits in zip(winning, paths):  # noqa: B905
            for x, y in edits:
                costs[owners[j], x, y] = max(costs[owners[j], x, y], 0.0)
                costs[owners[j], y, x] = max(costs[owners[j], y, x], 0.0)
