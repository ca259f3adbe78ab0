"""Whether one learner beats another: paired differences on splits that overlap.

Runs share training rows, so their differences are not independent. Nadeau and Bengio (2003,
Inference for the generalization error) allow for that: the variance of the mean of J differences
is not s^2 / J, but s^2 (1 / J + test rows / training rows).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..data.dataset import Dataset
from ..training.settings import Settings

CONFIDENCE = 0.9

Split = tuple[Dataset, Dataset]


@dataclass(frozen=True)
class Difference:
    """A mean difference of two scores, and its interval."""

    mean: float
    low: float
    high: float

    def worded(self, unit: str) -> str:
        """In percentage points, as in "+1.5 points (-0.5 to +3.5)"."""
        mean, low, high = (f"{100 * value:+z.1f}" for value in (self.mean, self.low, self.high))
        return f"{mean}{unit} ({low} to {high})"

    def __str__(self) -> str:
        return self.worded("")


@dataclass(frozen=True)
class PairedTest:
    """The test for scores on one list of splits."""

    overlap: float  # test rows over training rows
    test_rows: float  # how many independent rows a run's score rests on
    comparisons: int  # the intervals of so many hold all at once (Bonferroni)

    @classmethod
    def on(cls, splits: Sequence[Split], measure: str, comparisons: int = 1) -> Self:
        trained, tested = np.mean([(len(train), len(test)) for train, test in splits], axis=0)
        rows = np.mean([_independent_rows(test, measure) for _, test in splits])
        return cls(float(tested / trained), float(rows), max(comparisons, 1))

    def difference(self, scores: np.ndarray, others: np.ndarray) -> Difference:
        """`scores - others`, which have one entry for each split."""
        from scipy.stats import t

        differences, runs = scores - others, len(scores)
        mean = float(differences.mean())
        if runs < 2:
            return Difference(mean, -1.0, 1.0)
        variance = max(differences.var(ddof=1), self._least_variance(mean))
        error = np.sqrt(variance * (1 / runs + self.overlap))
        margin = float(error * t.isf((1 - CONFIDENCE) / 2 / self.comparisons, runs - 1))
        return Difference(mean, max(mean - margin, -1.0), min(mean + margin, 1.0))

    def _least_variance(self, mean: float) -> float:
        """A few small runs can agree by luck, which would give an interval of no width.

        But learners that differ by `mean` disagree on at least that share of the rows, and the
        count of such rows in a test part varies as a binomial does.
        """
        rows = self.test_rows * (1 + 1 / self.overlap)
        share = (abs(mean) * rows + 1) / (rows + 2)  # Laplace's estimate, never 0 or 1
        return share * (1 - share) / self.test_rows


def measure_for(settings: Settings) -> str:
    """What to judge by: the accuracy, unless the settings weight the classes."""
    return "balanced_accuracy" if settings.class_weight == "balanced" else "accuracy"


def _independent_rows(test: Dataset, measure: str) -> float:
    """Repeats of a row count once. A mean over classes is as unsteady as its small ones make it."""
    labels = np.unique(np.c_[test.label_codes(), test.groups], axis=0)[:, 0]
    if measure == "accuracy":
        return len(labels)
    return len(test.classes) ** 2 / float(np.sum(1 / np.bincount(labels)))
