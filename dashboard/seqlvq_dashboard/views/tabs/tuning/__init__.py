"""The Tuning tab: pinned runs, sweeps and cross-validation."""

from ....session.session import Session
from ....session.state import State
from ....ui.controls import switch
from ....ui.html import Node, el
from ...parts.base import Tab
from .folds import Folds
from .part import Part
from .pins import Pins
from .sweep import Sweep

MODES = {
    "pins": ("Pins", "Keep runs, and compare them."),
    "sweep": ("Sweep", "Try many values of one or two settings."),
    "folds": ("Validate", "Score these settings on many splits of the training set."),
}


class TuningTab(Tab):
    title = "Tuning"
    help = "Compare runs, sweep settings and cross-validate."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.parts: dict[str, Part] = {
            "pins": Pins(self),
            "sweep": Sweep(self),
            "folds": Folds(self),
        }

    def render(self, state: State, _: None) -> list[Node]:
        part = self.parts[state.tuning.mode]
        modes = switch(MODES, state.tuning.mode, lambda mode: part.set(mode=mode))
        head = el("div.row.compact.wrap", modes, *part.controls(state))
        left = el("div.column.grow", head, *part.results(state))
        side = part.plot(state)
        return [el("div.pane.tuning", left, el("div.side.column", *side) if side else None)]
