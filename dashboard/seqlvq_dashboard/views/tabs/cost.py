"""One cost: its history, and a field to edit it."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from bokeh import models

from seqlvq import AFFINE_COSTS, InputError
from seqlvq.layout import symbol_name

from ...session.state import State
from ...ui.charts import Layer
from ...ui.controls import entry, labelled, select
from ...ui.html import Node, el
from ..parts.base import Tab, no_costs
from ..parts.timeline import Timeline
from ..parts.words import AFFINE_HELP, number

if TYPE_CHECKING:
    from seqlvq import Costs, Snapshot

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
        snapshots, seen = state.history.snapshots, state.snapshot.model.symbols
        if unseen := [symbol for symbol in _symbols(state) if symbol and symbol not in seen]:
            raise InputError(
                f"{unseen[0]!r} is not in the training data, so its costs never learn."
            )
        cost, gaps = np.array([_mean_entries(state, s) for s in snapshots]).T.copy()
        return {"epoch": np.array([s.epoch for s in snapshots], float), "cost": cost, "gaps": gaps}

    def render(self, state: State, columns: dict[str, np.ndarray]) -> list[Node]:
        (timeline, dot), cell = self.chart, _cell(state)
        value, two_gaps = _mean_entries(state, state.snapshot)
        start = _entries(state, state.history.start_costs)[0]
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
            if isinstance(cell, str):
                self.player.edit_affine(cell, cost, state.cost_class)
            else:
                symbol, other = _symbols(state)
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
            el("span.grow.row", bypassed if value > two_gaps else None),
            None if np.isnan(two_gaps) else key,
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
        names: dict[Any, str] = dict(enumerate([*map(symbol_name, state.train.alphabet), "gap"]))
        cell = _cell(state)
        pair = _first_gap(state) if isinstance(cell, str) else cell

        def chooser(label: str, side: int, options: dict[Any, str], chosen: Any) -> Node:
            def choose(index: int | str) -> None:
                if isinstance(index, str):
                    self.store.set(cell=index)
                    return
                other = pair[side] if index == pair[1 - side] else pair[1 - side]
                self.store.set(cell=(other, index) if side else (index, other))

            help = AFFINE_HELP.get(chosen, "One side of the edit.")
            return select(label, help, options, chosen, self.on_run(choose))

        with_affine = names | {name: f"{name} cost" for name in AFFINE_COSTS}
        if isinstance(cell, str):
            return [chooser("Symbol", 0, with_affine, cell)]
        first = chooser("Symbol", 0, with_affine, cell[0])
        return [first, "↔", chooser("Other symbol", 1, names, cell[1])]


def _cell(state: State) -> tuple[int, int] | str:
    return state.cell or _first_gap(state)


def _first_gap(state: State) -> tuple[int, int]:
    """The gap of the first symbol that training has seen."""
    alphabet = state.train.alphabet
    return alphabet.index(state.history.experiment.symbols[0]), len(alphabet)


def _symbols(state: State) -> list[str | None]:
    """The two sides of the chosen edit; none for the opening or the extension."""
    cell, alphabet = _cell(state), state.train.alphabet
    if isinstance(cell, str):
        return []
    return [alphabet[index] if index < len(alphabet) else None for index in cell]


def _entries(state: State, costs: Costs) -> tuple[float, float]:
    """The chosen cost, and for a replacement what two gaps in its place would cost; or else NaN."""
    if isinstance(cell := _cell(state), str):
        return getattr(costs, cell), np.nan
    row, column = (-1 if s is None else costs.alphabet.index(s) for s in _symbols(state))
    gaps = costs.matrix[row, -1] + costs.matrix[-1, column] + 2 * (costs.opening + costs.extension)
    return costs.matrix[row, column], np.nan if -1 in (row, column) else gaps


def _mean_entries(state: State, snapshot: Snapshot) -> tuple[float, float]:
    """`_entries` for the class whose matrix is shown, or their mean over all classes."""
    model, label = snapshot.model, state.cost_class
    shown = model.alignment.costs if label is None else [model.costs(label)]
    cost, gaps = np.mean([_entries(state, costs) for costs in shown], axis=0).tolist()
    return cost, gaps
