"""A trained classifier: a dissimilarity, and prototypes made of landmark sequences."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import limits
from ..alignment.costs import Costs
from ..data.alphabet import Alphabet, Symbols, as_sequences
from ..data.dataset import Dataset
from ..errors import InputError
from ..lvq.glvq import margins
from ..lvq.prototypes import mix
from ..lvq.saturation import Saturation
from ..threads import row_blocks, serial_blas
from .blend import Blend
from .dissimilarities import AlignmentCost, Dissimilarity, KernelDistance
from .familiarity import Familiarity

if TYPE_CHECKING:
    from ..kernels.base import Kernel

EXEMPLARS = 5
_STREAM_CELLS = 2**23


@dataclass(frozen=True, eq=False)
class Model:
    """Classifies by the nearest prototype. Immutable, so any thread may use it."""

    dissimilarity: Dissimilarity
    saturation: Saturation
    landmarks: Dataset
    coefficients: np.ndarray  # (landmarks, prototypes), the paper's alpha; columns sum to 1
    spreads: np.ndarray  # (prototypes,), the second term of the relational distance
    prototype_classes: np.ndarray  # (prototypes,), sorted positions in `classes`
    exemplars: np.ndarray  # (prototypes, EXEMPLARS), nearest landmarks of the prototype's own class

    def __post_init__(self) -> None:
        for array in (self.coefficients, self.spreads, self.prototype_classes, self.exemplars):
            array.flags.writeable = False

    @property
    def classes(self) -> np.ndarray:
        return self.landmarks.classes

    @property
    def prototype_labels(self) -> np.ndarray:
        return self.classes[self.prototype_classes]

    @property
    def kernel(self) -> Kernel | None:
        """The kernel that the prototypes rest on; None if they rest on alignment."""
        return self.dissimilarity.kernel if isinstance(self.dissimilarity, KernelDistance) else None

    @property
    def blend(self) -> Blend | None:
        return self.dissimilarity if isinstance(self.dissimilarity, Blend) else None

    @property
    def weights(self) -> dict[str, float] | None:
        """The weight of each part of a blend; they sum to 1. None without a blend."""
        return self.blend.shares if self.blend else None

    @property
    def alignment(self) -> AlignmentCost:
        if self.blend:
            return self.blend.alignment
        if not isinstance(self.dissimilarity, AlignmentCost):
            raise InputError("This run is on a kernel, so it has no costs.")
        return self.dissimilarity

    @property
    def symbols(self) -> Alphabet:
        """The symbols that the model knows."""
        if self.kernel is None:
            return self.alignment.costs[0].alphabet
        return Alphabet.of(self.kernel.sequences_ + self.kernel.unlabelled_)

    def costs(self, label: Any = None) -> Costs:
        """The scoring matrix of class `label`. With a matrix per class, None gives their mean."""
        matrices = self.alignment.costs
        if len(matrices) == 1:
            return matrices[0]
        if label is None:
            return matrices[0].with_values(self.alignment.parameters.mean(axis=0))
        if label not in self.classes.tolist():
            raise InputError(f"{label!r} is not one of the model's classes.")
        return matrices[self.classes.tolist().index(label)]

    def exemplar_sequences(self, prototype: int) -> list[Symbols]:
        """The real sequences of its class that are nearest to a prototype, nearest first."""
        return [self.landmarks.sequences[k] for k in dict.fromkeys(self.exemplars[prototype])]

    def landmark_distances(self, sequences: list[Symbols], n_jobs: int | None = None) -> np.ndarray:
        """(sequences, landmarks) distances, before saturation."""
        landmarks = self.landmarks
        return self.dissimilarity.distances(
            sequences, landmarks.sequences, landmarks.label_codes(), n_jobs
        )

    def dissimilarities(self, sequences: list[Symbols], n_jobs: int | None = None) -> np.ndarray:
        """The same after saturation."""
        return self.saturation(self.landmark_distances(sequences, n_jobs), n_jobs)

    def prototype_distances(self, sequences: Any, n_jobs: int | None = None) -> np.ndarray:
        """(sequences, prototypes) distances, worked out in blocks so that memory stays small."""
        sequences = as_sequences(sequences)
        limits.check_lengths(sequences)
        out = np.empty((len(sequences), len(self.spreads)), np.float32)
        for rows in row_blocks((len(sequences), len(self.landmarks)), _STREAM_CELLS):
            out[rows] = self.distances_from(self.dissimilarities(sequences[rows], n_jobs), n_jobs)
        return out

    def distances_from(self, table: np.ndarray, n_jobs: int | None = None) -> np.ndarray:
        """The distances to the prototypes, given the dissimilarities to the landmarks."""
        with serial_blas():
            return mix(table, self.coefficients, n_jobs) - self.spreads

    def margins(self, sequences: Any, n_jobs: int | None = None) -> np.ndarray:
        """(sequences, classes) margins in [-1, 1]; only the predicted class's is positive."""
        return margins(self.prototype_distances(sequences, n_jobs), self.prototype_classes)

    def unfamiliar(self, sequences: Any, n_jobs: int | None = None) -> np.ndarray:
        """Marks the sequences that are unlike any in training, whose margins mean little.

        They are over twice as long as the longest landmark, under half as long as the shortest,
        or clearly further from the landmarks than those are from one another.
        """
        return self._familiarity.unfamiliar(as_sequences(sequences), n_jobs)

    @cached_property
    def _familiarity(self) -> Familiarity:
        return Familiarity.of(self.dissimilarity, self.landmarks)

    def predict(self, sequences: Any, n_jobs: int | None = None) -> np.ndarray:
        return self.prototype_labels[self.prototype_distances(sequences, n_jobs).argmin(axis=1)]
