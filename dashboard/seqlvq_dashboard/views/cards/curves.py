"""Accuracy and the loss over the epochs."""

from functools import cached_property

import numpy as np
from bokeh import models

from seqlvq.layout import shows_chance

from ...session.state import State
from ...ui.charts import Layer
from ...ui.glossary import explained
from ...ui.html import Node, el
from ..parts.base import Card
from ..parts.timeline import Timeline
from ..parts.words import number, percent

MOST_POINTS = 1000
KEYS = "Each training sequence is scored as if held out. Dashed: alignment with fixed costs."


class Curves(Card):
    title = "Accuracy"

    @cached_property
    def charts(self) -> tuple[Timeline, Timeline, dict[str, Layer]]:
        show = self.on_tap(self.player.show)
        accuracy = Timeline("accuracy", show, axis=False)
        plot = accuracy.chart.figure
        plot.yaxis.formatter = models.NumeralTickFormatter(format="0.[0]%")
        plot.y_range.update(range_padding=0.08)
        self._span = accuracy.chart.layer("height", models.HSpan, line_color=None)
        self._chance = accuracy.chart.layer(
            "chance", models.HSpan, line_color="$muted", line_width=1.5, line_dash=[1, 3]
        )
        plot.y_range.renderers = [self._span.renderer]
        accuracy.line("fixed_train", "$warm", line_width=1.5, line_dash=[4, 3], line_alpha=0.7)
        accuracy.line("fixed_test", "$accent", line_width=1.5, line_dash=[4, 3], line_alpha=0.7)
        train = accuracy.line("train", "$warm", line_width=2)
        accuracy.line("test", "$accent", line_width=2.5)
        names = "train", "test", "test_balanced", "fixed_train", "fixed_test"
        rows = ((name.replace("_", " "), f"@{name}{{0.0%}}") for name in names)
        accuracy.chart.hover(train, ("epoch", "@epoch"), *rows, mode="vline")

        cost = Timeline("cost", show, axis=True, x_range=plot.x_range)
        cost.chart.figure.yaxis[0].ticker.desired_num_ticks = 3
        cost.chart.figure.yaxis.formatter = models.PrintfTickFormatter(format="%.3g")
        cost.chart.layer("zero", models.HSpan, line_color=None).show(y=[0])
        line = cost.line("cost", "$ink", line_width=1.5)
        cost.chart.hover(line, ("epoch", "@epoch"), ("loss", "@cost"), mode="vline")
        dots = {"train": accuracy.dots("$warm"), "test": accuracy.dots("$accent")}
        return accuracy, cost, dots | {"cost": cost.dots("$ink")}

    def render(self, state: State, _: None) -> list[Node]:
        accuracy, cost, dots = self.charts
        curves, epoch, last = state.history.curves, state.snapshot.epoch, state.history.last.epoch
        for name, layer in dots.items():
            measured = [] if np.isnan(curves[name][epoch]) else [epoch]
            layer.show(x=measured, y=curves[name][measured])
        kept = np.unique(np.r_[0 : last : 1 + last // MOST_POINTS, last])
        columns = {name: values[kept].astype(np.float32) for name, values in curves.items()}
        costs = {"epoch": columns["epoch"], "cost": columns.pop("cost")}
        lowest = np.nanmin(
            [columns[name] for name in ("train", "test", "fixed_train", "fixed_test")]
        )
        scores = state.snapshot.test or state.snapshot.train
        self._chance.show(y=[scores.majority_rate])
        if shows_chance(lowest, scores.majority_rate):
            lowest = min(lowest, scores.majority_rate)
        self._span.show(y=[max(np.floor(float(lowest) * 10 - 0.1) / 10, 0), 1])

        def key(text: str, colour: str, dash: str = "solid") -> Node:
            return el(
                "span.key.small.muted",
                *explained(text),
                style=f"--key:var(--{colour});--dash:{dash}",
            )

        keys = key("test", "accent"), key("train", "warm"), key("fixed costs", "muted", "dashed")
        chance = key(f"chance {percent(scores.majority_rate)}", "muted", "dotted")
        balanced = explained(f"Balanced accuracy {percent(scores.balanced_accuracy)}")
        loss = (
            el("b", *explained("Loss"), style="color:var(--ink)"),
            f" {number(state.snapshot.cost)}",
        )
        return [
            self.head(state),
            el("div.row.wrap.keys", *keys, chance, title=KEYS),
            el("div.column", accuracy.show(state, **columns), style="flex:2"),
            el("p.caption.row.wrap.spread", el("span", *loss), el("span", *balanced)),
            cost.show(state, **costs),
        ]
