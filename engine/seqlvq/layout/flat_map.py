"""Where the sequences and the prototypes lie on the map."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..lvq.scaling import Embedding, embed
from .sample import Sample

if TYPE_CHECKING:
    from ..data.alphabet import Symbols
    from ..training.snapshot import Snapshot


@dataclass(frozen=True, eq=False)
class FlatMap:
    """A sample of one epoch's training rows in a plane. All is in the embedding's units."""

    snapshot: Snapshot
    sample: Sample
    embedding: Embedding
    landmarks: np.ndarray

    @classmethod
    def of(
        cls, snapshot: Snapshot, sample: Sample, distances: np.ndarray, last: FlatMap | None = None
    ) -> FlatMap:
        """`distances` are those within `sample`. The map keeps the bearings of the `last` one."""
        model = snapshot.model
        if last and last.sample is not sample:
            last = None
        if last and last.snapshot.model.dissimilarity is model.dissimilarity:
            return cls(snapshot, sample, last.embedding, last.landmarks)
        embedding = embed(distances, last.embedding if last else None)
        if len(sample.rows) == sample.total:
            points = embedding.points[np.argsort(sample.rows)]
            return cls(snapshot, sample, embedding, points[snapshot.experiment.task.landmarks])
        table = model.landmark_distances(sample.data.sequences).T
        if snapshot.settings.per_class_costs:  # as in `distances`, the mean under both matrices
            sequences = model.landmarks.sequences, sample.data.sequences
            table = (table + model.dissimilarity.distances(*sequences, sample.classes)) / 2
        return cls(snapshot, sample, embedding, embedding.place(table))

    @property
    def prototypes(self) -> np.ndarray:
        """Each lies at the weighted mean of its class; negative weights would throw it far off."""
        model = self.snapshot.model
        own = model.landmarks.label_codes()[:, None] == model.prototype_classes
        weights = model.coefficients.clip(1e-12) * own
        return (weights / weights.sum(axis=0)).T @ self.landmarks

    def test_mistakes(self) -> tuple[np.ndarray, np.ndarray]:
        """The rows of the test set that are wrong, and their places; evenly chosen if many."""
        snapshot, sample, test = self.snapshot, self.sample, self.snapshot.experiment.test
        if test and snapshot.test:
            truth = test.label_codes(snapshot.model.classes)
            rows = np.flatnonzero(snapshot.test.predicted != truth)
            most = 1 + len(sample.rows) // 2
            if len(rows):
                rows = rows[:: 1 + len(rows) // most]
                return rows, self.place([test.sequences[row] for row in rows])
        return np.zeros(0, int), np.zeros((0, 2))

    def place(self, sequences: list[Symbols]) -> np.ndarray:
        measure, sample = self.snapshot.model.dissimilarity, self.sample
        table = measure.distances(sequences, sample.data.sequences, sample.classes)
        return self.embedding.place(table)
