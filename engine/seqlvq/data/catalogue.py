"""The built-in data sets."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import limits
from ..errors import InputError
from . import artificial, chromosomes
from .coding import coding_data
from .dataset import Dataset
from .digits import digit_data
from .simulator import simulated_chromosomes
from .splits import check_seed


@dataclass(frozen=True)
class DatasetInfo:
    title: str
    description: str
    credit: str
    simulated: bool


_PAPER = "Simulated as in Mokbel, Paassen and Hammer, Adaptive distance measures, 2014"
_COPENHAGEN = "Lundsteen, Philip and Granum, Clinical Genetics 18:355-370, 1980"

DATASETS = {
    "replacement": DatasetInfo(
        "Replacement (simulated)",
        "Two classes that differ in their middle letters; A-B and C-D swaps mean nothing.",
        _PAPER,
        simulated=True,
    ),
    "gap": DatasetInfo(
        "Gap (simulated)",
        "Random strings of 10 letters against 12; only gaps tell the classes apart.",
        _PAPER,
        simulated=True,
    ),
    "motif": DatasetInfo(
        "Motif (simulated)",
        "Random DNA that holds its class's motif of 10 letters, at any place.",
        "Simulated by seqlvq",
        simulated=True,
    ),
    "chromosomes": DatasetInfo(
        "Chromosomes",
        "Band patterns of 22 human chromosomes, as steps between 7 levels of density.",
        _COPENHAGEN,
        simulated=False,
    ),
    "chromosomes-simulated": DatasetInfo(
        "Chromosomes (simulated)",
        "Stretched, noisy band patterns that resemble the 22 real chromosomes.",
        f"Simulated from summary statistics of the data of {_COPENHAGEN}",
        simulated=True,
    ),
    "digits": DatasetInfo(
        "Handwritten digits",
        "The outlines of 1,797 digits, as steps in 8 directions.",
        "Alpaydin and Kaynak, UCI Optical Recognition of Handwritten Digits, via scikit-learn",
        simulated=False,
    ),
    "coding": DatasetInfo(
        "Coding DNA (simulated)",
        "DNA with hidden coding and non-coding regions; the classes have equal letter counts.",
        "Simulated after the example of Tsuda et al., Bioinformatics 18 (suppl.), 2002",
        simulated=True,
    ),
}


def load(
    name: str,
    seed: int = 0,
    *,
    classes: Iterable[Any] | None = None,
    per_class: int | None = None,
    part: str | None = None,
) -> Dataset:
    """One of the built-in `DATASETS`.

    `classes` keeps some classes. `per_class` is the number of rows of each: a seeded sample
    of real data, or that many simulated (coding has 100 to sample from).
    `part` is "a" or "b", one half of the chromosomes.

    >>> load("gap")
    <Dataset 'gap': 200 simulated sequences, 2 classes>
    """
    if name not in DATASETS:
        raise InputError(f"There is no data set {name!r:.40}; choose from {', '.join(DATASETS)}.")
    check_seed(seed)
    if per_class is not None:
        limits.whole_number("per_class", per_class, 1, limits.ROWS)
    if part is not None and not (name.startswith("chromosomes") and part in chromosomes.PARTS):
        raise InputError(f"{name} has no part {part!r:.20}; the chromosomes have 'a' and 'b'.")
    chosen = None if classes is None else list(classes)
    data = _select(_whole_set(name, seed, chosen, per_class, part), chosen, per_class, seed)
    data.name, data.simulated = name, DATASETS[name].simulated
    return data


def _whole_set(
    name: str, seed: int, classes: list[Any] | None, per_class: int | None, part: str | None
) -> Dataset:
    if name == "digits":
        return digit_data()
    if name == "coding":
        return coding_data(seed)
    if name in artificial.GENERATORS:
        _check_rows(2, per_class)
        return artificial.GENERATORS[name](seed, per_class or artificial.PER_CLASS)
    numbers = _known(classes, list(chromosomes.CLASSES))
    parts = (part,) if part else chromosomes.PARTS
    if name == "chromosomes":
        return chromosomes.real_chromosomes(numbers, parts)
    _check_rows(len(numbers), per_class)
    rows = per_class or chromosomes.PER_FILE * len(parts)
    return simulated_chromosomes(numbers, parts, rows, seed)


def _select(data: Dataset, classes: list[Any] | None, per_class: int | None, seed: int) -> Dataset:
    keep = np.zeros(len(data), bool)
    random = np.random.default_rng(seed)
    for label in _known(classes, data.classes.tolist()):
        rows = np.flatnonzero(data.labels == label)
        if per_class is not None and per_class > len(rows):
            raise InputError(f"Class {label} has {len(rows)} rows; per_class={per_class} is more.")
        keep[random.permutation(rows)[:per_class]] = True
    return data if keep.all() else data.take(keep)


def _known(classes: list[Any] | None, known: list[Any]) -> list[Any]:
    """The chosen classes in the order of `known`; by default all."""
    if classes is None:
        return known
    if not classes or any(label not in known for label in classes):
        choices = ", ".join(map(repr, known))
        raise InputError(f"Cannot use classes={classes!r:.60}; choose some of {choices}.")
    return [label for label in known if label in classes]


def _check_rows(n_classes: int, per_class: int | None) -> None:
    limits.check(n_classes * (per_class or 0), limits.ROWS, "sequences", "Lower per_class.")
