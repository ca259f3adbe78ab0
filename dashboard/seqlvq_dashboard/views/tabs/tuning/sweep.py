"""A sweep over one or two settings: its form, its ranking, and its curves or heatmap."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np
from bokeh import models

import seqlvq

from ....session.recipe import Request
from ....session.state import State
from ....session.tuning_state import Axis, SweepResult, sweepable, written
from ....ui.cells import Numbers
from ....ui.charts import Chart
from ....ui.controls import button, entry, select
from ....ui.html import Handler, Node, el
from ....ui.theme import COST_PALETTE, SYMBOL_COLOURS
from ...parts.base import caption
from .part import Overlay, Part, line_key, spread

if TYPE_CHECKING:
    from seqlvq import Candidate

PALETTE = COST_PALETTE[::-1]


class Sweep(Part):
    @cached_property
    def overlay(self) -> Overlay:
        return Overlay("sweep")

    @cached_property
    def heatmap(self) -> Chart:
        chart = Chart.grid("grid", (3.2, 1.5, 0.3, 0.2), square=False)
        self.mapper = models.LinearColorMapper(["#000000"])
        colour = {"field": "mean", "transform": self.mapper}
        self.cells = chart.layer(
            "cells", models.Rect, width=0.97, height=0.95, fill_color=colour, line_color=None
        )
        self.numbers = Numbers(chart)
        chart.hover(self.cells, ("settings", "@name"), ("validation", "@score"))
        chart.on_tap(partial(self.view.session.attempt, self._tap))
        return chart

    def controls(self, state: State) -> list[Node]:
        return [
            self.count_field(
                state, "seeds", "Runs of each candidate, each on its own split.", 1, 20
            ),
            self.count_field(state, "epochs", "Epochs of each run.", 1, 1000),
            button("Run", "Sweep in the background.", self._start, look="primary"),
        ]

    def _axis(self, state: State, key: str, axis: Axis | None) -> list[Node]:
        options = {name: name.replace("_", " ") for name in sweepable(state.recipe)}
        chooser = select(
            f"{key.capitalize()} setting",
            "A setting to vary; the others stay as in the run shown.",
            options if key == "first" else {"": "no second setting"} | options,
            axis.name if axis else "",
            lambda name: self.set(**{key: Axis.suggested(name) if name else None}),
        )
        if not axis:
            return [chooser]
        values = entry(
            f"{key.capitalize()} values",
            "The values to try, with commas between them.",
            axis.text,
            lambda text: self.set(**{key: replace(axis, text=text)}),
        )
        return [chooser, values]

    def _start(self) -> None:
        self.view.session.jobs.start(self._sweep(self.store.state), "Sweeping")

    async def _sweep(self, state: State) -> None:
        form, jobs = state.tuning, self.view.session.jobs
        axes = tuple(filter(None, form.axes(state.recipe)))
        grid = {axis.name: axis.values for axis in axes}
        if len(grid) < len(axes):
            raise seqlvq.InputError("Choose two different settings, or no second one.")
        found = await jobs.run(
            seqlvq.sweep,
            *(state.train, grid, state.shown_settings, form.epochs, form.seeds),
            kernel=state.snapshot.model.kernel,
            progress=jobs.current.count,
            cancel=jobs.current.cancelled,
        )
        self.set(sweep=SweepResult(state.recipe, axes, form.epochs, tuple(found)))

    def _load(self, result: SweepResult, candidate: Candidate, *_: str) -> None:
        recipe = replace(result.recipe, settings=candidate.settings)
        self.view.player.fulfil(Request(recipe, result.epochs))

    def _tap(self, x: float, y: float) -> None:
        if result := self.store.state.tuning.sweep:
            for candidate in result.candidates:
                if _place(result, candidate) == [round(x), round(y)]:
                    self._load(result, candidate)

    def results(self, state: State) -> list[Node]:
        first, second = state.tuning.axes(state.recipe)
        axes = *self._axis(state, "first", first), *self._axis(state, "second", second)
        form = el("div.row.compact.axes", *axes)
        if not (result := state.tuning.sweep):
            hint = "The ranking uses a held-out part of the training set, never the test set."
            return [form, el("p.hint", hint)]
        rows = (
            el(
                "button.item",
                line_key(_colour(result, candidate)) if len(result.grid) == 1 else None,
                el("b", spread(candidate.validation.summary(), candidate.measure)),
                el("span.cut", _name(candidate)),
                on=Handler(f"Candidate {rank}", partial(self._load, result, candidate)),
                title="Train with these settings on the whole training set.",
            )
            for rank, candidate in enumerate(result.candidates)
        )
        measure = result.candidates[0].measure.replace("_", " ")
        title = caption(
            f"Validation {measure} ± s.d. on {result.recipe.data.title}. A click loads one."
        )
        return [form, title, el("div.column.grow.scroll.exemplars", *rows)]

    def plot(self, state: State) -> list[Node]:
        if not (result := state.tuning.sweep):
            return []
        found, measure = result.candidates, result.candidates[0].measure
        if len(result.grid) == 1:
            curves = [(_name(c), _colour(result, c), getattr(c.validation, measure)) for c in found]
            return [self.overlay.show(state, curves), caption("Validation by epoch, ± 1 s.d.")]

        chart, summaries = self.heatmap, [c.validation.summary() for c in found]
        x, y = np.array([_place(result, candidate) for candidate in found], float).T
        means = np.array([summary[measure] for summary in summaries])
        low, high = min(means.min(), means.max() - 0.02), means.max()
        chart.scale(self.mapper, PALETTE, low, high)
        scores = [spread(summary, measure) for summary in summaries]
        self.cells.show(x=x, y=y, mean=means, name=list(map(_name, found)), score=scores)
        lines = [score.replace("% ± ", "\n±") for score in scores]
        self.numbers.show(x, y, lines, PALETTE, (means - low) / (high - low))
        (across, columns), (down, rows) = result.grid.items()
        chart.name_ticks(chart.figure.xaxis[0], range(len(columns)), list(map(written, columns)))
        chart.name_ticks(chart.figure.yaxis[0], range(len(rows)), list(map(written, rows)))
        chart.borders = (0.8 + 0.55 * max(len(written(row)) for row in rows), *chart.borders[1:])
        chart.frame((-0.5, len(columns) - 0.5), (len(rows) - 0.5, -0.5))
        return [chart.node(state.theme), caption(f"Across: {across}. Down: {down}.")]


def _place(result: SweepResult, candidate: Candidate) -> list[int]:
    return [values.index(candidate.values[name]) for name, values in result.grid.items()]


def _name(candidate: Candidate) -> str:
    return ", ".join(f"{name} {written(value)}" for name, value in candidate.values.items())


def _colour(result: SweepResult, candidate: Candidate) -> str:
    return SYMBOL_COLOURS[_place(result, candidate)[0]]
