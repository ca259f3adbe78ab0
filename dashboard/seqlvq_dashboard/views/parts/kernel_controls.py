"""The kernels' settings and progress, which the matrix and the Kernels tab share."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from seqlvq.kernels import KernelOptions

from ...session.kernel_worker import TITLE, is_current, outcome_of
from ...session.state import State
from ...ui.controls import button, checkbox, entry, labelled, option_field
from ...ui.html import Handler, Node, el
from .base import View
from .words import number

TRUST_STOPS = 100


def kernel_bar(view: View, state: State) -> Node:
    """The chosen kernel's live controls, and a menu with the rest of its settings."""
    name, options = state.kernel.name, state.kernel.heeded
    others = [field(view, state, option) for option in options if option not in ("k", "em_steps")]
    more = el(
        "details.more",
        el("summary", "More", title="The other settings of this kernel."),
        el("div.column.compact", *others),
    )
    return el(
        "div.row.compact.small.kernel-bar",
        field(view, state, "k") if "k" in options else None,
        em_stepper(view, state, name) if "em_steps" in options else None,
        _trust_slider(view, state) if "trust" in options else None,
        more if others else None,
    )


def field(view: View, state: State, name: str) -> Node:
    declared, value = KernelOptions.declared(name), getattr(state.kernel.options, name)
    return labelled(
        option_field(declared, declared.doc, value, partial(_enter, view, name), "auto")
    )


def em_stepper(view: View, state: State, name: str) -> Node:
    """The EM steps behind kernel `name`, and buttons to take one more or start again."""

    def steps(state: State) -> int | None:
        outcome = outcome_of(state, name)
        hmm = outcome and outcome.measures and outcome.measures.hmm
        asked = state.kernel.options.em_steps
        return hmm.n_iter_ if hmm and asked is None else asked

    def step() -> None:
        if (taken := steps(view.store.state)) is not None:
            _enter(view, "em_steps", str(taken + 1))

    option, enter = KernelOptions.declared("em_steps"), partial(_enter, view, "em_steps")
    return el(
        "div.row.compact.em",
        el("span", "EM"),
        button(
            "Restart EM",
            "Go back to the untrained HMM.",
            lambda: enter("0"),
            icon="reset",
            look="icon",
        ),
        entry(option.label, option.doc, steps(state), enter),
        button("Step EM", "One more step of Baum-Welch.", step, icon="step", look="icon"),
    )


def drive_box(view: View, state: State) -> Node:
    help = "Start a run on this kernel's distances in place of alignment."

    return labelled(
        checkbox("Run LVQ on it", help, state.kernel.drives, lambda on: _change(view, drives=on))
    )


def work_status(view: View, state: State, names: Sequence[str]) -> Node:
    """Progress and a Cancel button while any of `names` is out of date; else None."""
    done = sum(is_current(state, name) for name in names)
    starting = state.loading and state.kernel.drives
    if done == len(names) and not starting:
        return None
    if state.kernels_paused and not starting:
        resume = button("Resume", "Work out what is missing.", lambda: _change(view))
        return el("div.row.work", el("span.muted", "Out of date"), resume)
    share = next((a.share for a in state.activities if a.title == TITLE and a.share), 0)
    bar = el("progress", max=len(names), value=done + share, aria_label=TITLE)
    if not 0 < done + share < len(names):
        bar = el("span.spinner", role="progressbar", aria_label=TITLE)
    return el(
        "div.row.work.busy", bar, button("Cancel", "Stop this work.", view.player.cancel_kernels)
    )


def _trust_slider(view: View, state: State) -> Node:
    """Its scale is that of log(1 + trust), as most of the effect lies at low trust."""
    outcome, most = outcome_of(state, state.kernel.name), len(state.bench.pool.rows)
    trust = state.kernel.options.trust
    if trust is None:
        trust = (outcome and outcome.measures and outcome.measures.trust) or 0.0
    trust = min(trust, most)

    def slide(text: str) -> None:
        stop = min(max(int(text), 0), TRUST_STOPS)
        value = float(f"{(most + 1) ** (stop / TRUST_STOPS) - 1:.3g}")
        _enter(view, "trust", str(most if stop == TRUST_STOPS else value))

    slider = el(
        "input",
        type="range",
        min=0,
        max=TRUST_STOPS,
        value=round(TRUST_STOPS * math.log(trust + 1, most + 1)),
        on=Handler("Model trust", slide),
        aria_label="Model trust",
    )
    shown = el("b", number(trust) if trust < 100 else f"{trust:.0f}")
    help = f"From 0, the prior alone, to {most:,}, the posterior given all fitted sequences."
    return el("div.row.grow.trust", "Trust", slider, shown, title=help)


def _enter(view: View, option: str, text: str) -> None:
    view.player.choose_kernel(view.store.state.kernel.with_text(option, text))


def _change(view: View, **values: Any) -> None:
    view.player.choose_kernel(replace(view.store.state.kernel, **values))
