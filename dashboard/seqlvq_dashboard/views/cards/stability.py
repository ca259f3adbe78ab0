"""The scoring matrix's view of which costs to believe."""

from __future__ import annotations

from typing import TYPE_CHECKING

from seqlvq.layout import MOST_SYMBOLS, round_up, symbol_name
from seqlvq.palette import COST_PALETTE

from ...session.stability_check import EPOCHS, TITLE, check_stability
from ...session.state import State
from ...ui.controls import button
from ...ui.html import Node, el
from ..parts.base import View
from ..parts.cost_grid import CostGrid
from ..parts.words import number

if TYPE_CHECKING:
    from seqlvq import Finding, Stability

MOST_FINDINGS = 12


def result(state: State) -> Stability | None:
    """The last check, if it is one of the run and the settings that are shown."""
    check = state.stability
    fits = check and check.recipe is state.recipe and check.settings == state.snapshot.settings
    return check.found if check and fits else None


def start(view: View) -> None:
    state = view.store.state
    if not (_running(state) or result(state) or state.snapshot.settings.rule == "fixed"):
        check_stability(view.store, view.session.jobs)


def invitation(view: View, state: State) -> Node:
    if state.snapshot.settings.rule == "fixed":
        return el("p.hint", "Fixed costs do not change, so there is nothing to judge.")
    about = f"Refits on halves of the training rows, {EPOCHS} epochs each, show which costs hold."
    again = button("Check stability", about, view.on_run(lambda: start(view)))
    return el("div.hint.column", el("p", about), el("span.spinner") if _running(state) else again)


def chart(grid: CostGrid, state: State, found: Stability) -> Node:
    """The mean costs, of which those in doubt are muted."""
    alphabet, judged = state.train.alphabet, found.mean.alphabet
    values = found.mean.over(alphabet).matrix
    entries = found.entries() if len(judged) <= MOST_SYMBOLS else found.findings()
    return grid.show(
        state,
        values,
        COST_PALETTE,
        (0, round_up(values.max())),
        muted=~found.mean.laid_over(found.reliable, alphabet),
        remarks={_name(entry): f", {_evidence(entry)}" for entry in entries},
    )


def findings(found: Stability) -> Node:
    firm = found.findings()
    lines = (
        el(
            "p.cut",
            el("b", _name(one)),
            f" {'cheaper' if one.mean < one.start else 'dearer'}: ",
            f"{number(one.start)} → {one.mean:.2f} ",
            el("span.muted", f"({_evidence(one)})"),
            title=str(one),
        )
        for one in firm[:MOST_FINDINGS]
    )
    return el("div.findings.small.scroll", el("p.muted", found.verdict), *lines, tabindex="0")


def _running(state: State) -> bool:
    return any(activity.title == TITLE for activity in state.activities)


def _name(entry: Finding) -> str:
    if entry.symbol is None:
        return entry.name
    return f"{symbol_name(entry.symbol)} ↔ {symbol_name(entry.other) if entry.other else 'gap'}"


def _evidence(entry: Finding) -> str:
    return f"{entry.low:.2g}–{entry.high:.2g}, used {entry.usage:.2g}×"
