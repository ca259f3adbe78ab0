"""Slow motion through what one training sample does to the costs."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

import seqlvq
from seqlvq import InputError
from seqlvq.layout import cost_name

from ...session.state import Selection, State
from ...ui.controls import button
from ...ui.glossary import explained
from ...ui.html import Node, el
from ..parts.base import Tab, caption, label_tag, no_costs
from ..parts.cost_grid import CostGrid
from ..parts.pictures import picture
from ..parts.words import number, short_row_name
from .inspection import LONGEST, too_long

if TYPE_CHECKING:
    from seqlvq import Match, Update

STAGES = 5


class UpdateTab(Tab):
    title = "Update"
    help = "Slow motion: what one training sequence asks of the costs."

    @cached_property
    def grid(self) -> CostGrid:
        return CostGrid("push", lambda *_: None)

    def prepare(self, state: State) -> tuple[int, Update]:
        if state.recipe.driver:
            raise InputError(no_costs(state))
        row, selection = state.selection.row, state.selection
        if not state.selects_training():
            name = short_row_name(state, selection.part, row)
            which = name if selection.typed is None else "A typed sequence"
            raise InputError(f"{which} takes no part in training, so it asks nothing of the costs.")
        if too_long(state, state.train.sequences[row]):
            raise InputError(f"Updates are shown for sequences of up to about {LONGEST:,} symbols.")
        return row, seqlvq.explain_update(state.snapshot, row)

    def render(self, state: State, prepared: tuple[int, Update]) -> list[Node]:
        row, update = prepared
        reached = state.update_stage or STAGES
        stages = (
            el(
                "div.stage.later" if k > reached else "div.stage",
                el("span.number", str(k)),
                content,
            )
            for k, content in enumerate(_stages(state, row, update), start=1)
        )
        push = update.push if reached == STAGES else np.zeros_like(update.push)
        push = push / (np.abs(push).max() or 1)
        chart = self.grid.show(state, push, state.theme.diverging, (-1, 1))
        note = "Red: up. Blue: down. Largest: 1." if reached == STAGES else "Filled in at stage 5"
        left = el("div.column.grow", self._controls(state), el("div.column.grow.scroll", *stages))
        return [
            el("div.pane", left, el("div.side.column", chart, caption(note), style="--extra:2rem"))
        ]

    def draw_hint(self, state: State, text: str) -> None:
        hint = el("p.hint", text, role="alert")
        another = None if state.recipe.driver else el("div.row.compact", self._another())
        self.html.show(el("div.pane", el("div.column.grow", another, hint)))

    def _another(self) -> Node:
        def choose() -> None:
            state = self.store.state
            row = state.selection.row if state.selects_training() else -1
            predicted = state.snapshot.unblended.train.predicted
            wrong = np.flatnonzero(predicted != state.train.label_codes())
            later = wrong[wrong > row]
            row = int(later[0]) if len(later) else (row + 1) % len(state.train)
            self.store.select(Selection("train", row))

        help = "Take the next training mistake, or else the next row."
        return button("Another sample", help, choose)

    def _controls(self, state: State) -> Node:
        def advance() -> None:
            stage = (self.store.state.update_stage or 0) + 1
            self.player.pause()
            self.store.set(update_stage=stage if stage < STAGES else None)

        label = "Next stage" if state.update_stage else "Slow motion"
        settings, note = state.snapshot.settings, ""
        if settings.rule == "fixed":
            note = "The fixed rule ignores this push."
        elif settings.blend:
            note = "The costs learn from alignment alone."
        return el(
            "div.row.compact",
            self._another(),
            button(label, "Go through the update one stage at a time.", advance),
            el("span.small.muted.cut", note) if note else None,
        )


def _stages(state: State, row: int, update: Update) -> list[Node]:
    found = update.explanation
    near, far = number(found.right.distance), number(found.wrong.distance)
    total = abs(found.right.distance) + abs(found.wrong.distance)

    def prototype(sign: str, match: Match) -> list[Node]:
        return [
            el("b", f"w{sign} "),
            label_tag(state, match.label),
            f" at d{sign} = {number(match.distance)}",
        ]

    def strongest(sign: int) -> str:
        push = sign * np.append(np.triu(update.push), update.affine_push)
        places = [k for k in np.argsort(-push)[:2].tolist() if push[k] > 0]
        return ", ".join(cost_name(state.snapshot.costs, k) for k in places) or "nothing"

    name = el("b.cut", short_row_name(state, "train", row), style="flex:none;max-width:60%")
    sample = name, label_tag(state, state.train.labels[row])
    verdict = el("b.good", "right") if found.mu < 0 else el("b.bad", "wrong")
    right, wrong = prototype("⁺", found.right), prototype("⁻", found.wrong)
    return [
        el("div.row.grow.sample", *sample, picture(state, state.train.sequences[row])),
        el("p", *explained("Prototypes "), *right, " and ", *wrong),
        el(
            "p",
            "μ = (d⁺ − d⁻) / (|d⁺| + |d⁻|) = ",
            f"({near} − {far}) / {number(total)} = ",
            el("b", number(found.mu)),
            ", so ",
            verdict,
        ),
        el(
            "p",
            *explained("The loss "),
            f"Φ(μ) = {number(update.cost)}, with slopes "
            f"∂Φ/∂d⁺ = {number(update.by_right)} and ∂Φ/∂d⁻ = {number(update.by_wrong)}",
        ),
        el(
            "p",
            "Pushes ",
            el("b", "down", style="color:var(--accent)"),
            f" {strongest(-1)} and ",
            el("b.bad", "up"),
            f" {strongest(1)}",
        ),
    ]
