"""A heatmap over the entries of a scoring matrix."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from bokeh import models

from seqlvq.layout import GAP, brief, common_symbols, edit_name, entry_places, symbol_name
from seqlvq.palette import MARK

from ...session.state import State
from ...ui.cells import Numbers
from ...ui.charts import Chart
from ...ui.html import Node

MOST_NUMBERS = 32  # symbols; beyond that no cell is large enough for its value


class CostGrid:
    """The gap's row and column are set apart, and symbols unseen in training are grey."""

    def __init__(self, name: str, on_tap: Callable[[int, int], None]) -> None:
        self.chart = chart = Chart.grid(name, (1.5, 1.5, 3.4, 0.65))
        self.mapper = chart.colour_bar()
        colour = {"field": "value", "transform": self.mapper}
        size = {"width": 0.95, "height": 0.95}
        fill = {"fill_color": colour, "fill_alpha": "alpha"}
        self.cells = chart.layer("cells", models.Rect, **size, **fill, line_color=None)
        corners = {"left": "left", "right": "right", "top": "top", "bottom": "bottom"}
        self.marks = chart.layer("marks", models.Quad, **corners, fill_color=MARK, line_color=None)
        self.numbers = Numbers(chart)
        self.cursor = chart.layer(
            "cursor", models.Rect, **size, fill_color=None, line_color=MARK, line_width=2.5
        )
        exact = "return isNaN(value) ? 'not in the training data' : value.toPrecision(3)"
        formatters = {"@value": models.CustomJSHover(code=exact)}
        chart.hover(
            self.cells, ("edit", "@edit"), ("value", "@value{exact}"), formatters=formatters
        )
        chart.on_tap(lambda x, y: on_tap(self._entry(y), self._entry(x)))
        self._laid_out: object = None

    def show(
        self,
        state: State,
        values: np.ndarray,
        palette: Sequence[str],
        limits: tuple[float, float],
        marked: np.ndarray | None = None,
        muted: np.ndarray | None = None,
        remarks: Mapping[str, str] | None = None,
    ) -> Node:
        """Draw a matrix over the data's alphabet, with a corner on each `marked` entry.

        `muted` entries are faint. `remarks` go into the tooltips, by the edit's name.
        """
        key = state.history.experiment, state.symbol_order, state.enlarged
        if self._laid_out != key:
            self._lay_out(state)
            self._laid_out = key
        shown, places = np.ix_(self.entries, self.entries), self.places
        values = np.where(self.used, values[shown], np.nan)
        self.chart.scale(self.mapper, palette, *limits)

        faint = self.used & (False if muted is None else muted[shown])
        names = self._layout["edit"]
        if remarks:
            names = [name + remarks.get(name, "") for name in names]
        self.cells.show(
            **(self._layout | {"edit": names}),
            value=values.ravel().astype(np.float32),
            alpha=np.where(faint, 0.13, 1).ravel().astype(np.float32),
        )

        roomy = len(places) <= 8 and limits[0] >= 0
        numbered = self.used & ~np.eye(len(places), dtype=bool) & (len(places) <= MOST_NUMBERS + 1)
        numbered &= ~faint
        if limits[0] < 0:  # on a diverging scale, what barely moved needs no number
            numbered &= np.abs(values) >= 0.05
        rows, columns = np.nonzero(numbered)
        self.numbers.show(
            x=places[columns],
            y=places[rows],
            text=[brief(value, roomy) for value in values[numbered].tolist()],
            palette=palette,
            shares=(values[numbered] - limits[0]) / np.ptp(limits),
        )
        rows, columns = np.nonzero(self.used & (False if marked is None else marked[shown]))
        right, top = places[columns] + 0.475, places[rows] - 0.475
        self.marks.show(left=right - 0.24, right=right, top=top, bottom=top + 0.24)
        chosen = places[np.isin(self.entries, state.cell if isinstance(state.cell, tuple) else ())]
        self.cursor.show(x=chosen, y=chosen[::-1])
        self.mapper.nan_color = state.theme["line"]
        return self.chart.node(state.theme)

    def _lay_out(self, state: State) -> None:
        costs = state.snapshot.costs
        alphabet, seen = list(costs.alphabet), state.snapshot.model.symbols
        symbols = common_symbols(costs.alphabet, state.train.sequences)
        ranks = {symbol: rank for rank, symbol in enumerate(state.symbol_order)}
        symbols = np.array(sorted(symbols, key=lambda s: ranks.get(alphabet[s], len(ranks))))
        size = len(symbols)
        self.entries = np.append(symbols, len(alphabet))
        self.places = places = entry_places(size)
        used = np.array([*(alphabet[symbol] in seen for symbol in symbols), True])
        self.used = used & used[:, None]
        names = [*(symbol_name(alphabet[s]) for s in symbols), GAP]
        self.chart.name_cells(places.tolist(), names, 20 if state.enlarged else 7)
        self.chart.frame((-0.5, places[-1] + 0.5), (places[-1] + 0.5, -0.5))
        self._layout: dict[str, Any] = {
            "x": np.tile(places, size + 1),
            "y": np.repeat(places, size + 1),
            "edit": [
                edit_name(costs, row, column) for row in self.entries for column in self.entries
            ],
        }

    def _entry(self, place: float) -> int:
        return int(self.entries[np.abs(self.places - place).argmin()])
