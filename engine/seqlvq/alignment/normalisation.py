"""Alignment distances that do not grow with length.

A sequence's gap total G is the cost of gapping all its symbols. Two sequences at distance d have
the score S = G(x) + G(y) - d, and a sequence scores 2 G against itself. The normalised distance is

    1 - S(x, y) / sqrt(S(x, x) S(y, y))

It is 0 for equal sequences, and 1 for those that have nothing in common.
"""

import numpy as np

from ..compiled import compiled
from ..data.alphabet import Encoded
from .costs import CodedCosts


def gap_totals(xs: Encoded, ys: Encoded, costs: CodedCosts) -> tuple[np.ndarray, np.ndarray]:
    """The cost of deleting all of each of `xs`, and of inserting all of each of `ys`."""
    return totals(xs, costs.matrix[:-1, -1]), totals(ys, costs.matrix[-1, :-1])


def totals(sequences: Encoded, values: np.ndarray) -> np.ndarray:
    """For each sequence, the sum of its symbols' `values`."""
    return _totals(sequences.codes, sequences.offsets, values.copy())


@compiled
def _totals(codes: np.ndarray, offsets: np.ndarray, values: np.ndarray) -> np.ndarray:
    sums = np.empty(len(offsets) - 1)
    for i in range(len(sums)):
        total = 0.0
        for k in range(offsets[i], offsets[i + 1]):
            total += values[np.uintp(codes[np.uintp(k)])]
        sums[i] = total
    return sums


@compiled
def normalise_in_place(distances: np.ndarray, x_gaps: np.ndarray, y_gaps: np.ndarray) -> None:
    """Normalise a table of distances, given the gap totals of its rows and its columns.

    The formula is rearranged so that equal sequences get exactly 0. Two symbols whose gap costs
    differ widely can score more together than the root allows; that counts as 0 too. A sequence
    with a gap total of 0, such as an empty one, is at 1 from all that it is not at 0 from.
    """
    y_roots = np.sqrt(y_gaps)
    y_factors = 1 / y_roots
    for i in range(len(x_gaps)):
        row, x_root = distances[i], np.sqrt(x_gaps[i])
        x_factor = 1 / x_root
        for j in range(len(row)):
            scaled = (row[j] - (x_root - y_roots[j]) ** 2) * (x_factor * y_factors[j]) / 2
            row[j] = min(max(scaled, 0.0), 1.0) if x_root * y_roots[j] > 0 else row[j] > 0


@compiled
def slopes(
    weights: np.ndarray, normalised: np.ndarray, x_gaps: np.ndarray, y_gaps: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The derivatives of the sum of `weights` x `normalised`, two tables of one shape.

    They are by each plain distance, by each row's gap total and by each column's.
    """
    x_factors = np.where(x_gaps > 0, 1 / np.sqrt(2 * x_gaps), 0.0)
    y_factors = np.where(y_gaps > 0, 1 / np.sqrt(2 * y_gaps), 0.0)
    by_distances = np.zeros_like(weights)
    by_rows, by_columns = np.zeros(len(x_gaps)), np.zeros(len(y_gaps))
    for i in range(len(x_gaps)):
        for j in range(len(y_gaps)):
            if weights[i, j] != 0 and 0 < normalised[i, j] < 1:  # at either end it is held
                by_distances[i, j] = weights[i, j] * x_factors[i] * y_factors[j]
                similar = weights[i, j] * (1 - normalised[i, j])
                by_rows[i] += similar * x_factors[i] ** 2 - by_distances[i, j]
                by_columns[j] += similar * y_factors[j] ** 2 - by_distances[i, j]
    return by_distances, by_rows, by_columns
