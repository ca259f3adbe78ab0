"""The scoring matrix."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from seqlvq import AFFINE_COSTS, Costs
from seqlvq.layout import MOST_SYMBOLS, round_up
from seqlvq.palette import COST_PALETTE, colour_places, is_bright

from ...session.state import State
from ...ui.controls import button, select, switch
from ...ui.html import Node, el
from ..parts.base import Card, caption, no_costs
from ..parts.cost_grid import CostGrid
from ..parts.words import AFFINE_HELP, number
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
            self._show_cost((row, column))

    def _show_cost(self, cell: tuple[int, int] | str) -> None:
        self.store.set(cell=cell)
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
        start = state.history.start_costs.over(costs.alphabet)
        values, palette, limits = costs.values, COST_PALETTE, (0.0, round_up(costs.matrix.max()))
        if state.cost_mode == "change":
            reach = round_up(np.abs(costs.matrix - start.matrix).max())
            values, palette, limits = values - start.values, state.theme.diverging, (-reach, reach)
        matrix, affine = np.split(values, [costs.matrix.size])
        chart = self.grid.show(state, matrix.reshape(bypassed.shape), palette, limits, bypassed)
        beside = (costs.affine or start.affine) and self._affine(state, affine, palette, limits)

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
        return [self.head(state, mode), chart, beside, foot]

    def _stability(self, state: State) -> list[Node]:
        if not (found := stability.result(state)):
            return [stability.invitation(self, state)]
        chart, order = stability.chart(self.grid, state, found), self._order(state, found.mean)
        mean, limits = found.mean, (0.0, round_up(found.mean.matrix.max()))
        values, doubtful = np.array([mean.opening, mean.extension]), ~found.affine_reliable
        beside = mean.affine and self._affine(state, values, COST_PALETTE, limits, doubtful)
        return [chart, beside, el("div.foot.row", stability.findings(found), order)]

    def _affine(
        self,
        state: State,
        values: np.ndarray,
        palette: Sequence[str],
        limits: tuple[float, float],
        muted: Sequence[bool] | np.ndarray = (False, False),
    ) -> Node:
        """The opening and the extension, as two more cells on the matrix's colour scale."""
        shares = ((values - limits[0]) / np.ptp(limits)).clip(0, 1)
        grounds, bright = colour_places(palette, shares), is_bright(palette, shares)

        def cell(k: int, name: str) -> Node:
            colours = f"background:{palette[grounds[k]]};color:{'#000' if bright[k] else '#fff'}"
            value = el(
                "b.muted" if muted[k] else "b",
                number(values[k]),
                style=None if muted[k] else colours,
            )
            return button(
                f"{name.capitalize()} cost",
                AFFINE_HELP[name],
                self.on_run(lambda: self._show_cost(name)),
                look="cost",
                pressed=state.cell == name,
                face=el("span.row", name, value),
            )

        return el("div.row.affine", *(cell(*pair) for pair in enumerate(AFFINE_COSTS)))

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
