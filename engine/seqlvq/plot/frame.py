"""What surrounds a panel: its titles, axes, key and colour bar. Sizes are in pixels."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..layout.scales import numbered
from . import text

LEAST_CELL = 13  # that a name fits beside
ROW = 30  # of a list of results
KEY_ROWS = 24
MOST_KEYS = 3 * KEY_ROWS


@dataclass(frozen=True)
class Axis:
    title: str
    start: float  # on the left, or at the bottom
    end: float
    kind: str = "number"  # or "whole", "percent", "named", "hidden"
    places: tuple[float, ...] = ()
    names: tuple[str, ...] = ()
    grid: bool = False

    @classmethod
    def named(
        cls, title: str, start: float, end: float, places: Iterable[float], names: Iterable[Any]
    ) -> Axis:
        ticks = tuple(float(place) for place in places)
        return cls(title, start, end, "named", ticks, tuple(map(text.printable, names)))

    @classmethod
    def counting(cls, title: str, count: int, downwards: bool = False) -> Axis:
        """Along cells of size 1 from 0, some of which are numbered."""
        start, end = (count, 0) if downwards else (0, count)
        return cls.named(title, start, end, *numbered(count))

    def spacing(self, length: float) -> float:
        """The least distance between two names, on an axis of this length."""
        return np.diff(self.places).min(initial=np.inf) * length / abs(self.end - self.start)


@dataclass(frozen=True)
class Key:
    name: str
    colour: str
    shape: str  # "solid", "dashed" or "dotted" for a line, or one of `layers.MARKERS`


@dataclass(frozen=True)
class Scale:
    title: str
    palette: tuple[str, ...]
    low: float
    high: float

    def shares(self, values: np.ndarray) -> np.ndarray:
        return (values - self.low) / (self.high - self.low)


@dataclass(frozen=True)
class Frame:
    title: str
    note: str  # in small type under the title: the data, and whether it is simulated
    width: float  # of the area within the axes
    height: float
    x: Axis
    y: Axis
    keys: Sequence[Key] = ()
    scale: Scale | None = None
    names_above: bool = False

    @property
    def upright(self) -> bool:
        """Whether the names along x must be turned, so as not to collide."""
        widest = max((text.width(name) for name in self.x.names if len(name) > 1), default=0)
        return widest + 4 > min(self.x.spacing(self.width), self.width)

    @property
    def key_columns(self) -> int:
        return -(-len(self.keys) // KEY_ROWS)

    def headings(self, title: str | None) -> tuple[str, str]:
        """The title, or the user's in its place, and the note, in lines as wide as the panel."""
        return (
            text.wrapped(title or self.title, self.width, text.SIZE + 3),
            text.wrapped(self.note, self.width, text.SIZE - 1.5),
        )


def cell_size(cells: int, room: float = 520, most: float = 64) -> float:
    """The side of a square cell, in a matrix whose rows are named."""
    return float(np.clip(room / cells, LEAST_CELL, most))
