"""Compare: the current settings beside other learners, on shared folds of the training rows."""

from typing import Any

import seqlvq

from ....session.state import State
from ....session.tuning_state import COMPARE, Kept
from ....ui.controls import button
from ....ui.html import Node, el
from .part import Trial, line_key
from .plots import Figure


class Compare(Trial):
    kind, noun = COMPARE, "Comparison"
    hint = (
        "Compare scores these settings, fixed costs, the blend, Smith-Waterman's best hit and an "
        "SVM on the same folds of the training rows."
    )

    def fields(self, state: State) -> list[Node]:
        return [
            self.count_field(state, "folds", "Each is held out once.", 2, 20),
            self.count_field(state, "repeats", "How often the folds are dealt anew.", 1, 20),
        ]

    def row(self, state: State, kept: Kept, place: int, cells: list[Node]) -> Node:
        learner, name, use = kept.result.learners[place], cells[0].children[0], None
        if place and (settings := learner.settings):
            use = button(
                f"Use {name}",
                "Train with these settings on all training rows.",
                lambda: self.use(kept, settings, on_kernel=False),
                look="chip",
                face="Use",
            )
        key = line_key(seqlvq.plot.RUN_COLOURS[place], dashed=learner.settings is None)
        look = ".own" if place == 0 else ".ahead" if learner.standing == "better" else ""
        named = el("td", key if state.enlarged else None, name)
        return el(f"tr{look}", named, *cells[1:], el("td", use))

    def draw(self, kept: Kept) -> Any:
        return seqlvq.plot.comparison(kept.result)

    def figure(self, state: State) -> Figure | None:
        if not (state.enlarged and (kept := state.tuning.shown(COMPARE))):
            return None
        captions = ("The gain over each. Across 0, it is not clear.",), ("Mean of the folds.",)
        return Figure((kept,), lambda: self.draw(kept), captions)
