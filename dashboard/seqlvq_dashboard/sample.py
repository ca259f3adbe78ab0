"""The training rows that the matrix and the map show, and their distances at one epoch."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np

from seqlvq import Dataset

if TYPE_CHECKING:
    from seqlvq import Run, Snapshot

MOST_ROWS = 300  # about as many as the matrix has pixels
MOST_CELLS = 1e9  # of alignment tables, so that long sequences get a smaller sample
SOFT_COST = 30  # a soft cell takes about as long as this many crisp ones


@dataclass(frozen=True, eq=False)
class Sample:
    """Rows of a data set, sorted by class; each class has an equal share as far as it can."""

    rows: np.ndarray
    classes: np.ndarray  # each row's position in the run's classes
    data: Dataset
    total: int

    @classmethod
    def of(cls, data: Dataset, classes: np.ndarray, most: int) -> Sample:
        codes = data.label_codes(classes)
        order = np.random.default_rng(0).permutation(len(data))
        order = order[np.argsort(codes[order], kind="stable")]
        ranks = np.arange(len(data)) - np.searchsorted(codes[order], codes[order])
        rows = order[np.argsort(ranks, kind="stable")[:most]]
        rows = rows[np.lexsort((rows, codes[rows]))]
        return cls(rows, codes[rows], data.take(rows), len(data))

    def caption(self, part: str = "train") -> str:
        noun = "training sequences" if part == "train" else "test sequences"
        if len(self.rows) == self.total:
            return f"All {self.total:,} {noun}"
        return f"A sample: {len(self.rows)} of {self.total:,} {noun}"


@dataclass(eq=False)
class _Shown:
    sample: Sample
    metric: object = None
    distances: np.ndarray | None = None


_shown: WeakKeyDictionary[Run, _Shown] = WeakKeyDictionary()


def shown_rows(train: Dataset, soft: bool) -> int:
    """How many rows a sample may have, so that aligning all its pairs stays quick."""
    cells = np.mean([len(s) + 1 for s in train.sequences]) ** 2 * (SOFT_COST if soft else 1)
    return int(np.clip(np.sqrt(MOST_CELLS / cells), 12, MOST_ROWS))


def sample_of(run: Run) -> Sample:
    if run not in _shown:
        train = run.trainer.train
        most = shown_rows(train, bool(run.start_settings.beta))
        _shown[run] = _Shown(Sample.of(train, train.classes, most))
    return _shown[run].sample


def sample_distances(run: Run, snapshot: Snapshot) -> np.ndarray:
    """The distances within `sample_of(run)`; worked out once for the views that share them."""
    sample, shown = sample_of(run), _shown[run]
    if shown.distances is None or shown.metric is not snapshot.model.metric:
        shown.distances, shown.metric = snapshot.distances(sample.data), snapshot.model.metric
    return shown.distances
