"""The derivative of the GLVQ cost by the table of distances, from which a dissimilarity learns.

It is W = F A' times the saturation's slope, with A the coefficients and F the samples' pulls. The
derivative by a dissimilarity's parameters is the sum, over all pairs of a sample and a landmark,
of W times the pair's own derivative. Where that is too much work, it is estimated from a sample.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..compiled import compiled
from ..data.alphabet import Symbols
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


class WeightedPairs(NamedTuple):
    """Some of W. Its rows and columns are those of `weights`, given as training rows."""

    rows: np.ndarray
    columns: np.ndarray
    weights: np.ndarray
    distances: Callable[[], np.ndarray]  # gives them in the same layout, where they are needed


@dataclass(frozen=True, eq=False)
class TableGradient:
    """W in its factors, with all that it takes to carry it back to a dissimilarity's parameters."""

    samples: list[Symbols]
    task: Task
    pulls: np.ndarray  # (samples, prototypes), the derivative by the distances to the prototypes
    coefficients: np.ndarray
    saturation: Saturation
    parts: Callable[[Any], Sequence[np.ndarray]]
    """Gives some rows of the tables that the dissimilarity is made of; one, but for a blend."""
    budget: Budget = EPOCH
    n_jobs: int | None = None

    @property
    def factor(self) -> np.ndarray:
        """F, of shape (samples, prototypes)."""
        return by_table(self.pulls, self.coefficients, self.task.landmarks)

    def pairs(
        self, owners: np.ndarray, symmetric: bool, with_selves: bool, rng: np.random.Generator
    ) -> Iterator[WeightedPairs]:
        """W, thinned to the budget, for the landmarks of each of the `owners` 0, 1, ... in turn.

        For a `symmetric` dissimilarity a pair may stand for its mirror image too. A sample paired
        with itself then has a weight only `with_selves`.
        """
        landmarks, coefficients, budget = self.task.landmarks, self.coefficients, self.budget
        factor, lengths = self.factor, np.array([len(sample) + 1.0 for sample in self.samples])
        masses = np.linalg.norm(factor, axis=1).astype(float)
        masses += masses.mean() / 4 or 1  # the reach depends on every row
        scales = draw(chances(masses, np.ones(len(masses)), budget.entries / len(landmarks)), rng)
        rows = np.flatnonzero(scales)
        (table,) = self.parts(slice(None) if len(rows) == len(scales) else rows)
        mirror = symmetric and len(rows) == len(landmarks) == len(scales)
        left, right = factor[rows], coefficients
        if mirror:  # W + W', of which one triangle is enough
            left, right = np.hstack([left, right]), np.hstack([right, left])
        weights = self._weights(left, scales[rows], right, table, owners)

        twice = 2 if mirror else 1
        cells = lengths[rows].sum() * lengths[landmarks].sum() / twice
        least, most = budget.shares(weights.size / twice, cells)
        # Neighbours in a block should be alike in length, and in weight if blocks are sampled.
        order = np.argsort(lengths[landmarks], kind="stable")
        if least < 1:
            heft = np.linalg.norm(coefficients - coefficients.mean(axis=1, keepdims=True), axis=1)
            tiers = np.digitize(heft, np.quantile(heft, [0.25, 0.5, 0.75]))
            order = order[np.argsort(tiers[order], kind="stable")]
        for owner in range(owners.max() + 1):
            columns = order[owners[order] == owner]
            own_rows = columns if mirror else np.arange(len(rows))
            layout = own_rows, columns, mirror, mirror and with_selves
            own = self._gathered(weights, *layout)
            if mirror:
                own[np.diag_indices(len(own))] /= 2  # W + W' has each such pair twice
            xs, ys = rows[own_rows], landmarks[columns]
            if least < 1:
                thin_blocks(own, lengths[xs], lengths[ys], (least, most), rng)
            yield WeightedPairs(xs, ys, own, partial(self._gathered, table, *layout))

    def _weights(
        self,
        left: np.ndarray,
        scales: np.ndarray,
        right: np.ndarray,
        table: np.ndarray,
        owners: np.ndarray,
    ) -> np.ndarray:
        """W for the rows of `table`, each times its scale."""
        saturation = self.saturation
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
            by_scale, total = (np.bincount(owners, part) for part in sums)
            shifts = (by_scale / np.maximum(total, 1e-30))[owners].astype(np.float32)
            for rows in row_blocks(table.shape, 2**17):
                weights[rows] -= scales[rows] * shifts
        return weights

    def _gathered(
        self,
        weights: np.ndarray,
        rows: np.ndarray,
        columns: np.ndarray,
        mirror: bool,
        diagonal: bool,
    ) -> np.ndarray:
        """These rows and columns; with `mirror`, only those below the `diagonal` or on it too."""
        out = np.zeros((len(rows), len(columns)), weights.dtype)
        ends = np.arange(len(rows)) + diagonal if mirror else np.full(len(rows), len(columns))
        parallel_map(
            lambda part: _gather(weights, rows[part], columns, ends[part], out[part]),
            row_blocks(out.shape),
            self.n_jobs,
        )
        return out


@compiled
def _gather(
    weights: np.ndarray, rows: np.ndarray, columns: np.ndarray, ends: np.ndarray, out: np.ndarray
) -> None:
    for i in range(len(rows)):
        row = weights[rows[i]]
        for k in range(ends[i]):
            out[i, k] = row[np.uintp(columns[k])]
