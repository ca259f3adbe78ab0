"""The inspector: a sequence's verdict, its heaviest landmarks, and their alignments."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from bokeh import models

from seqlvq import InputError, Settings, limits
from seqlvq.data import Symbols
from seqlvq.layout import symbol_name
from seqlvq.palette import COST_PALETTE, DISTANCE_PALETTE, MARK

from ...session.state import Selection, State
from ...ui.cells import Heatmap, Numbers
from ...ui.charts import Chart
from ...ui.controls import class_tag, entry, labelled, switch
from ...ui.html import Handler, Node, el
from ..parts.base import Tab, caption, label_tag, no_costs, row_buttons
from ..parts.pictures import picture
from ..parts.strip import strip
from ..parts.words import number, row_name, short_row_name
from .inspection import LONGEST, Inspection, Pair, inspect

if TYPE_CHECKING:
    from seqlvq import Alignment, Explanation, Share

MOST_PIXELS = 300
MOST_NAMED = 24  # symbols on a side of a table that shows its numbers
UNFAMILIAR = "This is unlike anything in training, so the verdict means little."
COSTS = {
    False: ("Learned", "Align with the costs of the epoch shown."),
    True: ("At start", "Align the same pair with the starting costs."),
}


class AlignmentTab(Tab):
    title = "Alignment"
    help = "Why the selected sequence is classified as it is."

    @cached_property
    def chart(self) -> Chart:
        chart = Chart.grid("table", (1.6, 1.4, 0.2, 0.2))
        self.heatmap = Heatmap(chart, "value", colour_bar=False)
        self.path = chart.layer(
            "path", models.Line, line_color=MARK, line_width=2.5, line_alpha=0.85
        )
        self.numbers = Numbers(chart)
        return chart

    def prepare(self, state: State) -> tuple[Inspection, Node, bool]:
        """What was found, its drawing, and whether a typed sequence is unlike the training data."""
        found, model = inspect(state), state.snapshot.model
        strange = found.label is None and bool(model.unfamiliar([found.sequence])[0])
        if not (pair := found.pair):
            return found, None, strange
        if not pair.alignment:
            return found, picture(state, pair.other), strange
        return found, strip(state, pair.alignment, (found.sequence, pair.other)), strange

    def render(self, state: State, prepared: tuple[Inspection, Node, bool]) -> list[Node]:
        found, drawing, strange = prepared
        verdict = [el("span.muted", "→"), label_tag(state, found.predicted)]
        if found.label is not None:
            right = found.label == found.predicted
            judgement = el("b.good", "right") if right else el("b.bad", "wrong")
            verdict = [label_tag(state, found.label), *verdict, judgement]
        why = no_costs(state) or f"Alignments are drawn up to about {LONGEST:,} symbols."
        parts, side = [el("p.hint", why)], None
        if found.explanation and (pair := found.pair):
            head = el(
                "div.row.wrap.small",
                el("b.cut", short_row_name(state, "train", pair.row)),
                label_tag(state, state.train.labels[pair.row]),
                el("span.muted.cut", pair.note or why, title=pair.note or why),
            )
            shares = self._shares(state, found.explanation, pair)
            parts = [_balance(state, found.explanation), shares, el("div.match", head, drawing)]
            side = pair.alignment and self._table(state, found.sequence, pair, pair.alignment)
        if strange:
            parts.insert(0, el("p.small.bad", UNFAMILIAR, role="status"))
        left = el(
            "div.column.grow", self._chooser(state, verdict), el("div.column.grow.scroll", *parts)
        )
        return [el("div.pane", left, side)]

    def draw_hint(self, state: State, text: str) -> None:
        hint = el("p.hint", text, role="alert")
        self.html.show(el("div.pane", el("div.column.grow", self._chooser(state, []), hint)))

    def _shares(self, state: State, found: Explanation, pair: Pair) -> Node:
        rows, classes = state.history.experiment.task.landmarks, state.train.classes.tolist()
        rest = found.shares.sum() - sum(one.share for one in found.heaviest)
        most = max([abs(one.share) for one in found.heaviest], default=0) or 1

        def bar(share: float) -> str:
            side = "good" if share < 0 else "bad"
            return f"--side:var(--{side});--weight:{min(abs(share) / most, 1):.0%}"

        def chip(one: Share) -> Node:
            name = row_name(state, "train", rows[one.landmark])
            favoured = (found.right if one.share < 0 else found.wrong).label
            return el(
                "button",
                class_tag("", classes.index(one.label)),
                _signed(one.share),
                on=Handler(
                    f"Landmark {one.landmark}",
                    self.on_run(lambda _: self.store.set(landmark=one.landmark)),
                ),
                style=bar(one.share),
                aria_label=f"Align with {name[0].lower()}{name[1:]}",
                aria_pressed=str(rows[one.landmark] == pair.row).lower(),
                title=f"{name}, of class {one.label}, speaks for class {favoured}.",
            )

        others = f"{len(found.shares) - len(found.heaviest):,} others {_signed(rest)}"
        return el(
            "div.shares", *map(chip, found.heaviest), el("span.rest", others, style=bar(rest))
        )

    def _chooser(self, state: State, verdict: list[Node]) -> Node:
        selection = state.selection

        def classify(text: str) -> None:
            if len(text) > limits.LENGTH:
                raise InputError(f"A typed sequence may have up to {limits.LENGTH:,} characters.")
            self.store.select(Selection(selection.part, selection.row, typed=text or None))

        own = short_row_name(state, selection.part, selection.row)
        name = "Typed" if selection.typed else own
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
                el("b.cut", name, title=name, style="flex-shrink:100"),
                *verdict,
                title="Class → prediction",
            ),
            typed,
        )

    def _table(self, state: State, sequence: Symbols, pair: Pair, alignment: Alignment) -> Node:
        chart, table = self.chart, alignment.table
        values = table if pair.cloud is None else pair.cloud
        palette = COST_PALETTE if pair.cloud is None else DISTANCE_PALETTE
        high, stride = float(values.max()) or 1, 1 + max(table.shape) // MOST_PIXELS
        self.heatmap.show(values[::stride, ::stride], palette, 0, high, table.shape)
        path = alignment.aligned_path + 0.5 if pair.cloud is None else np.empty((0, 2))
        self.path.show(x=path[:, 1].copy(), y=path[:, 0].copy())

        side = max(table.shape)
        named = side <= MOST_NAMED + 1
        rows, columns = np.nonzero(np.full(table.shape, named))
        self.numbers.show(
            x=columns + 0.5,
            y=rows + 0.5,
            text=[_short(value) for value in values[rows, columns].tolist()],
            palette=palette,
            shares=values[rows, columns] / high,
        )
        for axis, symbols in (
            (chart.figure.yaxis[0], sequence),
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
        affine = alignment.costs.affine  # which has no soft alignment
        what = f"Prefix distances and {'aligned part' if affine else 'best path'}"
        if pair.cloud is not None:
            what = "Likely paths: dark is sure"
        controls = el("div.row.compact", costs, None if affine else labelled(beta))
        return el("div.side.column", controls, chart.node(state.theme), caption(what))


def _balance(state: State, found: Explanation) -> Node:
    right, wrong = found.right, found.wrong
    held_out = " The sequence is scored as if held out." if state.selects_training() else ""
    return el(
        "div.row.small.balance",
        f"d⁺ − d⁻ = {number(right.distance)} − {number(wrong.distance)} =",
        el("b", _signed(right.distance - wrong.distance)),
        el("span.muted", "for"),
        label_tag(state, right.label),
        el("span.muted", "against"),
        label_tag(state, wrong.label),
        title=f"The distances to the two deciding prototypes; the nearer wins.{held_out} "
        "The landmarks' shares add up to the difference. Click one to see its alignment.",
    )


def _short(value: float) -> str:
    return f"{value:.1f}" if value < 9.95 else f"{value:.0f}"


def _signed(share: float) -> str:
    return f"{share:+.2g}".replace("-", "−")
