"""Simulated DNA with hidden coding and non-coding regions, after the example of Tsuda et al."""

import numpy as np

from .dataset import Dataset

LETTERS = "ACGT"
PER_CLASS = 100
PER_LETTER = 30
REGIONS = 3  # of each kind

# How many of its A, C, G and T a sequence has in coding regions; the others are non-coding.
CODING_LETTERS = {"G-rich coding": (12, 18, 28, 2), "C-rich coding": (2, 28, 18, 12)}


def coding_data(seed: int = 0) -> Dataset:
    """Two classes that differ only in which letters lie in coding regions.

    Every sequence has exactly 30 of each letter and its regions lie anywhere, so neither letter
    counts nor positions tell the classes apart.
    """
    rng = np.random.default_rng(seed)
    labels = [label for label in CODING_LETTERS for _ in range(PER_CLASS)]
    sequences = [_sequence(np.array(CODING_LETTERS[label]), rng) for label in labels]
    return Dataset(sequences, labels, alphabet=LETTERS)


def _sequence(coding: np.ndarray, rng: np.random.Generator) -> str:
    pairs = zip(_regions(coding, rng), _regions(PER_LETTER - coding, rng), strict=True)
    letters = np.concatenate([region for pair in pairs for region in pair])
    return "".join(np.roll(letters, rng.integers(len(letters))))


def _regions(counts: np.ndarray, rng: np.random.Generator) -> list[np.ndarray]:
    """These numbers of letters, shuffled and cut into regions of uneven length."""
    letters = rng.permutation(np.repeat(list(LETTERS), counts))
    shares = rng.dirichlet(np.full(REGIONS, 6.0))
    return np.split(letters, (np.cumsum(shares)[:-1] * len(letters)).astype(int))
