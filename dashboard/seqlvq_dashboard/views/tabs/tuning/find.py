"""Find good settings: a search within a time budget, and a button to use what it found."""

from typing import Any

import seqlvq

from ....session import trials
from ....session.state import State
from ....session.tuning_state import FIND, Kept
from ....ui.controls import button
from ....ui.html import Node, el
from .part import Trial
from .plots import Figure


class Find(Trial):
    kind, noun = FIND, "Search"
    hint = (
        "The search tries the settings that matter most on the training rows, and stays with "
        "yours unless others clearly win."
    )

    def fields(self, state: State) -> list[Node]:
        return [self.count_field(state, "seconds", "The most that the search may take.", 1, 3600)]

    def advice(self, state: State, kept: Kept) -> Node:
        found = kept.result
        if not found.won:
            return None
        if trials.is_in_use(state, kept, found.settings):
            return el("p.good", "✓ These settings are in use.")
        use = button(
            "Use these settings",
            "Train with them on all training rows. Undo brings your run back.",
            lambda: self.use(kept, found.settings),
            look="primary",
        )
        return el("div.row.compact", use)

    def draw(self, kept: Kept) -> Any:
        return seqlvq.plot.tuning(kept.result)

    def figure(self, state: State) -> Figure | None:
        if not (state.enlarged and (kept := state.tuning.shown(FIND))):
            return None
        captions = (("Each change's gain. Across 0, it is not clear.",),)
        return Figure((kept,), lambda: self.draw(kept), captions)
