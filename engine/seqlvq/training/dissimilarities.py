"""What prototypes measure with. Each dissimilarity gives a table of sequences against landmarks."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from .. import limits
from ..alignment.costs import Costs
from ..alignment.pairwise import distance_matrix
from ..data.alphabet import Encoded, Symbols
from ..errors import InputError
from ..progress import as_part

if TYPE_CHECKING:  # it brings in scikit-learn, which a run on alignment does not wait for
    from ..kernels.base import Kernel


class Dissimilarity(Protocol):
    @property
    def symmetric(self) -> bool:
        """Whether x is as far from y as y is from x."""

    def distances(
        self, xs: list[Symbols], ys: list[Symbols], y_classes: np.ndarray, n_jobs: int | None = None
    ) -> np.ndarray:
        """len(xs) x len(ys) float32 values, which relational LVQ takes as squared distances."""


@dataclass(frozen=True)
class AlignmentCost:
    """The cost of the best alignment, with one cost matrix or with one for each class."""

    costs: tuple[Costs, ...]
    beta: float | None = None

    def __post_init__(self) -> None:
        highest = max(costs.matrix.max() for costs in self.costs)
        if highest > limits.TRAINING_COST:
            raise InputError(
                f"A cost of {highest:g} is too large to train with; "
                f"the limit is {limits.TRAINING_COST:g}."
            )

    @property
    def symmetric(self) -> bool:
        return len(self.costs) == 1 and self.costs[0].symmetric

    @property
    def matrices(self) -> np.ndarray:
        """A (matrices, K+1, K+1) copy of the costs."""
        return np.array([costs.matrix for costs in self.costs])

    def with_matrices(self, matrices: np.ndarray) -> AlignmentCost:
        alphabet = self.costs[0].alphabet
        return replace(self, costs=tuple(Costs(alphabet, matrix) for matrix in matrices))

    def encode(self, sequences: list[Symbols]) -> Encoded:
        return self.costs[0].alphabet.encode(sequences, unknown=True)

    def owners(self, classes: np.ndarray) -> np.ndarray:
        """Which matrix serves each of these classes."""
        return classes if len(self.costs) > 1 else np.zeros_like(classes)

    def distances(
        self, xs: list[Symbols], ys: list[Symbols], y_classes: np.ndarray, n_jobs: int | None = None
    ) -> np.ndarray:
        rows = self.encode(xs)
        columns = rows if ys is xs else self.encode(ys)

        def between(targets: Encoded | None, costs: Costs) -> np.ndarray:
            options: dict[str, Any] = {"beta": self.beta, "dtype": np.float32, "n_jobs": n_jobs}
            return distance_matrix(rows, targets, costs.padded, **options)

        if len(self.costs) == 1:
            return between(None if ys is xs else columns, self.costs[0])
        out = np.empty((len(xs), len(ys)), np.float32)
        for code, costs in enumerate(self.costs):
            own = np.flatnonzero(y_classes == code)
            with as_part("Aligning", code, len(self.costs)):
                out[:, own] = between(columns.take(own), costs)
        return out


@dataclass(frozen=True, eq=False)
class KernelDistance:
    """The squared distance in a fitted kernel's feature space: k(x, x) + k(y, y) - 2 k(x, y)."""

    kernel: Kernel
    symmetric = True

    def distances(
        self, xs: list[Symbols], ys: list[Symbols], y_classes: np.ndarray, n_jobs: int | None = None
    ) -> np.ndarray:
        return np.square(self.kernel.distances(xs, ys), dtype=np.float32)
