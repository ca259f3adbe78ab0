"""Slow, obvious versions of what the engine computes, for tests to compare with."""

import numpy as np

from seqlvq import Costs


def plain_distance(a, b, costs, beta=None):
    """The paper's recursion, word for word."""

    def choose(*options):
        if beta is None:
            return min(options)
        weights = np.exp(-beta * (np.array(options) - min(options)))
        return weights @ options / weights.sum()

    cost = costs.matrix
    a, b = ([costs.alphabet.index(symbol) for symbol in sequence] for sequence in (a, b))
    row = np.concatenate(([0], np.cumsum(cost[-1, b])))
    for x in a:
        above, row = row, [row[0] + cost[x, -1]]
        for j, y in enumerate(b):
            row.append(
                choose(above[j] + cost[x, y], above[j + 1] + cost[x, -1], row[j] + cost[-1, y])
            )
    return row[-1]


def random_costs(rng, alphabet, grid=None, symmetric=False, high=2.0):
    matrix = rng.uniform(0, high, (len(alphabet) + 1,) * 2)
    if symmetric:
        matrix = (matrix + matrix.T) / 2
        np.fill_diagonal(matrix, 0)
    return Costs(alphabet, matrix if grid is None else np.round(matrix / grid) * grid)


def random_sequences(rng, alphabet, count, longest, shortest=0):
    sequences = [
        rng.choice(list(alphabet), length).tolist()
        for length in rng.integers(shortest, longest + 1, count)
    ]
    return ["".join(s) for s in sequences] if isinstance(alphabet, str) else sequences
