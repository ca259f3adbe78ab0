"""Which sequences a run works on, and how they are split."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import seqlvq
from seqlvq import Dataset, InputError, Settings, limits
from seqlvq.data import DATASETS
from seqlvq.io import Conventions, ReadOptions

if TYPE_CHECKING:
    from seqlvq import History

CHROMOSOMES = tuple(range(1, 23))
MOST_PER_CLASS = 5000


@dataclass(frozen=True)
class Origin:
    """The files that own data came from, or the saved run; pasted text has no `names`."""

    names: tuple[str, ...] = ()
    options: ReadOptions = ReadOptions()  # as the user gave them
    conventions: Conventions = Conventions()
    saved: History | None = None  # the run in the file


@dataclass(frozen=True)
class DataChoice:
    """A built-in set with the options of `seqlvq.load`, or the user's `own` data.

    `own` is one data set, which is then split, or a finished (train, test) pair.
    """

    name: str
    classes: tuple[int, ...] | None = None
    per_class: int | None = None
    test_size: float = 0.5
    own: Dataset | tuple[Dataset, Dataset | None] | None = None
    origin: Origin = field(default=Origin(), compare=False)

    @classmethod
    def built_in(cls, name: str) -> DataChoice:
        """The set as the dashboard first shows it; the chromosomes are the paper's three."""
        if name not in DATASETS:
            raise InputError(f"dataset must be one of {', '.join(DATASETS)}, not {name!r:.40}.")
        return cls(name, (4, 5, 6), 165) if name.startswith("chromosomes") else cls(name)

    def presets(self) -> dict[str, Settings]:
        return {
            "teaching": Settings.teaching(),
            "paper": self.paper_settings(),
            "defaults": Settings(),
        }

    def paper_settings(self) -> Settings:
        """Chromosomes are aligned with so many gaps that the paper's step would overshoot."""
        return Settings.paper(hebbian_rate=5e-5) if self.kind == "chromosomes" else Settings.paper()

    @property
    def title(self) -> str:
        if self.own is None:
            return DATASETS[self.name].title
        return f"{self.name} (simulated)" if self.parts[0].simulated else self.name

    @property
    def parts(self) -> list[Dataset]:
        """The user's own data sets."""
        own = self.own if isinstance(self.own, tuple) else [self.own]
        return [data for data in own if data is not None]

    @property
    def kind(self) -> str:
        """The set's name, simulated or not, or "own". Chromosomes and digits can be drawn."""
        return self.name.removesuffix("-simulated") if self.own is None else "own"

    @property
    def known_classes(self) -> tuple[int, ...]:
        """The classes that one can choose among."""
        return {"chromosomes": CHROMOSOMES, "digits": tuple(range(10))}.get(self.kind, ())

    def with_text(self, option: str, text: str) -> DataChoice:
        """A copy with an option as it is written in a link or a field."""
        if option == "classes":
            return replace(self, classes=_classes(text, self.known_classes))
        if option == "per_class":
            return replace(self, per_class=_per_class(text))
        return replace(self, test_size=_test_size(text))

    def split(self, seed: int) -> tuple[Dataset, Dataset | None]:
        """The (train, test) pair. One seed draws the data and the split."""
        # scikit-learn uses pandas as soon as its import has begun, and fails if another thread is
        # still at it for a figure. Every run starts here, so this is where to wait for it.
        import pandas  # noqa: F401

        if isinstance(self.own, tuple):
            return self.own
        data = self.own
        if data is None:
            data = seqlvq.load(self.name, seed, classes=self.classes, per_class=self.per_class)
        return data.split(self.test_size, seed)


def _classes(text: str, known: tuple[int, ...]) -> tuple[int, ...] | None:
    if text == "all":
        return None
    with suppress(ValueError):
        chosen = set(map(int, text.split(",")))
        if len(chosen) > 1 and chosen <= set(known):
            return tuple(sorted(chosen))
    expected = "two or more of the data set's classes, as in 4,5,6"
    raise InputError(f"classes must be {expected}, not {text!r:.40}.")


def _per_class(text: str) -> int | None:
    return None if text in ("", "all") else limits.parse_whole("per_class", text, 2, MOST_PER_CLASS)


def _test_size(text: str) -> float:
    with suppress(ValueError):
        if 0 < float(text) < 1:
            return float(text)
    raise InputError(f"test_size must be a number between 0 and 1, not {text!r:.40}.")
