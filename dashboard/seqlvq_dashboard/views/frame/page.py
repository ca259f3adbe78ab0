"""The layout: which views there are, and where."""

from functools import partial

from ...session.session import Session
from ...session.state import RUN_WORK, State
from ...ui.html import Handler, Node, el
from ..cards.curves import Curves
from ..cards.map import Map
from ..cards.scoring import ScoringMatrix
from ..cards.similarity import SimilarityMatrix
from ..dialogs.file_dialog import FileDialog
from ..parts.base import Card, Tab, View, enlarge_button
from ..parts.saver import Saver
from ..tabs.alignment import AlignmentTab
from ..tabs.blend import BlendTab
from ..tabs.cost import CostTab
from ..tabs.kernels import KernelsTab
from ..tabs.mistakes import MistakesTab
from ..tabs.prototypes import PrototypesTab
from ..tabs.sequences import SequencesTab
from ..tabs.tuning import TuningTab
from ..tabs.update import UpdateTab
from .notices import Notices
from .sidebar import Sidebar
from .status import Status
from .toolbar import Toolbar

TABS = AlignmentTab, UpdateTab, CostTab, SequencesTab, PrototypesTab, MistakesTab, BlendTab


class Page(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        dialog = FileDialog(session)
        saver = Saver(session, dialog.courier)
        self.bars = [*(view(session) for view in (Toolbar, Notices, Sidebar, Status)), dialog]
        self.cards = [view(session) for view in (ScoringMatrix, Curves, SimilarityMatrix, Map)]
        self.tabs: list[Tab] = [view(session) for view in TABS]
        self.tabs += [KernelsTab(session, saver), TuningTab(session, saver)]
        self.plots: list[View] = [*self.cards, *self.tabs]
        waiting = el("p.hint", el("span.spinner"), "Preparing…")
        for view in self.plots:
            view.html.show(waiting)

    def render(self, state: State, _: None) -> list[Node]:
        def frame(name: str, *nodes: Node, wide: bool = False) -> Node:
            look = ".enlarged" if state.enlarged == name else ".wide" if wide else ""
            hidden = state.enlarged not in (None, name)
            return el(f"section.card{look}", *nodes, hidden=hidden, aria_label=name)

        def card(view: Card) -> Node:
            return frame(view.title, view.html)

        def tab(view: Tab) -> Node:
            choose = partial(self.store.show_tab, view.title)
            return el(
                "button",
                view.title,
                role="tab",
                aria_selected=str(view.title == state.tab).lower(),
                title=view.help,
                on=Handler(view.title, lambda _: choose()),
            )

        toolbar, notices, sidebar, status, dialog = (view.html for view in self.bars)
        *top, last = map(card, self.cards)
        strip = *map(tab, self.tabs), enlarge_button(self, "tabs", state)
        panes = (el("div.slot", view.html, hidden=view.title != state.tab) for view in self.tabs)
        tabs = frame(
            "tabs", el("div.head.row.tabs.compact", *strip, role="tablist"), *panes, wide=True
        )
        aside = el("aside.card", sidebar, hidden=not state.sidebar)
        return [
            el(
                "div.page",
                el("header", toolbar),
                el("div.notices", notices),
                el(
                    "div.body",
                    aside,
                    el("main", *top, tabs, last, aria_busy=str(_is_behind(state)).lower()),
                ),
                el("footer", status),
                el("div.overlay", dialog),
            )
        ]


def _is_behind(state: State) -> bool:
    """Whether the views show what is about to be replaced. During play, they would flicker."""
    waiting = any(activity.title in RUN_WORK for activity in state.activities)
    return state.loading or (waiting and not state.playing)
