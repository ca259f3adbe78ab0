"""The class-sorted matrix of alignment distances, or of any kernel."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from bokeh import models

import seqlvq
from seqlvq.kernels import KERNELS
from seqlvq.layout import Sample, centred_limits, round_limits
from seqlvq.palette import DISTANCE_PALETTE, KERNEL_PALETTE

from ...session.kernel_choice import ALIGNMENT
from ...session.kernel_worker import outcome_of
from ...session.sample import sample_distances
from ...session.state import Selection, State
from ...ui.cells import Heatmap
from ...ui.charts import Chart
from ...ui.controls import select
from ...ui.html import Node, el
from ..parts.base import Card, caption
from ..parts.class_bands import ClassBands
from ..parts.kernel_controls import drive_box, kernel_bar, work_status
from ..parts.kernel_words import SVM_HELP, kernel_limits, short_name
from ..parts.words import percent

MODES = {
    "distances": (
        "Alignment distances",
        "Alignment distances under the current costs; bright is near.",
    ),
    "kernel": ("Alignment kernel", "The double-centred distances; red is more alike than average."),
}
BLENDED = {
    "distances": ("Blended distances", "Distances under the current weights; bright is near."),
    "kernel": ("Blended kernel", MODES["kernel"][1]),
}


@dataclass(frozen=True)
class Matrix:
    sample: Sample
    values: np.ndarray
    limits: tuple[float, float]
    palette: tuple[str, ...]


class SimilarityMatrix(Card):
    title = "Kernel matrix"

    @cached_property
    def chart(self) -> Chart:
        chart = Chart.grid("matrix", (1.5, 1.5, 3.4, 0.65))
        self.heatmap = Heatmap(chart, "value")
        self.bands = ClassBands.layer(chart)
        self.row = chart.layer("row", models.HSpan, line_color="#19d3c5", line_width=1.5)
        self.column = chart.layer("column", models.VSpan, line_color="#19d3c5", line_width=1.5)
        chart.on_tap(self.on_tap(self._choose))
        return chart

    def _choose(self, x: float, y: float) -> None:
        rows = self.sample.rows
        row, partner = (int(rows[int(np.clip(place, 0, len(rows) - 1))]) for place in (y, x))
        self.store.select(Selection("train", row, partner))

    def _show(self, name: str) -> None:
        if name in MODES:
            self.store.set(matrix_mode=name)
        self.player.choose_kernel(
            self.store.state.kernel.named(ALIGNMENT if name in MODES else name)
        )

    def prepare(self, state: State) -> Matrix | None:
        if state.kernel.name != ALIGNMENT:
            outcome = outcome_of(state, state.kernel.name)
            if not (outcome and (measures := outcome.measures)):
                return None
            limits = kernel_limits(measures)
            return Matrix(outcome.bench.sample, measures.matrix, limits, KERNEL_PALETTE)
        if state.recipe.driver:  # the run on alignment is still being made
            return None
        sample, values = state.bench.sample, sample_distances(state.bench.sample, state.snapshot)
        if state.matrix_mode == "kernel":
            values = seqlvq.double_centre(values)
            return Matrix(sample, values, centred_limits(values), state.theme.diverging)
        return Matrix(sample, values, round_limits(values), DISTANCE_PALETTE)

    def render(self, state: State, matrix: Matrix | None) -> list[Node]:
        name = state.kernel.name
        modes = BLENDED if state.snapshot.model.blend else MODES
        options = {mode: title for mode, (title, _) in modes.items()}
        options |= {kind: short_name(kind) for kind in KERNELS}
        chosen = state.matrix_mode if name == ALIGNMENT else name
        help = modes[chosen][1] if name == ALIGNMENT else f"{KERNELS[name].help} Bright is alike."
        head = self.head(state, select("Similarity", help, options, chosen, self._show))
        outcome = outcome_of(state, name) if name != ALIGNMENT else None
        if matrix:
            body = self._matrix(state, matrix)
        elif outcome:
            body = el("p.hint", outcome.problem, role="alert")
        else:
            body = el("p.hint", "Cancelled." if state.kernels_paused else "Working it out…")
        note = caption(f"{matrix.sample.caption()}, by class.") if matrix else None
        if name == ALIGNMENT:
            return [head, None, body, note]
        score = None
        if outcome and outcome.measures and outcome.measures.accuracy is not None:
            score = el("span", "SVM ", el("b", percent(outcome.measures.accuracy)), title=SVM_HELP)
        status = work_status(self, state, [name]) or score or el("span")
        foot = el("div.row.small.kernel-foot", status, drive_box(self, state))
        return [head, kernel_bar(self, state), body, note, foot]

    def _matrix(self, state: State, matrix: Matrix) -> Node:
        chart, sample, size = self.chart, matrix.sample, len(matrix.values)
        self.sample = sample
        self.heatmap.show(matrix.values, matrix.palette, *matrix.limits)
        bands, depth = ClassBands.of(sample, state.train.classes), size * 0.03
        bands.show(self.bands, depth, both=True)
        chart.name_cells(bands.centres, bands.names, 24 if state.enlarged else 11, banded=True)
        chart.frame((-depth, size), (size, -depth))
        selection = state.selection
        chosen = selection.part == "train" and selection.partner is not None
        self.row.show(y=np.flatnonzero(chosen & (sample.rows == selection.row)) + 0.5)
        self.column.show(x=np.flatnonzero(chosen & (sample.rows == selection.partner)) + 0.5)
        return chart.node(state.theme)
