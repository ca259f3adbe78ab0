"""Slow, obvious versions of what the engine computes, for tests to compare with."""

import re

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


def brute_force_distance(a, b, costs):
    """The cheapest of all alignments, each priced by the definition of the flanks and the runs."""

    def alignments(a, b):
        if not a and not b:
            yield []
        for i, j in ((1, 1), (1, 0), (0, 1)):
            if len(a) >= i and len(b) >= j:
                column = (a[0] if i else -1, b[0] if j else -1)
                yield from ([column, *rest] for rest in alignments(a[i:], b[j:]))

    def price(columns):
        kinds = "".join("i" if x < 0 else "d" if y < 0 else "r" for x, y in columns).strip("id")
        runs = re.findall("i+|d+", kinds)
        edits = sum(costs.matrix[column] for column in columns)
        return edits + sum(costs.opening + len(run) * costs.extension for run in runs)

    codes = ([costs.alphabet.index(symbol) for symbol in sequence] for sequence in (a, b))
    return min(map(price, alignments(*codes)))


def gap_total(sequence, costs):
    return sum(costs.matrix[costs.alphabet.index(symbol), -1] for symbol in sequence)


def normalised(distance, a, b, costs):
    """1 - S(a, b) / sqrt(S(a, a) S(b, b)), for symmetric costs and sequences that are not empty."""
    x, y = gap_total(a, costs), gap_total(b, costs)
    return np.clip(1 - (x + y - distance) / np.sqrt(2 * x * 2 * y), 0, 1)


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
