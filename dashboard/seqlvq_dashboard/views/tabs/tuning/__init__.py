"""The Tuning tab: does learning help, which settings should I use, is this the best I can get?"""

from dataclasses import dataclass

from seqlvq import InputError

from ....session.session import Session
from ....session.state import State
from ....session.store import describe
from ....session.tuning_state import COMPARE, FIND, PINS, SWEEP
from ....ui.controls import button, switch
from ....ui.html import Node, el
from ...parts.base import Tab
from ...parts.saver import Saver
from .answers import answers
from .compare import Compare
from .find import Find
from .part import Part, Trial
from .pins import Pins
from .plots import Drawn, Plots
from .sweep import Sweep

MODES = {
    COMPARE: ("Compare", "Score these settings beside fixed costs, the blend and two baselines."),
    FIND: ("Find good settings", "Search for settings that clearly beat these."),
    SWEEP: ("Sweep", "Try values of your own for one or two settings."),
    PINS: ("Pins", "Keep runs, and see them side by side."),
}


@dataclass(frozen=True)
class Prepared:
    answers: Node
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
        self.trials: dict[str, Trial] = {
            COMPARE: Compare(self, saver),
            FIND: Find(self, saver),
            SWEEP: Sweep(self, saver),
        }
        self.parts: dict[str, Part] = {**self.trials, PINS: self.pins}

    def prepare(self, state: State) -> Prepared:
        """The elements too are made here, as telling whose results they are reads all the rows."""
        mode, drawn, problem = state.tuning.mode, None, ""
        part = self.parts[mode]
        unanswered = mode in (COMPARE, FIND) and not state.tuning.shown(mode)
        questions = answers(state, self.trials) if state.enlarged or unanswered else None
        try:
            drawn = self.plots.prepare(state, part.figure(state))
        except InputError as error:
            problem = describe(error)
        return Prepared(questions, part.body(state), drawn, problem)

    def render(self, state: State, prepared: Prepared) -> list[Node]:
        side = [el("p.hint", prepared.problem)] if prepared.problem else []
        side = side or self.plots.show(prepared.drawn)
        below = el(
            "div.outcome",
            el("div.column.grow.scroll", *prepared.body),
            el("div.side.column", *side) if side else None,
        )
        look = ".roomy" if state.enlarged else ""
        above, between = (prepared.answers, None) if state.enlarged else (None, prepared.answers)
        return [el(f"div.pane.tuning{look}", above, self._form(state), between, below)]

    def _form(self, state: State) -> Node:
        """Epochs and Run stay in the tree, so that input during a change of part is not lost."""
        mode = state.tuning.mode
        part = self.parts[mode]
        help = "Start in the background, on the training rows alone."
        shared = (
            part.count_field(state, "epochs", "Epochs of each run.", 1, 1000),
            button("Run", help, self._run, look="primary"),
        )
        return el(
            "div.row.compact.wrap.form",
            switch(MODES, mode, lambda chosen: part.set(mode=chosen)),
            el("div.row.compact", *part.fields(state)),
            el("div.row.compact", *shared, hidden=mode not in self.trials),
            self.pins.pin_button(),
            part.more_fields(state),
        )

    def _run(self) -> None:
        """The part that was chosen last, which the page may not show yet."""
        if trial := self.trials.get(self.store.state.tuning.mode):
            trial.start()
