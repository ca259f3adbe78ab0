"""The kernels' HMM: its emissions, its transitions, and its states along the selected sequence."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from seqlvq.data import Symbols
from seqlvq.layout import emissions_over, numbered, symbol_name
from seqlvq.palette import KERNEL_PALETTE

from ...session.kernel_worker import outcome_of
from ...session.state import State
from ...ui.cells import Heatmap
from ...ui.charts import Chart
from ...ui.html import Node, el
from ..parts.base import View, label_tag, row_buttons
from ..parts.kernel_controls import em_stepper, field
from ..parts.words import short_row_name

if TYPE_CHECKING:
    from seqlvq.kernels import HMM

SOURCE = "marginalized"  # all kernels on an HMM have the same one, and this is the quickest
MOST_COLUMNS = 600
MOST_NAMED = 40


@dataclass(frozen=True, eq=False)
class States:
    hmm: HMM
    symbols: list[str]  # in the order of the scoring matrix
    emissions: np.ndarray
    sequence: Symbols
    posteriors: np.ndarray  # states x positions


def states_of(state: State) -> States | None:
    outcome = outcome_of(state, SOURCE)
    if not (outcome and outcome.measures and (hmm := outcome.measures.hmm)):
        return None
    symbols, emissions = emissions_over(hmm, state.train.alphabet)
    sequence = state.selected()[0]
    return States(hmm, symbols, emissions, sequence, hmm.posteriors([sequence])[0].T)


class Probabilities:
    """A heatmap from 0 to 1 with a row for each state."""

    def __init__(self, name: str, colour_bar: bool = False) -> None:
        self.chart = Chart.grid(name, (1.9, 1.4, 3 if colour_bar else 0.3, 0.6), square=False)
        self.heatmap = Heatmap(self.chart, "probability", colour_bar)

    def show(self, state: State, values: np.ndarray, names: Sequence[str] | None = None) -> Node:
        """Columns without `names` are numbered."""
        chart, (rows, columns) = self.chart, values.shape
        thinned = values[:, :: 1 + columns // MOST_COLUMNS]
        self.heatmap.show(thinned, KERNEL_PALETTE, 0, 1, values.shape)
        chart.frame((0, columns), (rows, 0))
        chart.name_ticks(chart.figure.yaxis[0], *numbered(rows))
        if names is None or columns > MOST_NAMED:
            chart.name_ticks(chart.figure.xaxis[0], *numbered(columns))
        else:
            places = [column + 0.5 for column in range(columns)]
            chart.name_ticks(chart.figure.xaxis[0], places, list(map(symbol_name, names)))
        return chart.node(state.theme)


class HiddenStates:
    def __init__(self, view: View) -> None:
        self._view = view
        self._charts: list[Probabilities] = []

    def controls(self, state: State, states: States | None) -> Node:
        view, facts = self._view, ""
        if states:
            hmm = states.hmm
            score = f"{hmm.history_[-1]:,.0f}".replace("-", "−")
            facts = f"{hmm.n_states_} {hmm.topology_}, log p {score}"
        help = f"The HMM's states, topology and training log-likelihood: {facts}"
        return el(
            "div.row.grow.compact.hmm-bar",
            em_stepper(view, state, SOURCE),
            field(view, state, "n_states"),
            field(view, state, "topology"),
            el("span.muted.cut", facts, title=help),
        )

    def show(self, state: State, states: States | None) -> Node:
        if not states:
            outcome = outcome_of(state, SOURCE)
            waiting = "Cancelled." if state.kernels_paused else "Fitting the HMM…"
            return el("p.hint", outcome.problem if outcome else waiting)
        self._charts = self._charts or [
            Probabilities("emissions"),
            Probabilities("transitions"),
            Probabilities("posteriors", colour_bar=True),
        ]
        emissions, transitions, posteriors = self._charts
        along = el("p.hint", "This sequence is empty.")
        if len(states.sequence):
            along = posteriors.show(state, states.posteriors, states.sequence)

        def figure(title: str, help: str, chart: Node, *more: Node) -> Node:
            return el(
                "div.column", el("div.row.compact.small", el("b", title, title=help), *more), chart
            )

        return el(
            "div.hmm",
            figure(
                "Emissions",
                "How often each state (a row) emits each symbol.",
                emissions.show(state, states.emissions, states.symbols),
            ),
            figure(
                "Transitions",
                "How often each state (a row) is followed by each other.",
                transitions.show(state, states.hmm.transitions_),
            ),
            figure(
                "States",
                "How likely each state (a row) is at each position of the selected sequence.",
                along,
                *_selected(state),
                el("span.grow"),
                *row_buttons(self._view),
            ),
        )


def _selected(state: State) -> list[Node]:
    selection, label = state.selection, state.selected()[1]
    if label is None:
        return [el("span.cut", "Typed")]
    name = short_row_name(state, selection.part, selection.row)
    return [el("span.cut", name), label_tag(state, label)]
