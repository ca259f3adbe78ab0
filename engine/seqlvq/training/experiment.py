"""What stays the same throughout a run: the data, the landmarks and what each row counts for."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from .. import limits
from ..data.dataset import Dataset
from ..errors import InputError
from ..lvq.glvq import Loss
from ..lvq.prototypes import Task
from .settings import Settings


def checked_weights(train: Dataset, sample_weight: Any) -> np.ndarray:
    weights = np.ones(len(train)) if sample_weight is None else np.array(sample_weight, float)
    if weights.shape != (len(train),) or not (0 < weights.sum() < np.inf and weights.min() >= 0):
        raise InputError(f"sample_weight must be {len(train)} numbers from 0 up, not all 0.")
    return weights


def without_weightless(train: Dataset, sample_weight: Any) -> tuple[Dataset, np.ndarray]:
    """The rows that have a weight, and their weights. The others must not even be landmarks."""
    weights = checked_weights(train, sample_weight)
    return (train, weights) if weights.all() else (train.take(weights > 0), weights[weights > 0])


@dataclass(frozen=True, eq=False)
class Experiment:
    train: Dataset
    test: Dataset | None
    task: Task
    sharpness: float
    sigmoid: bool

    @classmethod
    def of(
        cls,
        train: Dataset,
        test: Dataset | None,
        settings: Settings,
        landmark_rows: np.ndarray,
        sample_weight: Any = None,
    ) -> Experiment:
        labels = train.label_codes()
        cells = (len(train) + len(test or ())) * len(landmark_rows)
        limits.check(cells, limits.MATRIX_CELLS, "distances", "Use fewer landmarks or rows.")
        weights = checked_weights(train, sample_weight)
        counts = np.bincount(labels)
        if settings.class_weight == "balanced":
            weights *= counts.mean() / counts[labels]
        prototypes = np.minimum(np.bincount(labels[landmark_rows]), settings.prototypes_per_class)
        owners = np.repeat(np.arange(len(counts)), prototypes)
        task = Task(labels, weights, landmark_rows, owners, train.groups.copy())
        return cls(
            train, test or None, task, float(settings.sharpness), settings.squashing == "sigmoid"
        )

    def loss(self, scale: float) -> Loss:
        return Loss(self.sharpness, self.sigmoid, float(scale))

    @property
    def simulated(self) -> bool:
        return any(data.simulated for data in (self.train, self.test) if data)

    @cached_property
    def landmarks(self) -> Dataset:
        """The training sequences that prototypes are made of."""
        rows = self.task.landmarks
        return self.train if len(rows) == len(self.train) else self.train.take(rows)

    @cached_property
    def symbols(self) -> list[str]:
        """The symbols that occur in training, in the order of the data's alphabet."""
        seen = set().union(*self.train.sequences)
        self.train.alphabet.encode([list(seen)])  # names any symbol that the alphabet lacks
        return [symbol for symbol in self.train.alphabet if symbol in seen]
