"""The full derivative of the GLVQ cost by the alignment costs, from a sample of pairs.

The derivative by the dissimilarity table is W = F A', with F from `row_factor` and A the
coefficients. The derivative by the costs is the sum, over all pairs, of W_il times the slope of
the saturation times the pair's edit counts. Pairs are drawn about in proportion to |W_il| and
weighted to match, which estimates that sum without bias and without forming W.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ..alignment.soft import weighted_gradient
from ..alignment.vector import WIDE_BYTES
from ..data.alphabet import Encoded
from .metric import Metric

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
        metric: Metric,
        factor: np.ndarray,
        coefficients: np.ndarray,
        slopes: Callable[[np.ndarray], np.ndarray],
        rng: np.random.Generator,
    ) -> np.ndarray:
        """(matrices, K+1, K+1). `slopes(rows)` is the saturation's slope on those table rows."""
        total = np.zeros((len(metric.costs), *metric.costs[0].matrix.shape))
        passes = max(self.passes // len(total), min(self.passes, 48))
        for owner, costs in enumerate(metric.costs):
            columns = np.flatnonzero(self.owners == owner)
            # Evenly spaced draws along the lengths cancel much of the noise in the gap counts.
            columns = columns[
                np.argsort(self.samples.lengths[self.landmarks[columns]], kind="stable")
            ]
            part = coefficients[columns]
            bounds = np.abs(factor) @ np.abs(part).sum(axis=0)
            (drawn,), (row_weights,) = _draw(bounds[None], passes, rng)
            rows, counts = np.unique(drawn, return_inverse=True)
            table = (factor[rows] @ part.T * slopes(rows)[:, columns])[counts]
            # Each sign gets half of the lanes, so a row's weights add up to exactly its sum.
            table = np.concatenate([table, -table]).clip(0)
            picks, weights = _draw(table, LANES // 2, rng)
            weights *= np.take_along_axis(table, picks, axis=1)
            weights *= np.append(row_weights, -row_weights)[:, None]
            partners = self.landmarks[columns[picks.ravel()]]
            pairs = np.tile(drawn, 2).repeat(LANES // 2), partners, weights.ravel()
            total[owner] = self._sum(pairs, costs.matrix, metric.beta)
        return total

    def usage(self, metric: Metric, rng: np.random.Generator) -> np.ndarray:
        """The derivative of the mean distance: how often random pairs use each edit."""
        total = np.zeros((len(metric.costs), *metric.costs[0].matrix.shape))
        passes = max(self.passes // (4 * len(total)), 4)
        for owner, costs in enumerate(metric.costs):
            own = self.landmarks[self.owners == owner]
            rows = np.repeat(rng.integers(len(self.samples), size=passes), LANES)
            weights = np.full(len(rows), len(own) / len(self.landmarks) / len(rows))
            pairs = rows, rng.choice(own, len(rows)), weights
            total[owner] = self._sum(pairs, costs.matrix, metric.beta)
        return total

    def _sum(
        self,
        pairs: tuple[np.ndarray, np.ndarray, np.ndarray],
        matrix: np.ndarray,
        beta: float | None,
    ) -> np.ndarray:
        single = matrix.astype(np.float32)
        return weighted_gradient(self.samples, self.samples, pairs, single, beta, self.n_jobs)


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
