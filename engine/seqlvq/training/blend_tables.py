"""The tables of a blend, and the step that its weights take on them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from ..data.dataset import Dataset
from ..lvq.prototypes import Prototypes, Task, by_table
from ..lvq.weights import Weights, by_factors, weighted_sum
from ..threads import unlocked_property
from .blend import HMM_VALUES, START, Blend
from .dissimilarities import AlignmentCost, Dissimilarity
from .experiment import Experiment
from .settings import Settings
from .tables import Tables, table_mean

if TYPE_CHECKING:
    from ..kernels.blended import BlendedKernels

JUDGE_PRIOR_AFTER = 4  # steps, in which the weights have moved far from those it was judged on
_LEAST_MEAN = 1e-6  # sequences that a part finds all alike differ by rounding alone
_SAMPLE = 256  # rows and columns, on which a deviation is measured


def tables_of(
    experiment: Experiment, dissimilarity: Dissimilarity, settings: Settings, n_jobs: int | None
) -> Tables:
    """The tables of any dissimilarity that a model may have."""
    if not isinstance(dissimilarity, Blend):
        return Tables(experiment, dissimilarity, settings, n_jobs)
    plain = Tables(experiment, dissimilarity.alignment, settings, n_jobs)
    kernels = KernelTables(experiment, dissimilarity.kernels, n_jobs)
    return BlendTables(plain, kernels, dissimilarity.weights)


def blended(plain: Tables) -> Tables:
    """The tables of a new blend around an alignment's."""
    from ..kernels.blended import BlendedKernels, fit_hmm  # brings in scikit-learn

    landmarks, n_jobs = plain.experiment.landmarks.sequences, plain.n_jobs
    kernels = BlendedKernels(landmarks, fit_hmm(landmarks, HMM_VALUES, n_jobs), n_jobs)
    return BlendTables(plain, KernelTables(plain.experiment, kernels, n_jobs), Weights.start(START))


def _deviation(table: np.ndarray, task: Task) -> float:
    """The standard deviation among different sequences, beyond each being far from all."""
    rows, columns = (slice(None, None, 1 + size // _SAMPLE) for size in table.shape)
    groups, landmark_groups = task.identities(rows)
    part, differ = table[rows, columns], groups[:, None] != landmark_groups[columns]
    part = np.where(differ, part - part[differ].sum() / max(differ.sum(), 1), 0)
    part -= part.mean(axis=0)
    return float(np.std(part - part.mean(axis=1, keepdims=True)))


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


class BlendTables(Tables):
    """Only the alignment is levelled off, in its own tables; the sum is used as it is."""

    def __init__(self, plain: Tables, kernels: KernelTables, weights: Weights) -> None:
        settings = plain.settings.replace(locality=0)
        super().__init__(plain.experiment, plain.dissimilarity, settings, plain.n_jobs)
        self._plain, self._kernels, self._weights = plain, kernels, weights

    @property
    def plain(self) -> Tables:
        return self._plain

    @property
    def dissimilarity(self) -> Blend:
        return self._blend

    @unlocked_property
    def _blend(self) -> Blend:
        plain, alignment = self._plain, self._plain.dissimilarity
        assert isinstance(alignment, AlignmentCost)
        means = np.array([table_mean(plain.levelled), *self._kernels.means])
        own = _deviation(plain.levelled, self.experiment.task)
        deviations, kernels = np.array([own, *self._kernels.deviations]), self._kernels.kernels
        return Blend(alignment, plain.saturation, kernels, self._weights, means, deviations)

    @unlocked_property
    def distances(self) -> np.ndarray:
        return weighted_sum(self._parts, self._blend.factors, self.n_jobs)

    @unlocked_property
    def test(self) -> np.ndarray | None:
        if (aligned := self._plain.test) is None:
            return None
        return weighted_sum([aligned, *self._kernels.test], self._blend.factors, self.n_jobs)

    @property
    def _parts(self) -> list[np.ndarray]:
        return [self._plain.levelled, *self._kernels.train]

    def over(self, dissimilarity: Dissimilarity) -> Tables:
        """Given only an alignment, the weights stay."""
        weights = self._weights
        if isinstance(dissimilarity, Blend):
            weights, dissimilarity = dissimilarity.weights, dissimilarity.alignment
        plain = self._plain.over(dissimilarity)
        if plain is self._plain and weights is self._weights:
            return self
        return BlendTables(plain, self._kernels, weights)

    def reweighed(
        self, prototypes: Prototypes, settings: Settings, rng: np.random.Generator
    ) -> tuple[Tables, Prototypes]:
        if np.array_equal(prototypes.coefficients, prototypes.means):
            prototypes = self.moved(prototypes, settings, rng)  # the gradient needs fitted ones
        weights = self._weights.step(self.gradient(prototypes.coefficients))
        if weights.steps == JUDGE_PRIOR_AFTER:
            prototypes = replace(prototypes, prior=settings.prototype_prior)
        return BlendTables(self._plain, self._kernels, weights), prototypes

    def gradient(self, coefficients: np.ndarray) -> np.ndarray:
        """The derivative, by the weights, of what the costs descend on too."""
        left = by_table(self.log_pulls(coefficients), coefficients, self.experiment.task.landmarks)
        return by_factors(self._parts, left, coefficients, self.n_jobs) / self._blend.means
