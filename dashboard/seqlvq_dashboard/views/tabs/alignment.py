"""The inspector: the selected sequence beside the exemplars of its two deciding prototypes."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from bokeh import models

import seqlvq
from seqlvq import InputError, Settings, limits
from seqlvq.data import Symbols

from ...session.state import Selection, State
from ...ui.cells import Heatmap, Numbers
from ...ui.charts import Chart
from ...ui.controls import class_tag, entry, labelled, switch
from ...ui.html import Handler, Node, el
from ...ui.theme import COST_PALETTE, DISTANCE_PALETTE
from ..parts.base import Tab, caption, no_costs, row_buttons
from ..parts.strip import strip
from ..parts.words import number, row_name, symbol_name

if TYPE_CHECKING:
    from seqlvq import Alignment

LONGEST = 2000  # symbols; the table of a longer pair is too large to keep for every epoch
MOST_PIXELS = 300
MOST_NAMED = 24  # symbols on a side of a table that shows its numbers
COSTS = {
    False: ("Learned", "Align with the costs of the epoch shown."),
    True: ("At start", "Align the same pairs with the starting costs."),
}


@dataclass(frozen=True)
class Pair:
    role: str
    label: Any
    other: Symbols
    alignment: Alignment
    note: str


@dataclass(frozen=True)
class Inspection:
    sequence: Symbols
    label: Any
    predicted: Any
    pairs: list[Pair]  # empty on a kernel, or if the sequences are too long to draw
    cloud: np.ndarray | None = None


def inspect(state: State) -> Inspection:
    (sequence, label), model = state.selected(), state.snapshot.model
    if state.recipe.driver or too_long(state, sequence):
        if label is None:
            return Inspection(sequence, label, model.predict([sequence]).tolist()[0], [])
        predicted = state.rows(state.selection.part)[2][state.selection.row]
        return Inspection(sequence, label, model.classes.tolist()[predicted], [])
    found = seqlvq.explain(model, sequence, label)

    def pair(role: str, label: Any, other: Symbols, note: str) -> Pair:
        learned, start = (
            seqlvq.align(sequence, other, costs.including(sequence))
            for costs in (model.costs(label), state.history.start_costs)
        )
        note = f"{note}cost {number(learned.distance)}, at start {number(start.distance)}"
        return Pair(role, label, other, start if state.starting_costs else learned, note)

    right, wrong = found.right, found.wrong
    roles = ("Nearest", "Runner-up") if label is None else ("Right", "Wrong")
    pairs = [
        pair(f"{role} prototype", m.label, m.exemplar, f"d{sign} {number(m.distance)} · exemplar: ")
        for role, sign, m in zip(roles, "⁺⁻", (right, wrong), strict=True)
    ]
    if (row := state.selection.partner) is not None:
        pairs.append(
            pair(row_name("train", row), state.train.labels[row], state.train.sequences[row], "")
        )
    cloud, chosen = None, pairs[state.table_of]
    if beta := state.cloud_beta or state.history.start_settings.beta:
        cloud = seqlvq.soft_align(sequence, chosen.other, chosen.alignment.costs, beta).cloud
    return Inspection(sequence, label, found.predicted, pairs, cloud)


def too_long(state: State, sequence: Symbols) -> bool:
    model, partner = state.snapshot.model, state.selection.partner
    others = [model.landmarks.sequences[k] for k in model.exemplars[:, 0]]
    others += [] if partner is None else [state.train.sequences[partner]]
    return len(sequence) * max(map(len, others)) > LONGEST**2


class AlignmentTab(Tab):
    title = "Alignment"
    help = "Why the selected sequence is classified as it is."

    @cached_property
    def chart(self) -> Chart:
        chart = Chart.grid("table", (1.6, 1.4, 0.2, 0.2))
        self.heatmap = Heatmap(chart, "value", colour_bar=False)
        self.path = chart.layer(
            "path", models.Line, line_color="#ff5c7a", line_width=2.5, line_alpha=0.85
        )
        self.numbers = Numbers(chart)
        return chart

    def prepare(self, state: State) -> tuple[Inspection, list[Node]]:
        found = inspect(state)
        return found, [strip(state, p.alignment, (found.sequence, p.other)) for p in found.pairs]

    def render(self, state: State, prepared: tuple[Inspection, list[Node]]) -> list[Node]:
        found, strips = prepared
        classes = state.train.classes.tolist()

        def tag(label: Any) -> Node:
            return class_tag(label, classes.index(label) if label in classes else -1)

        def match(place: int) -> Node:
            pair = found.pairs[place]
            return el(
                "div.match",
                el(
                    "div.row.small",
                    el("b", pair.role),
                    tag(pair.label),
                    el("span.muted.cut", pair.note),
                ),
                strips[place],
                on=Handler(f"table {place}", self.on_run(lambda _: self._show_table(place))),
                role="button",
                aria_pressed=str(place == state.table_of).lower(),
                title="Show the table of this alignment.",
            )

        verdict = [el("span.muted", "→"), tag(found.predicted)]
        if found.label is not None:
            right = found.label == found.predicted
            verdict = [
                tag(found.label),
                *verdict,
                el("b.good", "right") if right else el("b.bad", "wrong"),
            ]
        matches = list(map(match, range(len(strips))))
        if not matches:
            why = no_costs(state) or f"Alignments are drawn up to about {LONGEST:,} symbols."
            matches = [el("p.hint", why)]
        left = el(
            "div.column.grow", self._chooser(state, verdict), el("div.column.grow.scroll", *matches)
        )
        return [el("div.pane", left, self._table(state, found) if found.pairs else None)]

    def draw_hint(self, state: State, text: str) -> None:
        hint = el("p.hint", text, role="alert")
        self.html.show(el("div.pane", el("div.column.grow", self._chooser(state, []), hint)))

    def _show_table(self, place: int) -> None:
        if place < 2 or self.store.state.selection.partner is not None:
            self.store.set(table_of=place)

    def _chooser(self, state: State, verdict: list[Node]) -> Node:
        selection = state.selection

        def classify(text: str) -> None:
            if len(text) > limits.LENGTH:
                raise InputError(f"A typed sequence may have up to {limits.LENGTH:,} characters.")
            self.store.select(Selection(selection.part, selection.row, typed=text or None))

        name = "Typed" if selection.typed else row_name(selection.part, selection.row)
        tokens = "" if isinstance(state.train.sequences[0], str) else " Put spaces between symbols."
        help = f"Type a sequence and press Enter to have it classified.{tokens}"
        typed = entry(
            "Type a sequence", help, selection.typed, self.on_run(classify), "Type a sequence"
        )
        return el(
            "div.row.compact.chooser",
            *row_buttons(self),
            el(
                "span.row.verdict",
                el("b", name.replace(" sequence", "")),
                *verdict,
                title="Class → prediction",
            ),
            typed,
        )

    def _table(self, state: State, found: Inspection) -> Node:
        chart, pair = self.chart, found.pairs[state.table_of]
        table = pair.alignment.table
        values = table if found.cloud is None else found.cloud
        palette = COST_PALETTE if found.cloud is None else DISTANCE_PALETTE
        high, stride = float(values.max()) or 1, 1 + max(table.shape) // MOST_PIXELS
        self.heatmap.show(values[::stride, ::stride], palette, 0, high, table.shape)
        path = pair.alignment.path[: None if found.cloud is None else 0] + 0.5
        self.path.show(x=path[:, 1].copy(), y=path[:, 0].copy())

        side = max(table.shape)
        named = side <= MOST_NAMED + 1
        rows, columns = np.nonzero(np.full(table.shape, named))
        self.numbers.show(
            x=columns + 0.5,
            y=rows + 0.5,
            text=[
                f"{value:.1f}"[: 3 if value < 9.95 else -2]
                for value in values[rows, columns].tolist()
            ],
            palette=palette,
            shares=values[rows, columns] / high,
        )
        for axis, symbols in (
            (chart.figure.yaxis[0], found.sequence),
            (chart.figure.xaxis[0], pair.other),
        ):
            if named and all(len(symbol) < 3 for symbol in symbols):
                chart.name_ticks(
                    axis, [k + 1.5 for k in range(len(symbols))], list(map(symbol_name, symbols))
                )
            else:
                chart.name_ticks(axis, [], [])
        chart.frame((0, side), (side, 0))

        def soften(text: str) -> None:
            self.store.set(cloud_beta=Settings.parse("beta", text))

        help = "Show the cloud of likely paths at this softness; the lower, the wider. Try 3."
        beta = entry(
            "β", help, state.cloud_beta, soften, str(state.history.start_settings.beta or "crisp")
        )
        costs = switch(COSTS, state.starting_costs, self.setter("starting_costs"))
        what = "Prefix costs and best path" if found.cloud is None else "Likely paths: dark is sure"
        controls = el("div.row.compact", costs, labelled(beta))
        return el("div.side.column", controls, chart.node(state.theme), caption(what))
