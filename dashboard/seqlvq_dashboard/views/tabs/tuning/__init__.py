"""The Tuning tab: does learning help, which settings should I use, is this the best I can get?"""

from dataclasses import dataclass
from typing import Any

from seqlvq import InputError

from ....session.session import Session
from ....session.state import State
from ....session.store import describe
from ....session.tuning_state import COMPARE, FIND, PINS, SWEEP
from ....ui.controls import switch
from ....ui.html import Node, el
from ...parts.base import Tab
from ...parts.saver import Saver
from .answers import answers
from .compare import Compare
from .find import Find
from .part import Part
from .pins import Pins
from .plots import Drawn, Plots
from .sweep import Sweep

MODES = {
    COMPARE: ("Compare", "Score these settings beside fixed costs, the blend and an SVM."),
    FIND: ("Find good settings", "Search for settings that clearly beat these."),
    SWEEP: ("Sweep", "Try values of your own for one or two settings."),
    PINS: ("Pins", "Keep runs, and see them side by side."),
}


@dataclass(frozen=True)
class Prepared:
    answers: Node
    controls: list[Node]
    body: list[Node]
    drawn: Drawn | None
    problem: str  # why there is no figure


class TuningTab(Tab):
    title = "Tuning"
    help = "Does learning help, which settings should I use, and is this the best I can get?"
    rest = 1.5  # its figures are drawn anew each time

    def __init__(self, session: Session, saver: Saver) -> None:
        super().__init__(session)
        self.pins, self.plots = Pins(self, saver), Plots(self)
        self.parts: dict[str, Any] = {
            COMPARE: Compare(self, saver),
            FIND: Find(self, saver),
            SWEEP: Sweep(self, saver),
            PINS: self.pins,
        }

    def prepare(self, state: State) -> Prepared:
        """The elements too are made here, as telling whose results they are reads all the rows."""
        mode, drawn, problem = state.tuning.mode, None, ""
        part: Part = self.parts[mode]
        unanswered = mode in (COMPARE, FIND) and not state.tuning.shown(mode)
        questions = answers(state, self.parts) if state.enlarged or unanswered else None
        try:
            drawn = self.plots.prepare(state, part.figure(state))
        except InputError as error:
            problem = describe(error)
        return Prepared(questions, part.controls(state), part.body(state), drawn, problem)

    def render(self, state: State, prepared: Prepared) -> list[Node]:
        modes = switch(MODES, state.tuning.mode, lambda mode: self.pins.set(mode=mode))
        head = el("div.row.compact.wrap.form", modes, *prepared.controls, self.pins.pin_button())
        side = [el("p.hint", prepared.problem)] if prepared.problem else []
        side = side or self.plots.show(prepared.drawn)
        below = el(
            "div.outcome",
            el("div.column.grow.scroll", *prepared.body),
            el("div.side.column", *side) if side else None,
        )
        look = ".roomy" if state.enlarged else ""
        above, between = (prepared.answers, None) if state.enlarged else (None, prepared.answers)
        return [el(f"div.pane.tuning{look}", above, head, between, below)]
