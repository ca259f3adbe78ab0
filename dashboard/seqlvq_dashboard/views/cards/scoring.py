"""The scoring matrix."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from seqlvq import Costs
from seqlvq.layout import MOST_SYMBOLS, round_up
from seqlvq.palette import COST_PALETTE

from ...session.state import State
from ...ui.controls import button, select, switch
from ...ui.html import Node, el
from ..parts.base import Card, caption, no_costs
from ..parts.cost_grid import CostGrid
from . import stability

MODES = {
    "costs": ("Costs", "What each replacement and each gap costs."),
    "change": ("Change", "The change since the start: blue got cheaper, red dearer."),
    "stability": ("Stability", "Which costs to believe: those in doubt are muted."),
}


class ScoringMatrix(Card):
    title = "Scoring matrix"

    @cached_property
    def grid(self) -> CostGrid:
        return CostGrid("scoring", self.on_tap(self._choose))

    def _choose(self, row: int, column: int) -> None:
        if row != column:
            self.store.set(cell=(row, column))
            self.store.show_tab("Cost")

    def _leave_kernel(self) -> None:
        self.player.choose_kernel(replace(self.store.state.kernel, drives=False))

    def _show_mode(self, mode: str) -> None:
        self.store.set(cost_mode=mode)
        if mode == "stability":
            stability.start(self)

    def render(self, state: State, _: None) -> list[Node]:
        if state.recipe.driver:
            back = button("Learn costs again", "Start a new run on alignment.", self._leave_kernel)
            return [self.head(state), el("div.hint.column", el("p", no_costs(state)), back)]
        mode = switch(MODES, state.cost_mode, self._show_mode)
        if state.cost_mode == "stability":
            return [self.head(state, mode), *self._stability(state)]
        costs = state.snapshot.class_costs(state.cost_class)
        bypassed = costs.bypassed
        if state.cost_mode == "change":
            values = costs.matrix - state.history.start_costs.over(costs.alphabet).matrix
            reach = round_up(np.abs(values).max())
            chart = self.grid.show(state, values, state.theme.diverging, (-reach, reach), bypassed)
        else:
            limits = 0, round_up(costs.matrix.max())
            chart = self.grid.show(state, costs.matrix, COST_PALETTE, limits, bypassed)

        notes: list[Node] = []
        if len(costs.alphabet) > MOST_SYMBOLS:
            notes += [f"The {MOST_SYMBOLS} commonest symbols. "]
        if bypassed.any():
            notes += [el("span", "■ ", style="color:#ff5c7a"), "Never used: two gaps are cheaper."]
        elif len(costs.alphabet) > 20 and not state.enlarged:
            notes += ["Enlarge or zoom to see every symbol."]
        elif not self.grid.used.all():
            notes += ["Grey symbols do not occur. Click a cost to edit it."]
        else:
            notes += ["Click a cost to see its history and edit it."]
        foot = el("div.foot.row", caption(*notes), self._classes(state), self._order(state, costs))
        return [self.head(state, mode), chart, foot]

    def _stability(self, state: State) -> list[Node]:
        if not (found := stability.result(state)):
            return [stability.invitation(self, state)]
        chart, order = stability.chart(self.grid, state, found), self._order(state, found.mean)
        return [chart, el("div.foot.row", stability.findings(found), order)]

    def _order(self, state: State, costs: Costs) -> Node:
        """The order is taken once, so that the cells hold still while the run plays."""

        def toggle() -> None:
            learned = costs.over(state.history.experiment.symbols)
            order = () if state.symbol_order else learned.similarity_order()
            self.store.set(symbol_order=tuple(learned.alphabet[k] for k in order))

        return button(
            "Group",
            "Put symbols that are cheap to swap side by side, so that groups show as blocks.",
            self.on_run(toggle),
            look="chip",
            pressed=bool(state.symbol_order),
        )

    def _classes(self, state: State) -> Node:
        if not state.history.start_settings.per_class_costs:
            return None
        labels = state.train.classes.tolist()
        options = {-1: "mean"} | {place: f"class {label}" for place, label in enumerate(labels)}
        return select(
            "Matrix of",
            "Each class has a scoring matrix of its own.",
            options,
            -1 if state.cost_class is None else labels.index(state.cost_class),
            self.on_run(lambda k: self.store.set(cost_class=None if k < 0 else labels[k])),
        )
