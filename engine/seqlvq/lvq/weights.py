"""The weights of a sum of dissimilarities, and their step down the GLVQ cost."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..threads import parallel_map, row_blocks
from .descent import adam

RATE = 0.6  # the first step, on log weights
_DOUBT = 1.0  # joins Adam's divisor, so that a weak gradient makes a small step
_LEAST = 1e-3  # from which a weight can still come back
_BLOCK = 2**16


@dataclass(frozen=True, eq=False)
class Weights:
    values: np.ndarray  # they sum to 1
    moments: np.ndarray  # (2, parts): Adam's running means
    steps: int = 0

    def __post_init__(self) -> None:
        self.values.flags.writeable = self.moments.flags.writeable = False

    @classmethod
    def start(cls, values: Sequence[float]) -> Weights:
        return cls(np.array(values, float), np.zeros((2, len(values))))

    def step(self, gradient: np.ndarray) -> Weights:
        """Follow `gradient`, taken by the weights. They are the softmax of what moves."""
        slope = self.values * (gradient - gradient @ self.values)
        mean, square = self.moments
        change, mean, square = adam(slope, mean, square, self.steps, RATE, _DOUBT)
        values = np.maximum(self.values * np.exp(change), _LEAST)
        return Weights(values / values.sum(), np.array([mean, square]), self.steps + 1)


def weighted_sum(
    tables: Sequence[np.ndarray], factors: np.ndarray, n_jobs: int | None = None
) -> np.ndarray:
    out = np.empty_like(tables[0])
    first, *others = factors.astype(out.dtype)

    def fill(rows: slice) -> None:
        block = np.multiply(tables[0][rows], first, out=out[rows])
        for table, factor in zip(tables[1:], others, strict=True):
            block += factor * table[rows]

    parallel_map(fill, row_blocks(out.shape, _BLOCK), n_jobs)
    return out


def by_factors(
    tables: Sequence[np.ndarray], left: np.ndarray, right: np.ndarray, n_jobs: int | None = None
) -> np.ndarray:
    """The derivative by the factors of `weighted_sum`, given `left @ right.T`, that by the sum."""

    def part(rows: slice) -> list[float]:
        block = left[rows] @ right.T
        return [np.vdot(block, table[rows]) for table in tables]

    parts = parallel_map(part, row_blocks(tables[0].shape, _BLOCK), n_jobs)
    return np.sum(parts, axis=0, dtype=float)
