"""What prototypes measure with: a distance between sequences, and how it levels off."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .. import limits
from ..alignment.costs import Costs
from ..alignment.pairwise import distance_matrix
from ..data.alphabet import Symbols
from ..errors import InputError
from ..threads import parallel_map, row_blocks


@dataclass(frozen=True)
class Metric:
    """Alignment with one cost matrix, or with one for each class; or a kernel's own distance."""

    costs: tuple[Costs, ...]
    beta: float | None = None
    kernel: Any = None

    def __post_init__(self) -> None:
        highest = max(costs.matrix.max() for costs in self.costs)
        if highest > limits.TRAINING_COST:
            raise InputError(
                f"A cost of {highest:g} is too large to train with; "
                f"the limit is {limits.TRAINING_COST:g}."
            )

    @property
    def matrices(self) -> np.ndarray:
        """A (matrices, K+1, K+1) copy of the costs."""
        return np.array([costs.matrix for costs in self.costs])

    def with_matrices(self, matrices: np.ndarray) -> "Metric":
        alphabet = self.costs[0].alphabet
        return replace(self, costs=tuple(Costs(alphabet, matrix) for matrix in matrices))

    def distances(
        self,
        xs: list[Symbols],
        ys: list[Symbols],
        y_classes: np.ndarray | None = None,
        n_jobs: int | None = None,
    ) -> np.ndarray:
        """len(xs) x len(ys) float32 distances. A column uses the costs of its class."""
        if self.kernel is not None:
            return np.asarray(self.kernel.distances(xs, None if ys is xs else ys), np.float32)
        alphabet = self.costs[0].alphabet
        rows = alphabet.encode(xs, unknown=True)
        columns = rows if ys is xs else alphabet.encode(ys, unknown=True)

        def between(targets: Any, costs: Costs) -> np.ndarray:
            options: dict[str, Any] = {"beta": self.beta, "dtype": np.float32, "n_jobs": n_jobs}
            return distance_matrix(rows, targets, costs.padded, **options)

        if len(self.costs) == 1:
            return between(None if ys is xs else columns, self.costs[0])
        out = np.empty((len(xs), len(ys)), np.float32)
        for code, costs in enumerate(self.costs):
            own = np.flatnonzero(y_classes == code)
            out[:, own] = between(columns.take(own), costs)
        return out


@dataclass(frozen=True)
class Saturation:
    """The dissimilarity 1 - exp(-d / reach), under which all far sequences are alike.

    With it a prototype can follow a class that is no simple blob. `reach=None` leaves d as it is.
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
