"""One entry of the scoring matrix: its history, and a field to edit it."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from bokeh import models

from seqlvq import InputError
from seqlvq.layout import symbol_name

from ...session.state import State
from ...ui.charts import Layer
from ...ui.controls import entry, labelled, select
from ...ui.html import Node, el
from ..parts.base import Tab, no_costs
from ..parts.timeline import Timeline
from ..parts.words import number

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
        if None in symbols:  # a gap has no gaps of its own
            gaps[:] = np.nan
        return {"epoch": np.array([s.epoch for s in snapshots], float), "cost": cost, "gaps": gaps}

    def render(self, state: State, columns: dict[str, np.ndarray]) -> list[Node]:
        (timeline, dot), (symbol, other) = self.chart, _symbols(state)
        costs, cell = state.snapshot.class_costs(state.cost_class), _cell(state)
        value = float(costs.matrix[cell])
        start = state.history.start_costs.over(costs.alphabet).matrix[cell]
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
        owner = "" if state.cost_class is None else f"for class {state.cost_class}"
        bypassed = el("span.bad.cut", "Dearer than its two gaps, so it is never used.")
        key = el("span.key.small.muted", "its two gaps", style="--key:var(--muted);--dash:dashed")
        head = el(
            "div.row.wrap.compact.choices",
            *self._choosers(state),
            el("b.cut", owner) if owner else None,
            labelled(field),
            el("span.muted", f"started at {number(start)}"),
            el("span.grow.row", bypassed if costs.bypassed[cell] else None),
            None if None in (symbol, other) else key,
        )
        return [el("div.pane", el("div.column.grow", head, timeline.show(state, **columns)))]

    def draw_hint(self, state: State, text: str) -> None:
        head = (
            None if state.recipe.driver else el("div.row.compact.choices", *self._choosers(state))
        )
        hint = el("p.hint", text, role="alert")
        self.html.show(el("div.pane", el("div.column.grow", head, hint)))

    def _choosers(self, state: State) -> list[Node]:
        """What a click on the scoring matrix does, for the keyboard."""
        names = dict(enumerate([*map(symbol_name, state.train.alphabet), "gap"]))
        cell = _cell(state)

        def chooser(label: str, side: int) -> Node:
            def choose(index: int) -> None:
                other = cell[side] if index == cell[1 - side] else cell[1 - side]
                self.store.set(cell=(other, index) if side else (index, other))

            return select(label, "One side of the edit.", names, cell[side], self.on_run(choose))

        return [chooser("Symbol", 0), "↔", chooser("Other symbol", 1)]


def _cell(state: State) -> tuple[int, int]:
    """Until one is chosen, the gap of the first symbol that training has seen."""
    alphabet = state.train.alphabet
    return state.cell or (alphabet.index(state.history.experiment.symbols[0]), len(alphabet))


def _symbols(state: State) -> list[str | None]:
    symbols = [*state.train.alphabet, None]
    return [symbols[index] for index in _cell(state)]


def _entries(snapshot: Snapshot, label: Any, row: int, column: int) -> tuple[float, float]:
    """A cost and its two gaps; the mean over the classes' matrices if `label` is None."""
    model = snapshot.model
    matrices = [
        c.matrix for c in (model.alignment.costs if label is None else [model.costs(label)])
    ]
    cost = sum(matrix[row, column] for matrix in matrices)
    gaps = sum(matrix[row, -1] + matrix[-1, column] for matrix in matrices)
    return cost / len(matrices), gaps / len(matrices)
