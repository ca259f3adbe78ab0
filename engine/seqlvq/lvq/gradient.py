"""The full derivative of the GLVQ cost by the alignment costs, from a sample of pairs.

The derivative by the dissimilarity table is W = F A', with F from `row_factor` and A the
coefficients. The derivative by the costs is the sum, over all pairs, of W_il times the slope of
the saturation times the pair's edit counts. Pairs are drawn about in proportion to |W_il| and
weighted to match, which estimates that sum without bias and without forming W.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ..alignment.soft import weighted_gradient
from ..data.alphabet import Encoded
from ..vector import WIDE_BYTES
from .prototypes import row_factor
from .saturation import Saturation

LANES = WIDE_BYTES // 4  # partners that one pass aligns with a row


@dataclass(frozen=True, eq=False)
class PairSampler:
    """Sums over (training sample, landmark) pairs, for each of the metric's cost matrices."""

    samples: Encoded
    landmarks: np.ndarray
    owners: np.ndarray  # for each landmark, which cost matrix its column uses
    n_jobs: int | None = None
    most_passes: int = 512

    @property
    def passes(self) -> int:
        """How many rows to draw: enough for a steady direction, and cheap beside an epoch."""
        cheap = 4e6 / (LANES * max(self.samples.lengths.mean(), 1) ** 2)
        return int(min(max(len(self.samples) / 4, min(cheap, 128), 4), self.most_passes))

    def brief(self) -> "PairSampler":
        """A sampler that is quick enough to answer a click."""
        return replace(self, most_passes=64)

    def cost_gradient(
        self,
        metric: Any,
        saturation: Saturation,
        pulls: np.ndarray,
        coefficients: np.ndarray,
        distances: Callable[[np.ndarray], np.ndarray],
        rng: np.random.Generator,
    ) -> np.ndarray:
        """(matrices, K+1, K+1), given `pulls`, the derivative by the distances to prototypes.

        `distances(rows)` gives those samples' alignment distances to the landmarks.
        """
        factor = row_factor(pulls, coefficients, self.landmarks)
        count = len(metric.costs)
        passes = max(self.passes // count, min(self.passes, 48))
        gradient = np.zeros((count, *metric.costs[0].matrix.shape))
        for owner, costs in enumerate(metric.costs):
            # Evenly spaced draws along the lengths cancel much of the noise in the gap counts.
            columns = np.flatnonzero(self.owners == owner)
            lengths = self.samples.lengths[self.landmarks[columns]]
            columns = columns[np.argsort(lengths, kind="stable")]
            part = coefficients[columns]
            bounds = np.abs(factor) @ np.abs(part).sum(axis=0)
            (rows,), (row_weights,) = _draw(bounds[None], passes, rng)
            table = distances(rows)[:, columns]
            shares = factor[rows] @ part.T * saturation.slope(table) * row_weights[:, None]
            weigh = partial(self._sum, costs.matrix, metric.beta, columns, rng)
            gradient[owner], by_scale = weigh(rows, table, shares)

            if saturation.reach is not None:
                # The reach follows the mean distance, so that scaling all costs changes nothing.
                # Nor may a class gain by scaling its own matrix, which only invites overfitting.
                rows = rng.integers(len(self.samples), size=max(self.passes // (4 * count), 4))
                table = distances(rows)[:, columns]
                usage, mean = weigh(rows, table, np.ones(table.shape))
                gradient[owner] -= usage * by_scale / (mean or 1.0)
        return gradient

    def _sum(
        self,
        matrix: np.ndarray,
        beta: float | None,
        columns: np.ndarray,
        rng: np.random.Generator,
        rows: np.ndarray,
        table: np.ndarray,
        shares: np.ndarray,
    ) -> tuple[np.ndarray, float]:
        """Estimates of sum(shares x table)'s derivative by the costs, and of that sum itself."""
        # Each sign gets its own lanes, so that a row's weights add up to exactly its sum.
        signs = [1, -1] if shares.min() < 0 else [1]
        draws = [_draw((sign * shares).clip(0), LANES // len(signs), rng) for sign in signs]
        picks, weights = (np.hstack(part) for part in zip(*draws, strict=True))
        weights *= np.take_along_axis(shares, picks, axis=1)
        pairs = rows.repeat(LANES), self.landmarks[columns[picks.ravel()]], weights.ravel()
        single = matrix.astype(np.float32)
        gradient = weighted_gradient(self.samples, self.samples, pairs, single, beta, self.n_jobs)
        return gradient, float(np.vdot(weights, np.take_along_axis(table, picks, axis=1)))


def _draw(
    masses: np.ndarray, count: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """`count` evenly spaced draws from each row in proportion to its masses, and their weights.

    Summing weight x f(draw) estimates the sum of f over the row's entries that have any mass.
    """
    height, width = masses.shape
    running = np.cumsum(masses, axis=1, dtype=np.float64)
    totals = running[:, -1:].copy()
    lifts = np.arange(height)[:, None]  # stacks the rows, so that one search serves them all
    running /= np.where(totals > 0, totals, 1)
    running += lifts
    points = (np.arange(count) + rng.random((height, 1))) / count + lifts
    draws = np.clip(np.searchsorted(running.ravel(), points, "right") - lifts * width, 0, width - 1)
    drawn = np.take_along_axis(masses, draws, axis=1)
    return draws, np.divide(totals / count, drawn, out=np.zeros(drawn.shape), where=drawn > 0)
