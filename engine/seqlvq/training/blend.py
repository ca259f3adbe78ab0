"""Alignment blended with k-mer counts and generative kernels, under learned weights."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from ..data.alphabet import Symbols
from ..lvq.gradient import TableGradient
from ..lvq.saturation import Saturation
from ..lvq.weights import by_factors, weighted_sum
from ..progress import stretches
from .dissimilarities import AlignmentCost

if TYPE_CHECKING:
    from ..kernels.blended import BlendedKernels


class Part(NamedTuple):
    sees: str  # what tells the classes apart if it has the most weight
    help: str


BLEND_PARTS = {
    "alignment": Part("order", "The learned alignment."),
    "short k-mers": Part("composition", "Single symbols and pairs, wherever they stand."),
    "long k-mers": Part("motifs", "Words of 3 to 8 symbols, wherever they stand."),
    "marginalized": Part("hidden context", "Pairs of symbols on the transitions of an HMM."),
    "fisher": Part("hidden context", "How a sequence would change that HMM."),
}

START = (0.6, 0.1, 0.1, 0.1, 0.1)
HMM_VALUES = 50_000_000  # in the landmarks' features; beyond that the HMM gets fewer states


@dataclass(frozen=True, eq=False)
class Blend:
    """The weighted sum of the `BLEND_PARTS`, each over its mean among the training sequences."""

    alignment: AlignmentCost
    saturation: Saturation  # of the alignment alone
    kernels: BlendedKernels
    weights: np.ndarray
    means: np.ndarray
    deviations: np.ndarray  # how much each part varies among different training sequences
    bounded = False

    def __post_init__(self) -> None:
        for array in (self.weights, self.means, self.deviations):
            array.flags.writeable = False

    @property
    def symmetric(self) -> bool:
        return self.alignment.symmetric

    @property
    def parameters(self) -> np.ndarray:
        """The weights. The alignment's costs are its own, and learn from alignment alone."""
        return self.weights

    def with_parameters(self, parameters: np.ndarray) -> Self:
        return replace(self, weights=parameters)

    def gradient(self, by_table: TableGradient, rng: np.random.Generator) -> np.ndarray:
        parts, coefficients = by_table.parts(slice(None)), by_table.coefficients
        return by_factors(parts, by_table.factor, coefficients, by_table.n_jobs) / self.means

    @property
    def factors(self) -> np.ndarray:
        return self.weights / self.means

    @property
    def shares(self) -> dict[str, float]:
        """The weights that the parts would need if all varied equally, summing to 1.

        These can be compared. A part that finds everything equally far says nothing, at any weight.
        """
        sizes = self.factors * self.deviations + 1e-12
        return dict(zip(BLEND_PARTS, (sizes / sizes.sum()).tolist(), strict=True))

    def distances(
        self, xs: list[Symbols], ys: list[Symbols], y_classes: np.ndarray, n_jobs: int | None = None
    ) -> np.ndarray:
        aligning, comparing = stretches(1, 1)
        with aligning:
            aligned = self.saturation(self.alignment.distances(xs, ys, y_classes, n_jobs), n_jobs)
        with comparing:
            return weighted_sum(
                [aligned, *self.kernels.tables(xs, ys, n_jobs)], self.factors, n_jobs
            )
