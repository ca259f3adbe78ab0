"""A flat map of the sequences and the prototypes."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from bokeh import models

from seqlvq.layout import FlatMap
from seqlvq.palette import CLASS_COLOURS

from ...session.sample import sample_distances
from ...session.state import Selection, State
from ...ui.charts import Chart
from ...ui.glossary import explained
from ...ui.html import Node, el
from ..parts.base import Card, caption, label_tags
from ..parts.words import row_id

WIDTH = 1.35  # of the map, whose height is 1


@dataclass(frozen=True, eq=False)
class Layout:
    """A flat map, centred and scaled to fill the card."""

    flat: FlatMap
    centre: np.ndarray
    scale: float
    points: np.ndarray
    prototypes: np.ndarray
    missed_rows: np.ndarray  # of the test set
    missed: np.ndarray


class Map(Card):
    title = "Map"
    rest = 0.14
    _layout: Layout | None = None

    @cached_property
    def chart(self) -> Chart:
        ranges = {axis: models.DataRange1d(range_padding=0.1) for axis in ("x_range", "y_range")}
        chart = Chart("map", (0.3, 0, 0.3, 0), match_aspect=True, **ranges)
        chart.figure.axis.visible = False
        corners = chart.layer("corners", models.Scatter, fill_color=None, line_color=None)
        corners.show(x=[-WIDTH, WIDTH], y=[-1, 1])
        for span in ranges.values():
            span.renderers = [corners.renderer]
        mapper = models.LinearColorMapper(CLASS_COLOURS, low=0, high=len(CLASS_COLOURS))
        fill = {"fill_color": {"field": "hue", "transform": mapper}}
        self.points = chart.layer(
            "points", models.Scatter, **fill, fill_alpha=0.75, line_color=None
        )
        self.mistakes = chart.layer("mistakes", models.Scatter, marker="x", line_color="$ink")
        self.missed = chart.layer(
            "missed", models.Scatter, marker="x", line_color="$bad", line_width=2
        )
        self.prototypes = chart.layer(
            "prototypes",
            models.Scatter,
            **fill,
            marker="diamond",
            line_color="$ink",
            line_width=1.5,
        )
        self.chosen = chart.layer(
            "chosen", models.Scatter, fill_color=None, line_color="$ink", line_width=2
        )
        chart.hover(self.points, ("class", "@label"), ("training sequence", "@name"))
        chart.hover(self.missed, ("class", "@label"), ("test mistake", "@name"))
        chart.hover(self.prototypes, ("prototype of", "@label"))
        chart.on_tap(self.on_tap(self._choose))
        return chart

    def _choose(self, x: float, y: float) -> None:
        """Select the nearest point; a prototype stands for its exemplar."""
        layout, snapshot = self._shown, self._shown.flat.snapshot
        exemplars = snapshot.experiment.task.landmarks[snapshot.model.exemplars[:, 0]]
        known = np.r_[layout.flat.sample.rows, exemplars]
        points = np.vstack([layout.points, layout.prototypes, layout.missed])
        nearest = np.hypot(*(points - (x, y)).T).argmin()
        row = int(np.r_[known, layout.missed_rows][nearest])
        self.store.select(Selection("train" if nearest < len(known) else "test", row))

    def prepare(self, state: State) -> tuple[Layout, np.ndarray]:
        if not self._layout or self._layout.flat.snapshot is not state.snapshot:
            self._layout = lay_out(state, self._layout)
        layout, selection = self._layout, state.selection
        own = (selection.part == "train") & (layout.flat.sample.rows == selection.row)
        if selection.typed is None and own.any():
            return layout, layout.points[own]
        return layout, _fitted(
            layout.flat.place([state.selected()[0]]), layout.centre, layout.scale
        )

    def render(self, state: State, prepared: tuple[Layout, np.ndarray]) -> list[Node]:
        chart, (layout, chosen), labels = self.chart, prepared, state.train.classes
        self._shown, sample = layout, layout.flat.sample

        def classed(codes: np.ndarray) -> dict[str, object]:
            return {"hue": codes % len(CLASS_COLOURS) + 0.5, "label": list(map(str, labels[codes]))}

        wrong = state.snapshot.train.predicted[sample.rows] != sample.classes
        owners = state.snapshot.model.prototype_classes
        test, rows = state.rows("test")[1], layout.missed_rows.tolist()
        missed = {
            "label": [str(test.labels[row]) for row in rows],
            "name": [row_id(state, "test", row) for row in rows],
        }
        unit = state.theme.rem * (1.5 if state.enlarged else 1)
        for layer, points, size, columns in (
            (
                self.points,
                layout.points,
                0.45,
                classed(sample.classes)
                | {"name": [row_id(state, "train", row) for row in sample.rows.tolist()]},
            ),
            (self.mistakes, layout.points[wrong], 0.45, {}),
            (self.missed, layout.missed, 0.6, missed),
            (self.prototypes, layout.prototypes, 1.5 if len(owners) < 12 else 1.1, classed(owners)),
            (self.chosen, chosen, 1.0, {}),
        ):
            x, y = np.ascontiguousarray(points.T, np.float32)
            layer.show(x=x, y=y, **columns)
            layer.renderer.glyph.size = size * unit

        legend = el("div.row.small.legend", *label_tags(state).values())
        marks = el("span", "◆ ", *explained("prototype")), el("span", "× training mistake")
        key = el("div.row.small.muted.legend", *marks, el("span.bad", "× test mistake"))
        note = caption(f"{sample.caption()}.")
        return [self.head(state), key, chart.node(state.theme), legend, note]


def _fitted(places: np.ndarray, centre: np.ndarray, scale: float) -> np.ndarray:
    return ((places - centre) * scale).clip((-WIDTH, -1), (WIDTH, 1))


def lay_out(state: State, last: Layout | None) -> Layout:
    snapshot, sample = state.snapshot, state.bench.sample
    flat = FlatMap.of(
        snapshot, sample, sample_distances(sample, snapshot), last.flat if last else None
    )
    every = np.vstack([flat.embedding.points, flat.prototypes])
    centre = (every.min(axis=0) + every.max(axis=0)) / 2
    scale = 1 / ((np.abs(every - centre) / (WIDTH, 1)).max() or 1)
    points, prototypes = np.split((every - centre) * scale, [len(sample.rows)])
    rows, missed = flat.test_mistakes()
    return Layout(flat, centre, scale, points, prototypes, rows, _fitted(missed, centre, scale))
