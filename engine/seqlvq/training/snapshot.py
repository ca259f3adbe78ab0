"""The state of a run after one epoch: small, complete and immutable."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..alignment.costs import Costs
from ..data.dataset import Dataset
from ..lvq.descent import Descent
from ..lvq.glvq import Loss
from ..lvq.held_out import HeldOut
from ..lvq.prototypes import Prototypes
from ..lvq.weights import Weights
from .experiment import Experiment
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

    @classmethod
    def of(cls, predicted: np.ndarray, data: Dataset, train: Dataset) -> Scores:
        truth, classes = data.label_codes(train.classes), data.label_codes()
        hits = predicted == truth
        recalls = np.bincount(classes, hits) / np.bincount(classes)
        majority = np.mean(truth == np.bincount(train.label_codes()).argmax())
        return cls(predicted.astype(np.int16), *map(float, (hits.mean(), recalls.mean(), majority)))


@dataclass(frozen=True, eq=False)
class Blending:
    """What a blend needs to go on."""

    aligned: Snapshot  # the same epoch on alignment alone, where the costs learn
    weights: Weights  # for the next epoch


@dataclass(frozen=True, eq=False, repr=False)
class Snapshot:
    """One epoch's model and scores, and all that training needs to go on from it."""

    epoch: int
    model: Model
    cost: float  # the mean loss on the training data, scored like `train`
    train: Scores  # of each sample as if it were held out
    test: Scores | None
    settings: Settings
    experiment: Experiment
    prototypes: Prototypes  # the model's, with what their training needs
    descent: Descent | None  # the gradient rule's memory, once it has taken a step
    loss: Loss
    held_out: bool = True  # False in an epoch from a version 1 file, which scored samples plainly
    blending: Blending | None = None

    @property
    def unblended(self) -> Snapshot:
        """This epoch on alignment alone; itself, unless it is of a blend."""
        return replace(self.blending.aligned, settings=self.settings) if self.blending else self

    @cached_property
    def costs(self) -> Costs:
        """The scoring matrix over the data's alphabet; with one per class, their mean."""
        return self.class_costs(None)

    def class_costs(self, label: Any) -> Costs:
        """The scoring matrix with which sequences are compared to class `label`."""
        return self.model.costs(label).over(self.experiment.train.alphabet)

    def distances(self, data: Dataset, n_jobs: int | None = None) -> np.ndarray:
        """The symmetric matrix of this epoch's distances among the labelled sequences `data`."""
        classes = data.label_codes(self.model.classes).clip(0)
        table = self.model.dissimilarity.distances(data.sequences, data.sequences, classes, n_jobs)
        return (table + table.T) / 2

    def training_table(self, rows: np.ndarray, n_jobs: int | None = None) -> np.ndarray:
        """These training rows' dissimilarities to the landmarks, as `train` scores them."""
        sequences = [self.experiment.train.sequences[row] for row in rows]
        table = self.model.dissimilarities(sequences, n_jobs)
        if self.held_out:
            own = HeldOut.of(table, *self.experiment.task.identities(rows))
            table[own.rows, own.columns] += own.lifts
        return table

    @property
    def nbytes(self) -> int:
        """About how much memory this snapshot holds that others of its run do not share."""
        arrays = [self.model.coefficients, self.train.predicted]
        arrays += [self.test.predicted] if self.test else []
        arrays += [self.descent.moments, self.descent.costs] if self.descent else []
        if self.model.kernel is None:  # a matrix is also held padded, and over the data's alphabet
            arrays += 3 * [costs.matrix for costs in self.model.alignment.costs]
        aligned = self.blending.aligned.nbytes if self.blending else 0
        return 4096 + aligned + sum(array.nbytes for array in arrays)

    def __repr__(self) -> str:
        test = f", test {self.test.accuracy:.1%}" if self.test else ""
        return f"<Snapshot epoch {self.epoch}: train {self.train.accuracy:.1%}{test}>"
