"""The class-sorted matrix of distances, or of their kernel."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from bokeh import models

import seqlvq

from ..sample import Sample, sample_distances, sample_of
from ..state import Selection, State
from ..ui.cells import Heatmap
from ..ui.charts import Chart, round_up
from ..ui.controls import switch
from ..ui.html import Node
from ..ui.theme import DISTANCE_PALETTE
from .base import Card, caption
from .class_bands import ClassBands

MODES = {
    "distances": ("Distances", "Alignment distances under the current costs; bright is near."),
    "kernel": ("Kernel", "The double-centred distances; red is more alike than average."),
}


@dataclass(frozen=True)
class Table:
    sample: Sample
    values: np.ndarray
    limits: tuple[float, float]  # below 0 for a diverging scale


class SimilarityMatrix(Card):
    title = "Kernel matrix"
    needs = ("snapshot", "matrix_mode", "selection", "theme", "enlarged")

    @cached_property
    def chart(self) -> Chart:
        chart = Chart.grid("matrix", (1.5, 1.5, 3.4, 0.65))
        self.heatmap = Heatmap(chart, "value")
        self.bands = ClassBands.layer(chart)
        self.row = chart.layer("row", models.HSpan, line_color="#19d3c5", line_width=1.5)
        self.column = chart.layer("column", models.VSpan, line_color="#19d3c5", line_width=1.5)
        chart.on_tap(self.on_run(self._choose))
        return chart

    def _choose(self, x: float, y: float) -> None:
        rows = self.sample.rows
        row, partner = (int(rows[int(np.clip(place, 0, len(rows) - 1))]) for place in (y, x))
        self.store.select(Selection("train", row, partner))

    def prepare(self, state: State) -> Table:
        sample, values = sample_of(state.run), sample_distances(state.run, state.snapshot)
        if state.matrix_mode == "kernel":
            values = seqlvq.double_centre(values)
            reach = round_up(np.quantile(np.abs(values[::3]), 0.98))
            return Table(sample, values, (-reach, reach))
        # The scale leaves out the extremes, above all the diagonal's zeros.
        low, high = np.quantile(values[::3], [0.01, 0.99])
        step = round_up((high - low) / 6)
        return Table(sample, values, (low // step * step, (high // step + 1) * step))

    def render(self, state: State, table: Table) -> list[Node]:
        chart, sample, size = self.chart, table.sample, len(table.values)
        self.sample = sample
        palette = state.theme.diverging if table.limits[0] < 0 else DISTANCE_PALETTE
        self.heatmap.show(table.values, palette, *table.limits)
        bands, depth = ClassBands.of(sample, state.train.classes), size * 0.03
        bands.show(self.bands, depth, both=True)
        chart.name_cells(bands.centres, bands.names)
        chart.frame((-depth, size), (size, -depth))
        selection = state.selection
        chosen = selection.part == "train" and selection.partner is not None
        self.row.show(y=np.flatnonzero(chosen & (sample.rows == selection.row)) + 0.5)
        self.column.show(x=np.flatnonzero(chosen & (sample.rows == selection.partner)) + 0.5)
        mode = switch(MODES, state.matrix_mode, self.setter("matrix_mode"))
        note = caption(f"{sample.caption()}, by class.")
        return [self.head(state, mode), chart.node(state.theme), note]
