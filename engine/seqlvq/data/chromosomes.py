"""The Copenhagen chromosomes: where they lie, and what their letters mean."""

import os
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import platformdirs

from ..errors import InputError
from .alphabet import Alphabet, Symbols
from .dataset import Dataset

ALPHABET = Alphabet("fedcba=ABCDEF")  # steps of -6 to +6 in density
CLASSES = range(1, 23)
PARTS = ("a", "b")


class ChromosomesMissing(InputError):
    """The real chromosomes are not in the data folder; `fetch` gets them."""


def chromosome_folder() -> Path:
    """`copenhagen` in the folder that SEQLVQ_DATA names, or else in the user's cache."""
    root = os.environ.get("SEQLVQ_DATA") or platformdirs.user_cache_dir("seqlvq")
    return Path(root).expanduser() / "copenhagen"


def file_names(classes: Iterable[int] = CLASSES, parts: Iterable[str] = PARTS) -> list[str]:
    return [f"dif{number}d{part}.txt" for number in classes for part in parts]


def has_chromosomes() -> bool:
    """Whether all files of the real chromosomes are in the data folder."""
    folder = chromosome_folder()
    return all((folder / name).is_file() for name in file_names())


def real_chromosomes(classes: Iterable[int], parts: Iterable[str]) -> Dataset:
    rows = []
    for name in file_names(classes, parts):
        path = chromosome_folder() / name
        if not path.is_file():
            raise ChromosomesMissing(
                f"The real chromosomes are not installed: {name} is not in {path.parent}. "
                "Run `seqlvq fetch`, or use chromosomes-simulated."
            )
        rows += [line.split() for line in path.read_text().splitlines()]
    return Dataset(
        [row[-1] for row in rows],
        [int(row[3]) for row in rows],
        alphabet=ALPHABET,
        ids=[row[1] for row in rows],
    )


def density_levels(sequence: Symbols) -> np.ndarray:
    """The density at each position of a chromosome, from 0 (background) to 6.

    Levels outside that range, as a typed sequence may give, are clipped.

    >>> density_levels("A=Ba=b").tolist()
    [1, 1, 3, 2, 2, 0]
    """
    steps = ALPHABET.encode([sequence]).codes - ALPHABET.index("=")
    return np.cumsum(steps).clip(0, 6)
