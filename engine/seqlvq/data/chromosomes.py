"""The Copenhagen chromosomes: where they lie, and what their letters mean."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import platformdirs

from ..errors import InputError
from .alphabet import Alphabet, Symbols
from .dataset import Dataset

ALPHABET = Alphabet("fedcba=ABCDEF")  # steps of -6 to +6 in density
CLASSES = range(1, 23)
PARTS = ("a", "b")
PER_FILE = 100
COLUMNS = ("id", "field 2", "class", "length", "field 5", "sequence")
LINE = re.compile(r"/\s*(\d+)\s+(\d+)\s+(\d{1,9})\s+(\d{1,9})\s+(\d+)\s*/[\s,;]*([a-fA-F=]*)")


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
    rows: list[Sequence[str]] = []
    for name in file_names(classes, parts):
        path = chromosome_folder() / name
        if not path.is_file():
            raise ChromosomesMissing(
                f"The real chromosomes are not installed: {name} is not in {path.parent}. "
                "Run `seqlvq fetch`, or use chromosomes-simulated."
            )
        lines = LINE.findall(path.read_text("ascii", errors="replace"))
        found = [cells for cells in lines if int(cells[3]) == len(cells[5])]
        if len(found) != PER_FILE:
            raise InputError(
                f"{path} has {len(found)} chromosomes, not {PER_FILE}. Run `seqlvq fetch` again."
            )
        rows += found
    columns = dict(zip(COLUMNS, zip(*rows, strict=True), strict=True))
    labels = list(map(int, columns["class"]))
    return Dataset(columns["sequence"], labels, alphabet=ALPHABET, ids=columns["id"])


def density_levels(sequence: Symbols) -> np.ndarray:
    """The density at each position of a chromosome, from 0 (background) to 6.

    Levels outside that range, as a typed sequence may give, are clipped.

    >>> density_levels("A=Ba=b").tolist()
    [1, 1, 3, 2, 2, 0]
    """
    steps = ALPHABET.encode([sequence]).codes - ALPHABET.index("=")
    return np.cumsum(steps).clip(0, 6)
