"""Whether new sequences are anything like those that a model was trained on."""

from dataclasses import dataclass

import numpy as np

from ..data.alphabet import Symbols
from ..data.dataset import Dataset
from .dissimilarities import Dissimilarity

MOST_PROBES = 64
PROBE_SYMBOLS = 20_000  # in all probes, so that long sequences get fewer
FAR = 1.2  # times the distance of the loneliest training sequence


@dataclass(frozen=True, eq=False)
class Familiarity:
    """The range of lengths in training, and of the distances to the nearest of a few probes."""

    dissimilarity: Dissimilarity
    probes: Dataset
    classes: np.ndarray  # of the probes, as positions among the model's
    lengths: tuple[int, int]
    farthest: float

    @classmethod
    def of(cls, dissimilarity: Dissimilarity, landmarks: Dataset) -> Familiarity:
        lengths = [len(sequence) for sequence in landmarks.sequences]
        count = int(np.clip(PROBE_SYMBOLS / (np.mean(lengths) + 1), 4, MOST_PROBES))
        distinct = np.random.default_rng(0).permutation(np.unique(landmarks.groups))
        sample, probes = landmarks.take(distinct[: 5 * count]), landmarks.take(distinct[:count])
        classes = probes.label_codes(landmarks.classes)
        table = np.array(dissimilarity.distances(sample.sequences, probes.sequences, classes))
        np.fill_diagonal(table[: len(probes)], np.inf)  # a probe is not its own neighbour
        farthest = table.min(axis=1).max()
        return cls(dissimilarity, probes, classes, (min(lengths), max(lengths)), farthest)

    def unfamiliar(self, sequences: list[Symbols], n_jobs: int | None) -> np.ndarray:
        lengths = np.array([len(sequence) for sequence in sequences])
        strange = (2 * lengths < self.lengths[0]) | (lengths > 2 * self.lengths[1])
        if len(rows := np.flatnonzero(~strange)):
            rest = [sequences[row] for row in rows]
            table = self.dissimilarity.distances(rest, self.probes.sequences, self.classes, n_jobs)
            strange[rows] = table.min(axis=1) > FAR * self.farthest
        return strange
