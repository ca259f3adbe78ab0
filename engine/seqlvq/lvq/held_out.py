"""Scoring training samples as if they were held out.

A sample that is a landmark is part of the prototypes, at distance 0 from itself. No new sequence
has that advantage. So a stand-in takes the sample's place among the landmarks: what its nearest
neighbour predicts of it. With m the sample's mean dissimilarity and n that to its neighbour, the
two correlate at rho = 1 - n / m, and the stand-in lies at m (1 - rho^2).
"""

from dataclasses import dataclass

import numpy as np

from ..compiled import compiled


@dataclass(frozen=True, eq=False)
class HeldOut:
    """For some rows of a table of dissimilarities. Identical sequences are held out together."""

    rows: np.ndarray  # with `columns`, the entries of a sample against itself
    columns: np.ndarray
    lifts: np.ndarray  # by how much each of those entries rises

    @classmethod
    def of(
        cls,
        table: np.ndarray,
        groups: np.ndarray,
        landmark_groups: np.ndarray,
        nearest: np.ndarray | None = None,
    ) -> HeldOut:
        """`nearest` is the table's `nearest_others`, if that is known."""
        if nearest is None:
            nearest = nearest_others(table, groups, landmark_groups)
        rows, columns = _selves(groups, landmark_groups)
        own, size = table[rows, columns], len(table)
        others = table.shape[1] - np.bincount(rows, minlength=size)
        means = (table.sum(axis=1) - np.bincount(rows, own, size)) / np.maximum(others, 1)
        rho = 1 - table[np.arange(size), nearest] / np.maximum(means, 1e-30)
        rho = rho.clip(0, 1)
        return cls(rows, columns, (means * (1 - rho**2))[rows] - own)

    def __call__(self, distances: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
        """The rows' `distances` to the prototypes, with each stand-in in place."""
        return _add_rows(distances.copy(), self.rows, self.lifts, coefficients, self.columns)


def _selves(groups: np.ndarray, landmark_groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows and columns at which a sample meets a landmark of its own group."""
    order = np.argsort(landmark_groups, kind="stable")
    starts, ends = (
        np.searchsorted(landmark_groups[order], groups, side) for side in ("left", "right")
    )
    counts = ends - starts
    rows = np.repeat(np.arange(len(groups)), counts)
    return rows, order[np.arange(len(rows)) + np.repeat(ends - np.cumsum(counts), counts)]


@compiled
def nearest_others(
    table: np.ndarray, groups: np.ndarray, landmark_groups: np.ndarray
) -> np.ndarray:
    """For each row, the column of its nearest landmark of another group."""
    nearest = np.zeros(len(table), np.int64)
    for i in range(len(table)):
        row, least = table[i], np.inf
        for k in range(len(row)):
            if row[k] < least and landmark_groups[k] != groups[i]:
                nearest[i], least = k, row[k]
    return nearest


@compiled
def _add_rows(
    out: np.ndarray,
    rows: np.ndarray,
    factors: np.ndarray,
    source: np.ndarray,
    source_rows: np.ndarray,
) -> np.ndarray:
    for k in range(len(rows)):
        for j in range(out.shape[1]):
            out[rows[k], j] += factors[k] * source[source_rows[k], j]
    return out
