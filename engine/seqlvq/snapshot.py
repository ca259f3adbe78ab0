"""The state of a run after one epoch: small, complete and immutable."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from .alignment.costs import Costs
from .data.alphabet import Alphabet
from .data.dataset import Dataset
from .lvq.descent import Descent
from .model import Model
from .settings import Settings


@dataclass(frozen=True, eq=False)
class Scores:
    """How the model did on one data set."""

    predicted: np.ndarray  # each row's predicted position in the model's classes
    accuracy: float
    balanced_accuracy: float  # the mean of the classes' own accuracies
    majority_rate: float  # the accuracy of always naming the largest training class

    def __post_init__(self) -> None:
        self.predicted.flags.writeable = False


class Scorer:
    """Scores predictions for one labelled data set."""

    def __init__(self, data: Dataset, train: Dataset) -> None:
        self._truth = data.label_codes(train.classes)
        self._classes = data.label_codes()
        self._majority = float(np.mean(self._truth == np.bincount(train.label_codes()).argmax()))

    def __call__(self, predicted: np.ndarray) -> Scores:
        hits = predicted == self._truth
        recalls = np.bincount(self._classes, hits) / np.bincount(self._classes)
        small = predicted.astype(np.int16)
        return Scores(small, float(hits.mean()), float(recalls.mean()), self._majority)


@dataclass(frozen=True, eq=False, repr=False)
class Snapshot:
    """One epoch's model and scores, and all that training needs to go on from it."""

    epoch: int
    model: Model
    cost: float  # the mean GLVQ cost on the training data
    train: Scores
    test: Scores | None
    alphabet: Alphabet  # of the data; the model's own holds only what training has seen
    means: np.ndarray  # the starting coefficients, near which the prior holds the prototypes
    descent: Descent
    changed_settings: tuple[tuple[str, Any], ...]

    @property
    def settings(self) -> Settings:
        return Settings(**dict(self.changed_settings))

    @cached_property
    def costs(self) -> Costs:
        """The scoring matrix over the data's alphabet; with one per class, their mean."""
        return self.class_costs(None)

    def class_costs(self, label: Any) -> Costs:
        """The scoring matrix with which sequences are compared to class `label`."""
        return self.model.costs(label).over(self.alphabet)

    def distances(self, data: Dataset, n_jobs: int | None = None) -> np.ndarray:
        """The symmetric matrix of this epoch's distances among the labelled sequences `data`."""
        metric, classes = self.model.metric, data.label_codes(self.model.classes).clip(0)
        table = metric.distances(data.sequences, data.sequences, classes, n_jobs)
        return (table + table.T) / 2

    @property
    def nbytes(self) -> int:
        """About how much memory this snapshot holds that others of its run do not share."""
        arrays = [self.model.coefficients, self.descent.moments, self.train.predicted]
        arrays += [self.test.predicted] if self.test else []
        return 4096 + 4 * self.descent.costs.nbytes + sum(array.nbytes for array in arrays)

    def __repr__(self) -> str:
        test = f", test {self.test.accuracy:.1%}" if self.test else ""
        return f"<Snapshot epoch {self.epoch}: train {self.train.accuracy:.1%}{test}>"
