"""The rows that a matrix or a map shows."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..data.dataset import Dataset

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

    def bands(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The classes that occur, and where the rows of each start and end."""
        codes, starts, counts = np.unique(self.classes, return_index=True, return_counts=True)
        return codes, starts, starts + counts


def shown_rows(train: Dataset, soft: bool) -> int:
    """How many rows a sample may have, so that aligning all its pairs stays quick."""
    cells = np.mean([len(s) + 1 for s in train.sequences]) ** 2 * (SOFT_COST if soft else 1)
    return int(np.clip(np.sqrt(MOST_CELLS / cells), 12, MOST_ROWS))
