"""A chart over the epochs, with a cursor at the one shown and marks where the user stepped in."""

from collections.abc import Callable
from typing import Any

import numpy as np
from bokeh import models

from ...session.state import State
from ...ui.charts import Chart, Layer
from ...ui.html import Node


class Timeline:
    """Its lines share one source, whose column `epoch` is the x axis. A click shows that epoch."""

    def __init__(self, name: str, show: Callable[[int], None], axis: bool, **options: Any) -> None:
        options.setdefault("x_range", models.DataRange1d(range_padding=0.04))
        options.setdefault("y_range", models.DataRange1d(range_padding=0.15, default_span=1))
        self.chart = chart = Chart(name, (3.6, 0.5, 1, 1.7 if axis else 0.4), **options)
        plot = chart.figure
        plot.ygrid.visible, plot.xaxis.visible = True, axis
        plot.xaxis.ticker = models.BasicTicker(min_interval=1, desired_num_ticks=5)
        plot.yaxis[0].ticker.desired_num_ticks = 4
        plot.axis.major_tick_out = 0
        # An invisible span of ten epochs keeps the axis still at the start.
        chart.layer("span", models.VSpan, line_color=None).show(x=[0, 10])
        self.cursor = chart.layer("cursor", models.VSpan, line_color="$muted", line_alpha=0.6)
        self.changes = chart.layer(
            "changes", models.VSpan, line_color="$good", line_width=2, line_dash="dotted"
        )
        chart.hover(self.changes, ("you set", "@text"))
        chart.on_tap(lambda x, _: show(round(x)))
        self.lines: Layer | None = None

    def line(self, column: str, colour: str, **properties: Any) -> Layer:
        layer = self.chart.layer(
            "lines", models.Line, self.lines, x="epoch", y=column, line_color=colour, **properties
        )
        self.lines = self.lines or layer
        return layer

    def dots(self, colour: str) -> Layer:
        return self.chart.layer(
            colour[1:], models.Scatter, size=7, fill_color=colour, line_color=None
        )

    def show(self, state: State, **columns: np.ndarray) -> Node:
        assert self.lines
        self.lines.show(**columns)
        self.cursor.show(x=[state.snapshot.epoch])
        changes = state.history.changes
        self.changes.show(x=[c.epoch for c in changes], text=list(map(str, changes)))
        return self.chart.node(state.theme)
