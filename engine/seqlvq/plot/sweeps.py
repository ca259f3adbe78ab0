"""A sweep: a grid for two settings, or else the ranking."""

from collections.abc import Sequence
from itertools import product
from numbers import Real
from typing import Any

import numpy as np

from ..data.dataset import Dataset
from ..errors import InputError
from ..palette import COST_PALETTE, MARK, colour_places
from ..selection.basis import written
from ..selection.sweeps import Candidate, Ranking
from . import layers
from .backends import side_by_side
from .comparisons import MOST_ROWS, scores_figure, summary
from .frame import Axis, Frame, Scale
from .sources import note_on
from .text import printable, spaced

MOST_VALUES = 12  # along one side of the grid


def sweep(
    candidates: Sequence[Candidate],
    *,
    marked: Candidate | None = None,
    data: Dataset | None = None,
) -> Any:
    """What `seqlvq.sweep` found. In a grid, the `marked` candidate gets an outline.

    A slice of the ranking no longer knows its data, which `data` then names.
    """
    ranked = list(candidates) if isinstance(candidates, Sequence) else []
    if not ranked or not all(isinstance(one, Candidate) for one in ranked):
        raise InputError("Expected the list that seqlvq.sweep returns.")
    if isinstance(candidates, Ranking):
        note = printable(candidates.basis, None)
    else:
        note = note_on(data, simulated=ranked[0].validation.simulated)
    grid = {name: _tried(ranked, name) for name in ranked[0].values}
    if len(grid) == 2 and all(1 < len(values) <= MOST_VALUES for values in grid.values()):
        return side_by_side([_grid_panel(ranked, grid, marked, note)])
    best = {f"{one.rank}. {spaced(one.label)}": one.validation for one in ranked[:MOST_ROWS]}
    if len(ranked) > MOST_ROWS:
        note = note_on(None, note, f"the best {MOST_ROWS} of {len(ranked):,}")
    return scores_figure(best, ranked[0].measure, "Validation", note)


def _tried(ranked: list[Candidate], name: str) -> list[Any]:
    """A setting's values: numbers in order, after any others."""
    values: list[Any] = []
    for candidate in ranked:
        if candidate.values[name] not in values:
            values.append(candidate.values[name])
    return sorted(values, key=lambda v: (1, v) if isinstance(v, Real) else (0, written(v)))


def _places(candidate: Candidate, grid: dict[str, list[Any]]) -> list[tuple[int, ...]]:
    """It stands for every value of a setting that has no effect on it."""
    along = (
        range(len(values)) if name in candidate.unused else [values.index(candidate.values[name])]
        for name, values in grid.items()
    )
    return list(product(*along))


def _grid_panel(
    ranked: list[Candidate], grid: dict[str, list[Any]], marked: Candidate | None, note: str
) -> Any:
    cells = {place: one for one in ranked for place in _places(one, grid)}
    x, y = np.transpose(list(cells))
    last = [one.validation.last(one.measure) for one in cells.values()]
    means, what = 100 * np.mean(last, axis=1), spaced(ranked[0].measure)
    scale = Scale(
        f"{what} in %", COST_PALETTE[::-1], min(means.min(), means.max() - 2), means.max()
    )
    colours = np.array(scale.palette)[colour_places(scale.palette, scale.shares(means))]
    (across, columns), (down, rows) = ((spaced(n), list(map(written, v))) for n, v in grid.items())
    cell = max(56, 280 / max(len(columns), len(rows)))
    frame = Frame(
        f"Validation {what}",
        note_on(None, note, "mean ± s.d."),
        cell * len(columns),
        cell * len(rows),
        Axis.named(across, -0.5, len(columns) - 0.5, range(len(columns)), columns),
        Axis.named(down, len(rows) - 0.5, -0.5, range(len(rows)), rows),
        scale=scale,
    )
    facts = {
        "settings": [one.label for one in cells.values()],
        "rank": [one.rank for one in cells.values()],
        "mean": means,
    }
    square = 0.47 * np.array([[-1, 1, 1, -1, -1], [-1, -1, 1, 1, -1]])
    outlines = (
        layers.line("Marked", square[0] + column, square[1] + row, MARK)
        for (column, row), one in cells.items()
        if one is marked
    )
    return layers.panel(
        frame,
        layers.cells("Sweep", x, y, colours, facts, cell),
        *layers.numbers(x, y, [summary(one, "\n") for one in last], means, scale, cell),
        *outlines,
    )
