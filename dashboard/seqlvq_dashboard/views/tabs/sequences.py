"""An index plot: each sequence is a column of coloured symbols, and the classes stand together."""

from collections import Counter
from functools import cached_property
from itertools import chain

import numpy as np
from bokeh import models

import seqlvq
from seqlvq.layout import Sample, symbol_name

from ...session.state import Selection, State
from ...ui.charts import Chart
from ...ui.controls import switch
from ...ui.html import Node, el
from ...ui.names import short_names
from ...ui.theme import SYMBOL_COLOURS
from ..parts.base import Tab
from ..parts.class_bands import ClassBands
from ..parts.pictures import DENSITY_GREYS
from ..parts.words import PARTS, row_id, spelled

MOST_COLUMNS = 400
MOST_POSITIONS = 500
OTHERS = "#8c8c8c"
Plot = tuple[Sample, np.ndarray, dict[str, str]]  # with each colour's name


class SequencesTab(Tab):
    title = "Sequences"
    help = "All sequences side by side, by class."
    _kept: tuple[object, Plot] | None = None

    @cached_property
    def chart(self) -> Chart:
        chart = Chart.grid("sequences", (2.4, 1.5, 0.2, 0.2), square=False)
        self.mapper = models.LinearColorMapper(["#000000"], nan_color="rgba(0,0,0,0)")
        self.image = chart.image(self.mapper)
        self.bands = ClassBands.layer(chart)
        self.mistakes = chart.layer(
            "mistakes", models.Scatter, marker="x", size=6, line_color="$bad", line_width=1.5
        )
        self.chosen = chart.layer("chosen", models.VSpan, line_color="$accent", line_width=2)
        self.columns = chart.layer("columns", models.Quad, fill_alpha=0, line_color=None)
        chart.hover(self.columns, ("sequence", "@name"), ("symbols", "@symbols"))
        chart.figure.yaxis[0].ticker = models.BasicTicker(min_interval=1, desired_num_ticks=4)
        chart.on_tap(self.on_tap(self._choose))
        return chart

    def _choose(self, x: float, _: float) -> None:
        row = self.sample.rows[int(np.clip(x, 0, len(self.sample.rows) - 1))]
        self.store.select(Selection(self.drawn.rows(self.drawn.part)[0], int(row)))

    def prepare(self, state: State) -> Plot:
        data = state.rows(state.part)[1]
        if not self._kept or self._kept[0] is not data:
            sample = Sample.of(data, state.train.classes, MOST_COLUMNS)
            sequences = [sequence[:MOST_POSITIONS] for sequence in sample.data.sequences]
            image = np.full((max(1, *map(len, sequences)), len(sequences)), np.nan, np.float32)
            banded = state.recipe.data.kind == "chromosomes"
            symbols = [] if banded else _coloured(state)
            codes = {symbol: code for code, symbol in enumerate(symbols)}
            for place, sequence in enumerate(sequences):
                image[: len(sequence), place] = (
                    seqlvq.data.density_levels(sequence)
                    if banded
                    else [codes.get(symbol, len(codes)) for symbol in sequence]
                )
            names = short_names(map(symbol_name, symbols), 24)
            key = dict(zip(SYMBOL_COLOURS, names, strict=False))
            if banded:
                key = {grey: f"density {level}" for level, grey in enumerate(DENSITY_GREYS)}
            elif (image == len(codes)).any():
                key[OTHERS] = "all others"
            self._kept = data, (sample, image, key)
        return self._kept[1]

    def render(self, state: State, plot: Plot) -> list[Node]:
        chart, (sample, image, key) = self.chart, plot
        (part, _, predicted), (height, width) = state.rows(state.part), image.shape
        self.sample, palette = sample, tuple(key)
        chart.scale(self.mapper, palette, -0.5, len(palette) - 0.5)
        self.image.show(image=[image], dw=[width], dh=[height])
        edges = np.arange(width + 1.0)
        ids = [row_id(state, part, row) for row in sample.rows.tolist()]
        starts = [spelled(sequence, 40) for sequence in sample.data.sequences]
        ends = {"top": np.zeros(width), "bottom": np.full(width, float(height))}
        self.columns.show(left=edges[:-1], right=edges[1:], **ends, name=ids, symbols=starts)
        bands = ClassBands.of(sample, state.train.classes)
        bands.show(self.bands, height * 0.05)
        chart.name_ticks(chart.figure.xaxis[0], bands.centres, bands.names, 24)
        chart.frame((0, width), (height * 1.07, -height * 0.05))
        wrong = np.flatnonzero(predicted[sample.rows] != sample.classes)
        self.mistakes.show(x=wrong + 0.5, y=np.full(len(wrong), height * 1.035))
        selection = state.selection
        chosen = selection.part == part and selection.typed is None
        self.chosen.show(x=np.flatnonzero(chosen & (sample.rows == selection.row)) + 0.5)

        keys = (el("span.tag.swatch", name, style=f"--tag:{c}") for c, name in key.items())
        cut = f", first {MOST_POSITIONS} symbols" if height == MOST_POSITIONS else ""
        note = el("span.small.muted.cut.grow", f"{sample.caption(part)}{cut}; × marks a mistake.")
        head = el("div.row", switch(PARTS, part, self.setter("part")), note)
        legend = el("div.row.small.legend", *keys)
        return [el("div.pane", el("div.column.grow", head, chart.node(state.theme), legend))]


def _coloured(state: State) -> list[str]:
    """As many symbols as there are colours, the commonest in training. No two share one."""
    counts = Counter(chain.from_iterable(state.bench.sample.data.sequences))
    ranking = sorted(state.train.alphabet, key=lambda symbol: -counts[symbol])
    return [symbol for symbol in state.train.alphabet if symbol in ranking[: len(SYMBOL_COLOURS)]]
