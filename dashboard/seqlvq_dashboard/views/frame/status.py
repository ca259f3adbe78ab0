"""The bottom line: what the last epoch changed, and what the run is made of."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from seqlvq.layout import cost_name

from ...session.state import DRAWING, RUN_WORK, State
from ...ui.html import Node, el
from ..parts.base import View
from ..parts.work import work_parts

if TYPE_CHECKING:
    from seqlvq import Snapshot


class Status(View):
    def prepare(self, state: State) -> tuple[str, str]:
        if not state.history:
            return "The very first start compiles the engine, which takes a moment.", ""
        if state.loading:
            return "", ""
        return story(state), facts(state)

    def render(self, state: State, lines: tuple[str, str]) -> list[Node]:
        left, right = lines
        account = el("span.muted", f"{state.user} · ", el("a", "Log out", href="logout"))
        end = el("span.muted.cut.about", right), account if state.user else None
        if work := next((a for a in state.activities if a.title in RUN_WORK), None):
            parts = work_parts(work, None if work.title == DRAWING else self.player.cancel)
            about = None if state.history else el("span.muted.cut", left)
            return [el("div.status.row", el("div.row.grow.busy", *parts, about), end[1])]
        return [el("div.status.row", el("span.grow.cut", left, title=left), *end)]


def story(state: State) -> str:
    now, history, driver = state.snapshot, state.history, state.recipe.driver
    if now.epoch < (last := history.last.epoch):
        return f"Looking back from {last}. Training on from here replaces the later epochs."
    if made := [str(change) for change in history.changes if change.epoch == now.epoch]:
        return f"You set {made[-1]}."
    if now.epoch == 0 and state.undo and state.undo[-1].history.last.epoch:
        return f"A new run. Undo brings back the one before: {state.undo[-1]}."
    if now.epoch == 0 and driver:
        return f"LVQ runs on a kernel ({driver.title}). Only the prototypes learn."
    if now.epoch == 0:
        return "Nothing is learned yet. Press the space bar, and watch the scoring matrix change."
    before = history.at(now.epoch - 1)
    costs = "moved only the prototypes, as LVQ runs on a kernel" if driver else _moves(before, now)
    was, are = (round((1 - s.train.accuracy) * len(state.train)) for s in (before, now))
    trend = "stayed at" if was == are else f"{'fell' if are < was else 'rose'} from {was:,} to"
    return f"The last epoch {costs}; training mistakes {trend} {are:,}."


def _moves(before: Snapshot, now: Snapshot) -> str:
    learned = now.model.costs()  # without the unused symbols, whose costs only follow the others
    old, new = before.model.costs().values, learned.values
    moves = []
    for word, sign in (("cheaper", -1), ("dearer", 1)):
        most = int(np.argmax(sign * (new - old)))
        if sign * (new - old)[most] >= 0.005:
            moves.append(f"{cost_name(learned, most)} {word} ({old[most]:.2f} to {new[most]:.2f})")
    still = "left the costs as they were" if np.array_equal(old, new) else "barely moved the costs"
    return f"made {' and '.join(moves)}" if moves else still


def facts(state: State) -> str:
    train, test, landmarks = state.train, state.bench.test, state.snapshot.model.landmarks
    kind = "simulated sequences" if train.simulated else "sequences"
    text = f"{len(train):,} training and {len(test or ()):,} test {kind}"
    if not state.recipe.driver:
        text = f"{state.snapshot.model.alignment.title} · {text}"
        text = text[0].upper() + text[1:]
    if shared := state.bench.shared:
        text += f" · {shared:,} test sequences are in training too"
    return f"{text} · {len(landmarks):,} landmarks" if len(landmarks) < len(train) else text
