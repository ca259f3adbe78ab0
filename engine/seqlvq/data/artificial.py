"""The two artificial data sets of Mokbel, Paassen and Hammer (2014), and one with motifs."""

import numpy as np

from .dataset import Dataset

ALPHABET = "ABCD"
PER_CLASS = 100
MOTIFS = "GATTACACGT", "TCAGCTATAG"  # of the same letters, so that counting them is no help
MOTIF_FLANKS = 100, 300  # the least and the most random letters in a sequence


def replacement_data(seed: int = 0, per_class: int = PER_CLASS) -> Dataset:
    """(A|B)^6 (C|D)^6 against the same with its two middle positions swapped."""
    patterns = [["AB"] * 5 + middle + ["CD"] * 5 for middle in (["AB", "CD"], ["CD", "AB"])]
    return _draw(patterns, seed, per_class)


def gap_data(seed: int = 0, per_class: int = PER_CLASS) -> Dataset:
    """Random strings of 10 letters against random strings of 12."""
    return _draw([[ALPHABET] * 10, [ALPHABET] * 12], seed, per_class)


def motif_data(seed: int = 0, per_class: int = PER_CLASS) -> Dataset:
    """Each class's motif at any place in random DNA."""
    random = np.random.default_rng(seed)
    sequences = []
    for motif in np.repeat(MOTIFS, per_class).tolist():
        flanks = "".join(random.choice(list("ACGT"), random.integers(*MOTIF_FLANKS, endpoint=True)))
        place = random.integers(len(flanks), endpoint=True)
        sequences.append(flanks[:place] + motif + flanks[place:])
    return Dataset(sequences, np.repeat([1, 2], per_class), alphabet="ACGT")


GENERATORS = {"replacement": replacement_data, "gap": gap_data, "motif": motif_data}


def _draw(patterns: list[list[str]], seed: int, per_class: int) -> Dataset:
    """One class a pattern; a pattern lists the letters allowed at each position."""
    random = np.random.default_rng(seed)
    sequences: list[str] = []
    for pattern in patterns:
        positions = [random.choice(list(letters), per_class).tolist() for letters in pattern]
        sequences += map("".join, zip(*positions, strict=True))
    return Dataset(sequences, np.repeat([1, 2], per_class), alphabet=ALPHABET)
