"""A researcher's three questions, each with its answer in a few words."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from seqlvq import written

from ....session import trials
from ....session.state import State
from ....session.tuning_state import COMPARE, FIND, Kept
from ....ui.controls import button
from ....ui.html import Node, el
from .part import Trial, plain

if TYPE_CHECKING:
    from seqlvq import Comparison, Tuning


class Answer(NamedTuple):
    short: str
    reason: str


def answers(state: State, parts: Mapping[str, Trial]) -> Node:
    """Only a result of the present data, settings and epochs gives an answer."""
    compared, searched = (_holding(state, kind) for kind in (COMPARE, FIND))
    comparison, tuning = (kept.result if kept else None for kept in (compared, searched))
    taken = bool(searched and trials.is_in_use(state, searched, searched.result.settings))

    def card(question: str, answer: Answer | None, kind: str, deed: str) -> Node:
        if answer:
            body = [el("p.short", answer.short), el("p.small.muted", plain(answer.reason))]
        elif trials.is_running(state, kind):
            body = [el("p.row.muted", el("span.spinner"), f"{trials.TITLES[kind]}…")]
        else:
            help = "Start in the background, on the training rows alone."
            ask = button(f"{deed}: {question}", help, parts[kind].start, face=deed)
            stale = state.tuning.shown(kind) and el("span.small.muted", "The last is out of date.")
            body = [el("div.row.compact.wrap", ask, stale)]
        return el("div.answer", el("h3", question), *body, role="group", aria_label=question)

    best = is_it_the_best(comparison, tuning, taken)
    lacking = (FIND, "Find good settings") if comparison else (COMPARE, "Compare")
    return el(
        "div.answers",
        card(
            "Does learning help?", comparison and does_learning_help(comparison), COMPARE, "Compare"
        ),
        card(
            "Which settings should I use?",
            tuning and which_settings(tuning, taken),
            FIND,
            "Find good settings",
        ),
        card("Is this the best I can get?", best, *lacking),
    )


def _holding(state: State, kind: str) -> Kept | None:
    own = reversed(state.tuning.of_kind(kind))
    return next((kept for kept in own if not trials.differences(state, kept)), None)


def does_learning_help(found: Comparison) -> Answer:
    """Against the matrix that learning started from."""
    settings = found.basis.settings
    held = [one for one in found.learners[1:] if one.settings and one.settings.rule == "fixed"]
    if found.basis.kernel or not held or (settings.rule == "fixed" and not settings.blend):
        return Answer("This run learns no costs", "Compare a run on alignment whose rule learns.")
    start = [one for one in held if one.settings and not one.settings.blend][-1]
    short = {"worse": "Yes", "": "No clear gain", "better": "No, it does harm"}[start.standing]
    return Answer(short, f"{start.gain} points over {start.name}.")


def which_settings(found: Tuning, taken: bool) -> Answer:
    if not found.effects:
        return Answer("Not known yet", "The time was too short. Allow more seconds.")
    if not found.won:
        return Answer("Keep yours", f"None of {found.trials - 1:,} others was clearly better.")
    changes = ", ".join(f"{name} {written(value)}" for name, value in found.changes.items())
    reason = f"{changes}: {found.gain} points."
    return Answer("The ones now in use" if taken else "Change yours", reason)


def is_it_the_best(compared: Comparison | None, found: Tuning | None, taken: bool) -> Answer | None:
    """One better learner settles it. To find none takes both the comparison and the search."""
    better = [one for one in compared.learners if one.standing == "better"] if compared else []
    if compared and better:
        best, own = max(better, key=lambda one: one.score), compared.learners[0]
        return Answer("No", f"Clearly ahead: {best.name}, {best.score:.1%} to {own.score:.1%}.")
    if found and found.won and not taken:
        return Answer("No", "The search found clearly better settings.")
    if not (compared and found and found.effects):
        return None
    tried = f"{len(compared.learners) - 1} other learners and {found.trials - 1:,} other settings"
    return Answer("Nothing tried is clearly better", f"That was {tried}.")
