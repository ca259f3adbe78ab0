"""The derivative of the GLVQ cost by the alignment costs, through every pair of sequences.

The derivative by the table of distances is W = F A' times the saturation's slope, with A the
coefficients and F the samples' pulls. The derivative by the costs is the sum, over all pairs, of
W times the pair's edit counts. Where that is too much work, it is estimated from a sample.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..alignment.gradient import weighted_gradient
from ..compiled import compiled
from ..data.alphabet import Encoded
from ..progress import as_part
from ..threads import parallel_map, row_blocks
from .prototypes import Task, by_table
from .sampling import chances, draw, thin_blocks
from .saturation import Saturation


class Budget(NamedTuple):
    """How much work one gradient may be."""

    entries: float  # of W; beyond that, a sample of its rows is used
    cheap_cells: float  # of alignment tables, up to which every pair is aligned
    pairs: float  # beyond that: how many pairs are drawn at least,
    most_cells: float  # and the most work that they may be

    def shares(self, pairs: float, cells: float) -> tuple[float, float]:
        """The least and the most of the work to do."""
        if cells <= self.cheap_cells:
            return 1.0, 1.0
        least = min(self.pairs / pairs, self.most_cells / cells, 1.0)
        return least, max(least, self.cheap_cells / cells)


EPOCH = Budget(1e7, 3e9, 1.5e5, 5e10)
GLANCE = Budget(2e5, 2e8, 2e4, 2e8)  # quick enough to answer a click


@dataclass(frozen=True, eq=False)
class Pairs:
    """All (training sample, landmark) pairs, each under the cost matrix of its landmark."""

    samples: Encoded
    task: Task
    owners: np.ndarray  # each landmark's matrix
    matrices: np.ndarray
    beta: float | None
    n_jobs: int | None

    def gradient(
        self,
        pulls: np.ndarray,
        coefficients: np.ndarray,
        saturation: Saturation,
        distances: Callable[[Any], np.ndarray],
        budget: Budget,
        rng: np.random.Generator,
    ) -> np.ndarray:
        """(matrices, K+1, K+1), given `pulls`, the derivative by the distances to prototypes.

        `distances(rows)` gives those samples' distances to the landmarks.
        """
        landmarks, lengths = self.task.landmarks, self.samples.lengths + 1.0
        factor = by_table(pulls, coefficients, landmarks)
        masses = np.linalg.norm(factor, axis=1).astype(float)
        masses += masses.mean() / 4 or 1  # the reach depends on every row
        scales = draw(chances(masses, np.ones(len(masses)), budget.entries / len(landmarks)), rng)
        rows = np.flatnonzero(scales)
        table = distances(slice(None) if len(rows) == len(scales) else rows)
        alike = len(self.matrices) == 1 and np.array_equal(self.matrices[0], self.matrices[0].T)
        mirror = alike and len(rows) == len(landmarks) == len(scales)
        left, right = factor[rows], coefficients
        if mirror:  # W + W', of which one triangle is enough
            left, right = np.hstack([left, right]), np.hstack([right, left])
        weights = self._weights(left, scales[rows], right, table, saturation)

        twice = 2 if mirror else 1
        cells = lengths[rows].sum() * lengths[landmarks].sum() / twice
        least, most = budget.shares(weights.size / twice, cells)
        # Neighbours in a block should be alike in length, and in weight if blocks are sampled.
        order = np.argsort(lengths[landmarks], kind="stable")
        if least < 1:
            heft = np.linalg.norm(coefficients - coefficients.mean(axis=1, keepdims=True), axis=1)
            tiers = np.digitize(heft, np.quantile(heft, [0.25, 0.5, 0.75]))
            order = order[np.argsort(tiers[order], kind="stable")]
        gradient = np.zeros(self.matrices.shape)
        for owner, matrix in enumerate(self.matrices):
            columns = order[self.owners[order] == owner]
            own_rows = columns if mirror else np.arange(len(rows))
            own = self._gathered(weights, own_rows, columns, mirror)
            xs, ys = self.samples.take(rows[own_rows]), self.samples.take(landmarks[columns])
            if least < 1:
                thin_blocks(own, xs.lengths + 1.0, ys.lengths + 1.0, (least, most), rng)
            with as_part("Aligning", owner, len(self.matrices)):
                gradient[owner] = weighted_gradient(xs, ys, own, matrix, self.beta, self.n_jobs)
        return (gradient + gradient.transpose(0, 2, 1)) / 2

    def _weights(
        self,
        left: np.ndarray,
        scales: np.ndarray,
        right: np.ndarray,
        table: np.ndarray,
        saturation: Saturation,
    ) -> np.ndarray:
        """W for the rows of `table`, each times its scale."""
        weights, scales = np.empty_like(table), scales.astype(np.float32)[:, None]

        def fill(rows: slice) -> np.ndarray:
            block = np.matmul(left[rows] * scales[rows], right.T, out=weights[rows])
            block *= saturation.slope(table[rows])
            return np.array(
                [np.einsum("il,il->l", block, table[rows]), scales[rows, 0] @ table[rows]]
            )

        sums = np.sum(
            parallel_map(fill, row_blocks(table.shape, 2**17), self.n_jobs), axis=0, dtype=float
        )
        if saturation.reach is not None:
            # The reach follows the mean distance, so that scaling all costs changes nothing.
            # Nor may a class gain by scaling its own matrix, which only invites overfitting.
            by_scale, total = (np.bincount(self.owners, part) for part in sums)
            shifts = (by_scale / np.maximum(total, 1e-30))[self.owners].astype(np.float32)
            for rows in row_blocks(table.shape, 2**17):
                weights[rows] -= scales[rows] * shifts
        return weights

    def _gathered(
        self, weights: np.ndarray, rows: np.ndarray, columns: np.ndarray, mirror: bool
    ) -> np.ndarray:
        """These rows and columns; with `mirror`, only the lower triangle."""
        out = np.zeros((len(rows), len(columns)), weights.dtype)
        ends = np.arange(len(rows)) if mirror else np.full(len(rows), len(columns))
        parallel_map(
            lambda part: _gather(weights, rows[part], columns, ends[part], out[part]),
            row_blocks(out.shape),
            self.n_jobs,
        )
        if mirror and self.beta is not None:  # softly aligned, a sequence is some way from itself
            np.fill_diagonal(out, weights[rows, columns] / 2)
        return out


@compiled
def _gather(
    weights: np.ndarray, rows: np.ndarray, columns: np.ndarray, ends: np.ndarray, out: np.ndarray
) -> None:
    for i in range(len(rows)):
        row = weights[rows[i]]
        for k in range(ends[i]):
            out[i, k] = row[np.uintp(columns[k])]
