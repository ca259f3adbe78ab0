"""The large arrays that follow from a dissimilarity, and moving the prototypes on them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..data.dataset import Dataset
from ..lvq.batch import batch_update
from ..lvq.gradient import TableGradient
from ..lvq.held_out import HeldOut, nearest_others
from ..lvq.online import online_update
from ..lvq.prototypes import Prototypes, Space
from ..lvq.saturation import Saturation
from .dissimilarities import Dissimilarity
from .experiment import Experiment
from .settings import Settings

PRIORS = (50.0, 7.0, 1.0, 0.15, 0.02)


def table_mean(table: np.ndarray) -> float:
    """Or 1, if all is 0."""
    return float(table.sum(axis=1).sum(dtype=np.float64)) / table.size or 1.0


@dataclass(frozen=True, eq=False)
class Tables:
    experiment: Experiment
    dissimilarity: Dissimilarity
    settings: Settings  # of which only those count that cannot change during a run
    n_jobs: int | None

    @cached_property
    def distances(self) -> np.ndarray:
        """(training samples, landmarks), before saturation."""
        return self._measure(self.experiment.train)

    def filled(self) -> Tables:
        """These tables, once the slow one is worked out."""
        _ = self.distances
        return self

    @cached_property
    def saturation(self) -> Saturation:
        nearest = self.distances[np.arange(len(self.distances)), self._nearest]
        return Saturation.of(self.mean, nearest, self.settings.locality, self.dissimilarity.bounded)

    @cached_property
    def mean(self) -> float:
        return table_mean(self.distances)

    @cached_property
    def _nearest(self) -> np.ndarray:
        return nearest_others(self.distances, *self.experiment.task.identities())

    @cached_property
    def levelled(self) -> np.ndarray:
        """`distances` after saturation."""
        return self.saturation(self.distances, self.n_jobs)

    @cached_property
    def space(self) -> Space:
        task, symmetric = self.experiment.task, self.dissimilarity.symmetric
        loss = self.experiment.loss(self.saturation.typical(self.mean))
        return Space(self.levelled, task, loss, symmetric, self.n_jobs)

    @cached_property
    def held_out(self) -> HeldOut:
        return HeldOut.of(self.space.table, *self.experiment.task.identities(), self._nearest)

    def held_out_distances(self, coefficients: np.ndarray) -> np.ndarray:
        return self.held_out(self.space.distances(coefficients)[0], coefficients)

    def log_pulls(self, coefficients: np.ndarray) -> np.ndarray:
        """The pulls of the logarithm of the held-out cost, counted from that of no close call.

        Clean data then outweighs a prior, and noisy data, whose cost stays high, does not.
        """
        cost, pulls = self.space.cost(self.held_out_distances(coefficients))
        excess = self.space.loss.excess(cost / self.experiment.task.weights.sum())
        return pulls / np.float32(excess)

    @property
    def parts(self) -> list[np.ndarray]:
        """The tables that `distances` is made of."""
        return [self.distances]

    def by_table(self, pulls: np.ndarray, coefficients: np.ndarray) -> TableGradient:
        """The derivative by `distances` of a loss with these `pulls`."""
        return TableGradient(
            self.experiment.train.sequences,
            self.experiment.task,
            pulls,
            coefficients,
            self.saturation,
            lambda rows: [part[rows] for part in self.parts],
            n_jobs=self.n_jobs,
        )

    def gradient(self, coefficients: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """The derivative of the held-out cost's logarithm by the dissimilarity's parameters."""
        by_table = self.by_table(self.log_pulls(coefficients), coefficients)
        return self.dissimilarity.gradient(by_table, rng)

    @cached_property
    def test(self) -> np.ndarray | None:
        """(test samples, landmarks), after saturation."""
        test = self.experiment.test
        return self.saturation(self._measure(test), self.n_jobs) if test else None

    def moved(
        self, prototypes: Prototypes, settings: Settings, rng: np.random.Generator
    ) -> Prototypes:
        """The prototypes after one epoch of their own."""
        coefficients, rate = prototypes.coefficients, settings.prototype_rate
        if rate == 0:
            return prototypes
        if settings.prototype_update == "online":
            order = rng.permutation(len(self.distances))
            return replace(
                prototypes, coefficients=online_update(self.space, coefficients, order, rate)
            )
        if prototypes.prior is None:
            prior, fitted = self._judge_priors(prototypes.centres)
        else:
            prior = prototypes.prior
            fitted = batch_update(self.space, coefficients, prototypes.centres, prior)
        moved = fitted if rate == 1 else coefficients + rate * (fitted - coefficients)
        return replace(prototypes, coefficients=moved, prior=prior)

    def _judge_priors(self, centres: np.ndarray) -> tuple[float, np.ndarray]:
        """Loosen the prior while that lowers the held-out cost; with the coefficients under it."""
        best = np.inf, PRIORS[0], centres
        for prior in PRIORS:
            fitted = batch_update(self.space, best[2], centres, prior)
            cost = self.space.cost(self.held_out_distances(fitted))[0]
            if cost > best[0]:
                break
            if cost < best[0]:
                best = cost, prior, fitted
        return best[1:]

    def _measure(self, data: Dataset) -> np.ndarray:
        landmarks, task = self.experiment.landmarks, self.experiment.task
        classes = task.labels[task.landmarks]
        return self.dissimilarity.distances(
            data.sequences, landmarks.sequences, classes, self.n_jobs
        )
