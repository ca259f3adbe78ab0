"""What prototypes measure with.

A dissimilarity gives a table of sequences against landmarks. It owns its parameters, and turns the
loss's derivative by that table into the derivative by them.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Protocol, Self

import numpy as np

from .. import limits
from ..alignment.costs import Costs
from ..alignment.gradient import weighted_gradient
from ..alignment.normalisation import gap_totals
from ..alignment.pairwise import distance_matrix
from ..alignment.soft import check_global
from ..data.alphabet import Encoded, Symbols
from ..errors import InputError
from ..lvq.gradient import TableGradient
from ..progress import as_part
from .starting_costs import Start

if TYPE_CHECKING:  # it brings in scikit-learn, which a run on alignment does not wait for
    from ..kernels.base import Kernel


class Dissimilarity(Protocol):
    @property
    def symmetric(self) -> bool:
        """Whether x is as far from y as y is from x."""

    @property
    def bounded(self) -> bool:
        """Whether it is normalised, so that unrelated sequences are all near its upper bound."""

    @property
    def parameters(self) -> np.ndarray:
        """The numbers that can learn."""

    def with_parameters(self, parameters: np.ndarray) -> Self:
        """The same dissimilarity with other `parameters`."""

    def distances(
        self, xs: list[Symbols], ys: list[Symbols], y_classes: np.ndarray, n_jobs: int | None = None
    ) -> np.ndarray:
        """len(xs) x len(ys) float32 values, which relational LVQ takes as squared distances."""

    def gradient(self, by_table: TableGradient, rng: np.random.Generator) -> np.ndarray:
        """The loss's derivative by the `parameters`, in their shape."""


@dataclass(frozen=True)
class AlignmentCost:
    """The cost of the best alignment, with one cost matrix or with one for each class."""

    costs: tuple[Costs, ...]
    start: Start
    beta: float | None = None
    normalise: bool = False

    def __post_init__(self) -> None:
        highest = self.parameters.max()
        if highest > limits.TRAINING_COST:
            raise InputError(
                f"A cost of {highest:g} is too large to train with; "
                f"the limit is {limits.TRAINING_COST:g}."
            )
        for costs in self.costs if self.beta else ():
            check_global(costs.coded)

    @property
    def symmetric(self) -> bool:
        return len(self.costs) == 1 and self.costs[0].symmetric

    @property
    def title(self) -> str:
        """The start's, unless an edit has brought in affine costs or taken them away."""
        affine = any(costs.affine for costs in self.costs)
        if affine == self.start.costs.affine:
            return self.start.title
        return "affine alignment" if affine else "global alignment"

    @property
    def bounded(self) -> bool:
        return self.normalise

    @property
    def parameters(self) -> np.ndarray:
        """A row of `Costs.values` for each matrix, as a copy."""
        return np.array([costs.values for costs in self.costs])

    def with_parameters(self, parameters: np.ndarray) -> Self:
        return replace(self, costs=tuple(map(self.costs[0].with_values, parameters)))

    def usual_slope(self, sequences: list[Symbols]) -> float:
        """By how much the distance of two such sequences grows with the cost of their alignment."""
        if not self.normalise:
            return 1.0
        codes = self.encode(sequences)
        return 1 / (sum(map(np.mean, gap_totals(codes, codes, self.costs[0].padded))) or 1.0)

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
            options: dict[str, Any] = {"beta": self.beta, "normalise": self.normalise}
            return distance_matrix(
                rows, targets, costs.padded, dtype=np.float32, n_jobs=n_jobs, **options
            )

        if len(self.costs) == 1:
            return between(None if ys is xs else columns, self.costs[0])
        out = np.empty((len(xs), len(ys)), np.float32)
        for code, costs in enumerate(self.costs):
            own = np.flatnonzero(y_classes == code)
            with as_part("Aligning", code, len(self.costs)):
                out[:, own] = between(columns.take(own), costs)
        return out

    def gradient(self, by_table: TableGradient, rng: np.random.Generator) -> np.ndarray:
        """An edit and its reverse get the mean of their derivatives, so that they stay equal."""
        samples, task = self.encode(by_table.samples), by_table.task
        owners = self.owners(task.labels[task.landmarks])
        # Softly aligned, a sequence is some way from itself.
        blocks = by_table.pairs(owners, self.symmetric, self.beta is not None, rng)
        gradients = []
        for owner, (costs, pairs) in enumerate(zip(self.costs, blocks, strict=True)):
            with as_part("Aligning", owner, len(self.costs)):
                found = weighted_gradient(
                    samples.take(pairs.rows),
                    samples.take(pairs.columns),
                    pairs.weights,
                    costs.coded,
                    beta=self.beta,
                    normalised=pairs.distances() if self.normalise else None,
                    n_jobs=by_table.n_jobs,
                )
            gradients.append((found.values + found.transposed().values) / 2)
        return np.array(gradients)


@dataclass(frozen=True, eq=False)
class KernelDistance:
    """The squared distance in a fitted kernel's feature space: k(x, x) + k(y, y) - 2 k(x, y)."""

    kernel: Kernel
    symmetric, bounded = True, False

    @property
    def parameters(self) -> np.ndarray:
        """None: the kernel stays as it was fitted."""
        return np.empty(0)

    def with_parameters(self, parameters: np.ndarray) -> Self:
        return self

    def gradient(self, by_table: TableGradient, rng: np.random.Generator) -> np.ndarray:
        return np.empty(0)

    def distances(
        self, xs: list[Symbols], ys: list[Symbols], y_classes: np.ndarray, n_jobs: int | None = None
    ) -> np.ndarray:
        return np.square(self.kernel.distances(xs, ys), dtype=np.float32)
