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

    def __call__(self, distances: np.ndarray, n_jobs: int | None = None) -> np.ndarray:
        if self.reach is None:
            return distances
        out, factor = np.empty_like(distances), -1 / self.reach

        def fill(rows: slice) -> None:
            block = np.multiply(distances[rows], factor, out=out[rows])
            np.subtract(1, np.exp(block, out=block), out=block)

        parallel_map(fill, row_blocks(out.shape, 2**16), n_jobs)
        return out

    def slope(self, distances: np.ndarray) -> np.ndarray:
        """The dissimilarity's derivative by the distance."""
        if self.reach is None:
            return np.ones_like(distances)
        return np.exp(distances / -self.reach) / self.reach
