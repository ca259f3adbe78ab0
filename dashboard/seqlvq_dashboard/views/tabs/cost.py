"""One entry of the scoring matrix: its history, and a field to edit it."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from bokeh import models

from seqlvq import InputError

from ...session.state import State
from ...ui.charts import Layer
from ...ui.controls import entry, labelled
from ...ui.html import Node, el
from ..parts.base import Tab, no_costs
from ..parts.timeline import Timeline
from ..parts.words import edit_name, number

if TYPE_CHECKING:
    from seqlvq import Snapshot

DEAREST = 1e6


class CostTab(Tab):
    title = "Cost"
    help = "The history of one cost, which you can also edit."

    @cached_property
    def chart(self) -> tuple[Timeline, Layer]:
        span = models.DataRange1d(start=0, range_padding=0.2)
        timeline = Timeline("history", self.on_tap(self.player.show), axis=True, y_range=span)
        timeline.line("gaps", "$muted", line_width=1.5, line_dash=[4, 3])
        line = timeline.line("cost", "$accent", line_width=2.5)
        timeline.chart.hover(line, ("epoch", "@epoch"), ("cost", "@cost"), mode="vline")
        return timeline, timeline.dots("$accent")

    def prepare(self, state: State) -> dict[str, np.ndarray]:
        if state.recipe.driver:
            raise InputError(no_costs(state))
        if state.cell is None:
            raise InputError("Click a cost in the scoring matrix to see its history and edit it.")
        snapshots = state.history.snapshots
        symbols = _symbols(state)
        seen = state.snapshot.model.symbols
        if unseen := [symbol for symbol in symbols if symbol is not None and symbol not in seen]:
            raise InputError(
                f"{unseen[0]!r} is not in the training data, so its costs never learn."
            )
        row, column = (-1 if symbol is None else seen.index(symbol) for symbol in symbols)
        values = [_entries(s, state.cost_class, row, column) for s in snapshots]
        cost, gaps = np.array(values).T.copy()
        gaps *= np.nan if None in symbols else 1
        return {"epoch": np.array([s.epoch for s in snapshots], float), "cost": cost, "gaps": gaps}

    def render(self, state: State, columns: dict[str, np.ndarray]) -> list[Node]:
        assert state.cell
        (timeline, dot), (symbol, other) = self.chart, _symbols(state)
        costs = state.snapshot.class_costs(state.cost_class)
        value = float(costs.matrix[state.cell])
        start = state.history.start_costs.over(costs.alphabet).matrix[state.cell]
        dot.show(x=[state.snapshot.epoch], y=[value])

        def edit(text: str) -> None:
            try:
                cost = float(text)
            except ValueError:
                cost = np.nan
            if not 0 <= cost <= DEAREST:
                raise InputError(
                    f"A cost must be a number from 0 to {DEAREST:,.0f}, not {text!r:.20}."
                )
            self.player.edit_cost(symbol, other, cost, state.cost_class)

        help = "Type a cost and press Enter. Every view follows, and training goes on from it."
        field = entry("Set cost", help, f"{value:.3g}", self.on_run(edit))
        owner = "" if state.cost_class is None else f" for class {state.cost_class}"
        bypassed = el("span.bad.cut", "Dearer than its two gaps, so it is never used.")
        key = el("span.key.small.muted", "its two gaps", style="--key:var(--muted);--dash:dashed")
        head = el(
            "div.row.compact",
            el("b.cut", edit_name(costs, *state.cell) + owner),
            labelled(field),
            el("span.muted", f"started at {number(start)}"),
            el("span.grow.row", bypassed if costs.bypassed[state.cell] else None),
            None if None in (symbol, other) else key,
        )
        return [el("div.pane", el("div.column.grow", head, timeline.show(state, **columns)))]


def _symbols(state: State) -> list[str | None]:
    symbols = [*state.train.alphabet, None]
    return [symbols[index] for index in state.cell or ()]


def _entries(snapshot: Snapshot, label: Any, row: int, column: int) -> tuple[float, float]:
    """A cost and its two gaps; the mean over the classes' matrices if `label` is None."""
    model = snapshot.model
    matrices = [
        c.matrix for c in (model.alignment.costs if label is None else [model.costs(label)])
    ]
    cost = sum(matrix[row, column] for matrix in matrices)
    gaps = sum(matrix[row, -1] + matrix[-1, column] for matrix in matrices)
    return cost / len(matrices), gaps / len(matrices)
