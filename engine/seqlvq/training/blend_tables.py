"""The large arrays of a blend, and the derivative by its weights."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from ..data.dataset import Dataset
from ..lvq.prototypes import Prototypes, Task, by_table
from ..lvq.weights import by_factors, weighted_sum
from ..threads import unlocked_property
from .blend import Blend
from .dissimilarities import AlignmentCost
from .experiment import Experiment
from .tables import Tables, table_mean

if TYPE_CHECKING:
    from ..kernels.blended import BlendedKernels

_LEAST_MEAN = 1e-6  # sequences that a part finds all alike differ by rounding alone
_SAMPLE = 256  # rows and columns, on which a deviation is measured


@dataclass(frozen=True, eq=False)
class KernelTables:
    """(kernels, samples, landmarks) arrays, which stay the same throughout a run."""

    experiment: Experiment
    kernels: BlendedKernels
    n_jobs: int | None

    @unlocked_property
    def train(self) -> np.ndarray:
        return self._measure(self.experiment.train)

    @unlocked_property
    def test(self) -> np.ndarray:
        assert self.experiment.test
        return self._measure(self.experiment.test)

    @unlocked_property
    def means(self) -> list[float]:
        return [max(table_mean(table), _LEAST_MEAN) for table in self.train]

    @unlocked_property
    def deviations(self) -> list[float]:
        return [_deviation(table, self.experiment.task) for table in self.train]

    def _measure(self, data: Dataset) -> np.ndarray:
        return self.kernels.tables(data.sequences, self.experiment.landmarks.sequences, self.n_jobs)


@dataclass(frozen=True, eq=False)
class BlendTables(Tables):
    dissimilarity: Blend
    plain: Tables  # of the alignment alone
    kernels: KernelTables

    @classmethod
    def of(cls, plain: Tables, kernels: KernelTables, weights: np.ndarray) -> Self:
        alignment, experiment = plain.dissimilarity, plain.experiment
        assert isinstance(alignment, AlignmentCost)
        means = np.array([table_mean(plain.levelled), *kernels.means])
        deviations = np.array([_deviation(plain.levelled, experiment.task), *kernels.deviations])
        blend = Blend(alignment, plain.saturation, kernels.kernels, weights, means, deviations)
        unsaturated = plain.settings.replace(locality=0)  # only the alignment is levelled off
        return cls(experiment, blend, unsaturated, plain.n_jobs, plain, kernels)

    @unlocked_property
    def distances(self) -> np.ndarray:
        return weighted_sum(self._parts, self.dissimilarity.factors, self.n_jobs)

    @unlocked_property
    def test(self) -> np.ndarray | None:
        if (aligned := self.plain.test) is None:
            return None
        return weighted_sum([aligned, *self.kernels.test], self.dissimilarity.factors, self.n_jobs)

    @property
    def _parts(self) -> list[np.ndarray]:
        return [self.plain.levelled, *self.kernels.train]

    def gradient(self, prototypes: Prototypes) -> np.ndarray:
        """The derivative by the weights of the logarithm of the held-out cost."""
        coefficients = prototypes.coefficients
        left = by_table(self.log_pulls(coefficients), coefficients, self.experiment.task.landmarks)
        return by_factors(self._parts, left, coefficients, self.n_jobs) / self.dissimilarity.means


def _deviation(table: np.ndarray, task: Task) -> float:
    """The standard deviation among different sequences, beyond each being far from all."""
    rows, columns = (slice(None, None, 1 + size // _SAMPLE) for size in table.shape)
    groups, landmark_groups = task.identities(rows)
    part, differ = table[rows, columns], groups[:, None] != landmark_groups[columns]
    part = np.where(differ, part - part[differ].sum() / max(differ.sum(), 1), 0)
    part -= part.mean(axis=0)
    return float(np.std(part - part.mean(axis=1, keepdims=True)))
