"""Levelling distances off, so that a prototype can follow a class that is no simple blob."""

from dataclasses import dataclass

import numpy as np

from ..threads import parallel_map, row_blocks


@dataclass(frozen=True)
class Saturation:
    """The dissimilarity 1 - exp(-d / reach), under which all far sequences are alike.

    `reach=None` leaves d as it is.
    """

    reach: float | None

    @classmethod
    def of(cls, mean: float, nearest: np.ndarray, locality: float, bounded: bool) -> Saturation:
        """A reach of `mean` / `locality`, but one within which most samples keep a neighbour.

        Without that, new sequences would be equally far from everything. `bounded` distances
        level off by themselves, and crowd below their bound where even the `nearest` neighbours
        are far. For them the mean counts as at least twice the distance to those.
        """
        if not locality:
            return cls(None)
        neighbour = float(np.median(nearest))
        return cls(max(max(mean, 2 * neighbour * bounded) / locality, neighbour / 2))

    def typical(self, mean: float) -> float:
        """The size of a dissimilarity between far sequences, given the `mean` distance."""
        return mean if self.reach is None else 1.0

    def __call__(self, distances: np.ndarray, n_jobs: int | None = None) -> np.ndarray:
        if self.reach is None:
            return distances
        out, factor = np.empty_like(distances), -1 / self.reach

        def fill(rows: slice) -> None:
            block = np.multiply(distances[rows], factor, out=out[rows])
            np.subtract(1, np.exp(block, out=block), out=block)

        parallel_map(fill, row_blocks(out.shape, 2**16), n_jobs)
        return out

    @property
    def usual_slope(self) -> float:
        """The `slope` at the reach."""
        return 1.0 if self.reach is None else 1 / (np.e * self.reach)

    def slope(self, distances: np.ndarray) -> np.ndarray:
        """The dissimilarity's derivative by the distance."""
        if self.reach is None:
            return np.ones_like(distances)
        return np.exp(distances / -self.reach) / self.reach
