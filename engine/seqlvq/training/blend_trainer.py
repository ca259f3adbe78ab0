"""Training a blend, as a wrapper around a plain trainer on alignment alone.

The costs learn in that trainer. Under the blend's own loss they would only make up for what the
kernels miss, and no longer say which symbols are alike.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from ..data.dataset import Dataset
from ..lvq.prototypes import Prototypes, Task
from ..lvq.weights import Weights, weighted_sum
from ..progress import stretches
from . import start
from .blend import HMM_VALUES, START, Blend
from .demand import Demand
from .dissimilarities import AlignmentCost, Dissimilarity
from .experiment import Experiment
from .plain_trainer import PlainTrainer
from .scoring import scored
from .settings import Settings
from .snapshot import Blending, Snapshot
from .tables import Tables, table_mean

if TYPE_CHECKING:
    from ..kernels.blended import BlendedKernels

JUDGE_PRIOR_AT = 4  # choose the prior again at this epoch, as the weights have moved by then
CONTRASTS = (1.0, 0.5, 0.25, 0.12, 0.06)
_LEAST_MEAN = 1e-6  # sequences that a part finds all alike differ by rounding alone
_SAMPLE = 256  # rows and columns, on which a deviation is measured


class BlendTrainer:
    """It has the methods of `PlainTrainer`. Each lets that one go first, and blends the result."""

    def __init__(self, plain: PlainTrainer) -> None:
        self._plain = plain
        self._kernels: KernelTables | None = None

    def plain_copy(self) -> PlainTrainer:
        return self._plain.plain_copy()

    def start_work(self, demand: Demand) -> float:
        return self._plain.start_work(demand) + demand.train_table

    def start(
        self,
        experiment: Experiment,
        dissimilarity: Dissimilarity,
        settings: Settings,
        demand: Demand,
    ) -> Snapshot:
        from ..kernels.blended import BlendedKernels, fit_hmm  # brings in scikit-learn

        aligning, blending = stretches(self._plain.start_work(demand), demand.train_table)
        with aligning:
            aligned = self._plain.start(experiment, dissimilarity, settings, demand)
        with blending:
            plain, landmarks = self._plain.tables(aligned), experiment.landmarks.sequences
            hmm = fit_hmm(landmarks, HMM_VALUES, plain.n_jobs)
            kernels = BlendedKernels(landmarks, hmm, plain.n_jobs)
            weights = Weights.start(START)
            tables = self._tables(aligned, kernels, weights.values)
            prototypes = start.prototypes_on(tables.space, settings)
            return _snapshot(aligned, tables, prototypes, _stepped(weights, tables, prototypes))

    def epoch_work(self, last: Snapshot, demand: Demand) -> float:
        return sum(self._epoch_parts(last, demand))

    def step(self, last: Snapshot, demand: Demand) -> Snapshot:
        """The prototypes follow the new costs and weights, and then give the weights' next step."""
        assert last.blending and last.model.blend
        settings, weights, prototypes = last.settings, last.blending.weights, last.prototypes
        aligning, blending = stretches(*self._epoch_parts(last, demand))
        with aligning:
            aligned = self._plain.step(last.unblended, demand)
        with blending:
            tables = self._tables(aligned, last.model.blend.kernels, weights.values)
            if aligned.epoch == JUDGE_PRIOR_AT:
                prototypes = replace(prototypes, prior=settings.prototype_prior)
            if prototypes.prior is None and settings.prototype_update == "batch":
                prototypes = _with_judged_contrast(prototypes, tables)
            prototypes = tables.moved(prototypes, settings, settings.generator(aligned.epoch))
            return _snapshot(aligned, tables, prototypes, _stepped(weights, tables, prototypes))

    def edited(self, last: Snapshot, which: np.ndarray, value: float, demand: Demand) -> Snapshot:
        assert last.blending and last.model.blend
        aligned, blend = self._plain.edited(last.unblended, which, value, demand), last.model.blend
        tables = self._tables(aligned, blend.kernels, blend.weights)
        return _snapshot(aligned, tables, last.prototypes, last.blending.weights)

    def _epoch_parts(self, last: Snapshot, demand: Demand) -> tuple[float, float]:
        return self._plain.epoch_work(last.unblended, demand), 2 * demand.prototypes

    def _tables(self, aligned: Snapshot, kernels: BlendedKernels, weights: np.ndarray) -> Tables:
        plain = self._plain.tables(aligned)
        if self._kernels is None:
            self._kernels = KernelTables(plain.experiment, kernels, plain.n_jobs)
        return BlendTables.of(plain, self._kernels, weights)


def _with_judged_contrast(prototypes: Prototypes, tables: Tables) -> Prototypes:
    """On noisy data even the class means are too sure, so the prior's centres draw together."""

    def cost(tried: Prototypes) -> float:
        return tables.space.cost(tables.held_out_distances(tried.centres))[0]

    return min((replace(prototypes, contrast=contrast) for contrast in CONTRASTS), key=cost)


def _stepped(weights: Weights, tables: Tables, prototypes: Prototypes) -> Weights:
    return weights.step(tables.gradient(prototypes.coefficients, tables.settings.generator(0)))


def _snapshot(
    aligned: Snapshot, tables: Tables, prototypes: Prototypes, weights: Weights
) -> Snapshot:
    blended = scored(aligned.epoch, tables, prototypes, None, aligned.settings)
    return replace(blended, blending=Blending(aligned, weights))


@dataclass(frozen=True, eq=False)
class KernelTables:
    """(kernels, samples, landmarks) arrays, which stay the same throughout a run."""

    experiment: Experiment
    kernels: BlendedKernels
    n_jobs: int | None

    @cached_property
    def train(self) -> np.ndarray:
        return self._measure(self.experiment.train)

    @cached_property
    def test(self) -> np.ndarray:
        assert self.experiment.test
        return self._measure(self.experiment.test)

    @cached_property
    def means(self) -> list[float]:
        return [max(table_mean(table), _LEAST_MEAN) for table in self.train]

    @cached_property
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

    @cached_property
    def distances(self) -> np.ndarray:
        return weighted_sum(self.parts, self.dissimilarity.factors, self.n_jobs)

    @cached_property
    def test(self) -> np.ndarray | None:
        if (aligned := self.plain.test) is None:
            return None
        return weighted_sum([aligned, *self.kernels.test], self.dissimilarity.factors, self.n_jobs)

    @property
    def parts(self) -> list[np.ndarray]:
        return [self.plain.levelled, *self.kernels.train]


def _deviation(table: np.ndarray, task: Task) -> float:
    """The standard deviation among different sequences, beyond each being far from all."""
    rows, columns = (slice(None, None, 1 + size // _SAMPLE) for size in table.shape)
    groups, landmark_groups = task.identities(rows)
    part, differ = table[rows, columns], groups[:, None] != landmark_groups[columns]
    part = np.where(differ, part - part[differ].sum() / max(differ.sum(), 1), 0)
    part -= part.mean(axis=0)
    return float(np.std(part - part.mean(axis=1, keepdims=True)))
