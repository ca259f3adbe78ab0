"""The confusion matrix, and the mistakes behind any of its cells."""

from functools import cached_property
from typing import Any

import numpy as np
from bokeh import models

from seqlvq.layout import confusion_counts, confusion_shades

from ...session.state import State
from ...ui.cells import Numbers
from ...ui.charts import Chart
from ...ui.controls import select, switch
from ...ui.html import Node, el
from ...ui.names import short_names
from ..parts.base import Tab, caption, label_tags
from ..parts.pictures import picture, sequence_item
from ..parts.words import PARTS, row_id

MOST_LISTED = 60
MOST_CELLS = 500
WIDEST_ID = 16  # characters


class MistakesTab(Tab):
    title = "Mistakes"
    help = "Which classes are confused, and in which sequences."

    @cached_property
    def chart(self) -> Chart:
        chart = Chart.grid("confusion", (1.5, 1.5, 0.3, 0.2))
        self.mapper = models.LinearColorMapper(["#000000"])
        size, colour = {"width": 0.95, "height": 0.95}, {"field": "shade", "transform": self.mapper}
        self.ground = chart.layer(
            "ground", models.Rect, width="side", height="side", fill_color="$soft", line_color=None
        )
        self.cells = chart.layer("cells", models.Rect, **size, fill_color=colour, line_color=None)
        self.numbers = Numbers(chart)
        self.cursor = chart.layer(
            "cursor", models.Rect, **size, fill_color=None, line_color="$ink", line_width=2
        )
        chart.hover(
            self.cells, ("class", "@truth"), ("predicted", "@predicted"), ("sequences", "@count")
        )
        chart.on_tap(self.on_tap(self._choose))
        return chart

    def _choose(self, x: float, y: float) -> None:
        truth, predicted = np.clip(
            [round(y), round(x)], 0, len(self.drawn.train.classes) - 1
        ).tolist()
        cell = truth, predicted
        self.store.set(confusion=None if cell == self.store.state.confusion else cell)

    def prepare(self, state: State) -> tuple[np.ndarray, int, list[Node]]:
        (part, data, predicted), labels = state.rows(state.part), state.train.classes
        truth = data.label_codes(labels)
        counts = confusion_counts(truth, predicted, len(labels))
        if state.confusion:
            rows = np.flatnonzero((truth == state.confusion[0]) & (predicted == state.confusion[1]))
        else:
            rows = np.flatnonzero(truth != predicted)
        names = {row: row_id(state, part, row) for row in rows[:MOST_LISTED].tolist()}
        width = min(max(map(len, names.values()), default=0), WIDEST_ID) + 1
        style = f"flex:none;width:{width}ch;text-align:right"
        tags = label_tags(state, *data.classes.tolist())
        items = [
            sequence_item(
                self,
                state,
                part,
                row,
                el("span.muted.small.cut", name, title=name, style=style),
                tags[data.labels[row]],
                el("span.muted", "→"),
                tags[labels[predicted[row]]],
                picture(state, data.sequences[row]),
            )
            for row, name in names.items()
        ]
        return counts[:-1], len(rows), items

    def render(self, state: State, prepared: tuple[np.ndarray, int, list[Node]]) -> list[Node]:
        counts, total, items = prepared
        part, data, _ = state.rows(state.part)
        text = f"{total:,} sequences" if state.confusion else f"{total:,} of {len(data):,} wrong"
        text += f"; the first {len(items)}" if total > len(items) else ""
        head = el(
            "div.row.wrap.compact.choices",
            switch(PARTS, part, self.setter("part")),
            self._cell_menu(state, counts),
            el("b.cut", text),
        )
        empty = el(
            "p.hint",
            "No sequence is in this cell." if state.confusion else "No mistakes at this epoch.",
        )
        listed = el("div.column.grow.scroll.exemplars", *items) if items else empty
        side = el(
            "div.side.column",
            self._matrix(state, counts),
            caption("Rows: class. Columns: prediction."),
        )
        return [el("div.pane", side, el("div.column.grow", head, listed))]

    def _cell_menu(self, state: State, counts: np.ndarray) -> Node:
        """What a click on the matrix does, for the keyboard."""
        names = short_names(state.train.classes.tolist(), 24)
        fullest = np.argsort(-counts, axis=None, kind="stable")[:MOST_CELLS]
        cells = {divmod(int(k), len(counts)) for k in fullest if counts.flat[k]}
        cells |= {state.confusion} if state.confusion else set()
        options: dict[Any, str] = {None: "All mistakes"}
        options |= {(r, c): f"{names[r]} → {names[c]} ({counts[r, c]:,})" for r, c in sorted(cells)}
        choose = self.on_run(self.setter("confusion"))
        return select("Cell", "List the sequences of one cell.", options, state.confusion, choose)

    def _matrix(self, state: State, counts: np.ndarray) -> Node:
        chart, labels, size = self.chart, state.train.classes, len(counts)
        rows, columns = np.nonzero(counts)
        found = counts[rows, columns]
        shade = confusion_shades(counts)[rows, columns]
        chart.scale(self.mapper, state.theme.diverging, -1, 1)
        self.ground.show(x=[size / 2 - 0.5], y=[size / 2 - 0.5], side=[size])
        names = {
            "truth": list(map(str, labels[rows])),
            "predicted": list(map(str, labels[columns])),
        }
        self.cells.show(x=columns, y=rows, shade=shade, count=found, **names)
        self.numbers.show(
            columns, rows, list(map(str, found)), state.theme.diverging, (shade + 1) / 2
        )
        chosen = list(state.confusion or ())
        self.cursor.show(x=chosen[1:], y=chosen[:1])
        chart.name_cells(range(size), labels.tolist(), 24 if state.enlarged else 11)
        chart.frame((-0.5, size - 0.5), (size - 0.5, -0.5))
        return chart.node(state.theme)
