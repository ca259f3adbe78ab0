"""What the three parts of the Tuning tab share."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from bokeh import models

from seqlvq import limits
from seqlvq.layout import mean_and_spread

from ....session.state import State
from ....ui.charts import Chart
from ....ui.controls import entry, labelled
from ....ui.html import Node, el
from ...parts.base import View


class Part:
    def __init__(self, view: View) -> None:
        self.view, self.store = view, view.store

    def set(self, **changes: Any) -> None:
        self.store.set(tuning=replace(self.store.state.tuning, **changes))

    def controls(self, state: State) -> list[Node]:
        raise NotImplementedError

    def results(self, state: State) -> list[Node]:
        raise NotImplementedError

    def plot(self, state: State) -> list[Node]:
        raise NotImplementedError

    def count_field(self, state: State, name: str, help: str, least: int, most: int) -> Node:
        def enter(text: str) -> None:
            self.set(**{name: limits.parse_whole(name, text, least, most)})

        return labelled(entry(name.capitalize(), help, getattr(state.tuning, name), enter))


class Overlay:
    """Accuracy curves of several runs, or their means in a band of one standard deviation."""

    def __init__(self, name: str) -> None:
        self.chart = chart = Chart(name, (3.2, 0.4, 0.8, 1.6), x_range=(0, 1), y_range=(0, 1))
        chart.figure.ygrid.visible = True
        chart.figure.xaxis.ticker = models.AdaptiveTicker(min_interval=1, desired_num_ticks=5)
        chart.figure.yaxis.formatter = models.NumeralTickFormatter(format="0.[0]%")
        self.bands = chart.layer(
            "bands", models.Patches, fill_color="colour", fill_alpha=0.13, line_color=None
        )
        self.lines = chart.layer("lines", models.MultiLine, line_color="colour", line_width=2.2)
        chart.hover(self.lines, ("run", "@name"), ("last epoch", "@last{0.0%}"))

    def show(self, state: State, curves: Sequence[tuple[str, str, np.ndarray]]) -> Node:
        """`curves` holds a name, a colour and (runs, epochs) accuracies for each line."""
        names, colours, runs = map(list, zip(*curves, strict=True))
        means, spreads = map(list, zip(*map(mean_and_spread, runs), strict=True))
        epochs = [np.arange(len(mean), dtype=float) for mean in means]
        bands = [
            np.r_[m - s, (m + s)[::-1]].clip(0, 1) for m, s in zip(means, spreads, strict=True)
        ]
        self.bands.show(xs=[np.r_[x, x[::-1]] for x in epochs], ys=bands, colour=colours)
        last = [mean[-1] for mean in means]
        self.lines.show(xs=epochs, ys=means, colour=colours, name=names, last=last)
        low = min(np.floor(min(band.min() for band in bands) * 20) / 20, 0.95)
        end = 10 * -(-max(max(map(len, means)) - 1, 1) // 10)
        self.chart.frame((0, end), (low - (1 - low) / 30, 1 + (1 - low) / 30))
        return self.chart.node(state.theme)


def line_key(colour: str) -> Node:
    return el("span.key", style=f"--key:{colour}")


def spread(summary: dict[str, float], measure: str = "accuracy") -> str:
    return f"{summary[measure]:.1%} ± {100 * summary[measure + '_std']:.1f}"
