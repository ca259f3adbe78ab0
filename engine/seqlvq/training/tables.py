"""The large arrays that follow from a dissimilarity, and moving the prototypes on them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..data.dataset import Dataset
from ..lvq.online import online_update
from ..lvq.prototypes import Space
from ..lvq.saturation import Saturation
from .dissimilarities import Dissimilarity
from .experiment import Experiment
from .settings import Settings


@dataclass(frozen=True, eq=False)
class Tables:
    experiment: Experiment
    dissimilarity: Dissimilarity
    locality: float
    n_jobs: int | None

    @cached_property
    def distances(self) -> np.ndarray:
        """(training samples, landmarks), before saturation."""
        return self._measure(self.experiment.train)

    @cached_property
    def saturation(self) -> Saturation:
        mean = float(self.distances.mean(dtype=np.float64)) or 1.0
        return Saturation(mean / self.locality if self.locality else None)

    @cached_property
    def space(self) -> Space:
        table = self.saturation(self.distances, self.n_jobs)
        return Space(table, self.experiment.task, self.n_jobs)

    @cached_property
    def test(self) -> np.ndarray | None:
        """(test samples, landmarks), after saturation."""
        test = self.experiment.test
        return self.saturation(self._measure(test), self.n_jobs) if test else None

    def moved(
        self,
        coefficients: np.ndarray,
        means: np.ndarray,
        settings: Settings,
        rng: np.random.Generator,
    ) -> np.ndarray:
        """The coefficients after one epoch of the prototypes alone."""
        rate = settings.prototype_rate
        if rate == 0:
            return coefficients
        if settings.prototype_update == "online":
            order = rng.permutation(len(self.distances))
            return online_update(self.space, coefficients, order, rate)
        prior = 2 * max(settings.sharpness, 1) * settings.prototype_prior
        return self.space.batch_update(coefficients, means, prior, rate)

    def _measure(self, data: Dataset) -> np.ndarray:
        landmarks, task = self.experiment.landmarks, self.experiment.task
        classes = task.labels[task.landmarks]
        return self.dissimilarity.distances(
            data.sequences, landmarks.sequences, classes, self.n_jobs
        )
