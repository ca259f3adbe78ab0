"""What all views share."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ...session.session import Session
from ...session.state import Selection, State
from ...ui import glossary
from ...ui.charts import reset_zoom
from ...ui.controls import button, class_tag
from ...ui.html import Handler, Html, Node, el
from ...ui.names import short_names


class View:
    """A part of the page, drawn again when anything that it read of the state changes.

    `prepare` does the slow work, off the server's thread, and must not touch the page. `draw`
    gets its result. Charts are best made on first use, so that an unopened tab costs nothing.
    """

    rest = 0.0  # the least seconds between two drawings that only a playing run asks for

    def __init__(self, session: Session) -> None:
        self.session, self.store, self.player = session, session.store, session.player
        self.html = Html(session.attempt, Handler(glossary.HANDLER, self._define))
        self.drawn: State = session.store.state  # what clicks refer to

    def is_visible(self, state: State) -> bool:
        return True

    def prepare(self, state: State) -> Any:
        return None

    def render(self, state: State, prepared: Any) -> list[Node]:
        """Update the charts, and return the view's elements."""
        raise NotImplementedError

    def draw(self, state: State, prepared: Any) -> None:
        self.html.show(*self.render(state, prepared))
        if state.recipe is not self.drawn.recipe:
            reset_zoom(self.html.slots)
        self.drawn = state

    def draw_hint(self, state: State, text: str) -> None:
        self.html.show(el("p.hint", text, role="alert"))

    def _define(self, term: str) -> None:
        self.store.set(remark=glossary.ENTRIES.get(term))

    def setter(self, name: str) -> Callable[[Any], None]:
        return lambda value: self.store.set(**{name: value})

    def on_run(self, action: Callable[..., object]) -> Callable[..., None]:
        """`action` as a handler, which does nothing once another run replaces the drawn one."""

        def handle(*arguments: Any) -> None:
            if self.drawn.recipe is self.store.state.recipe and not self.store.state.loading:
                action(*arguments)

        return handle

    def on_tap(self, action: Callable[..., object]) -> Callable[..., None]:
        """`on_run` for a chart, whose events come on any thread."""
        return partial(self.session.attempt, self.on_run(action), control="chart")


class Card(View):
    """A view of the run in a frame of its own, which can fill the page."""

    title: str

    def is_visible(self, state: State) -> bool:
        return state.history is not None and state.enlarged in (None, self.title)

    def head(self, state: State, *controls: Node) -> Node:
        title = el("h2.cut", *glossary.explained(self.title))
        return el("div.head.row.compact", title, *controls, enlarge_button(self, self.title, state))

    def draw_hint(self, state: State, text: str) -> None:
        self.html.show(self.head(state), el("p.hint", text, role="alert"))


class Tab(View):
    """A view of the run that shares its frame with the other tabs."""

    title: str
    help: str
    rest = 0.45  # nobody reads faster

    def is_visible(self, state: State) -> bool:
        chosen = state.tab == self.title and state.enlarged in (None, "tabs")
        return state.history is not None and chosen


def no_costs(state: State) -> str:
    """Why a view of the costs has nothing to show; empty if it has."""
    driver = state.recipe.driver
    return f"LVQ runs on a kernel ({driver.title}), so costs play no part." if driver else ""


def label_tags(state: State, *others: Any) -> dict[Any, Node]:
    """A `class_tag` for each class, and for `others` that training may lack. No two read alike."""
    classes = state.train.classes.tolist()
    labels = list(dict.fromkeys([*classes, *others]))
    names = short_names(labels, 40 if state.enlarged else 18)
    return {
        label: class_tag(name, place if place < len(classes) else -1, str(label))
        for place, (label, name) in enumerate(zip(labels, names, strict=True))
    }


def label_tag(state: State, label: Any) -> Node:
    return label_tags(state, label)[label]


def enlarge_button(view: View, name: str, state: State) -> Node:
    large = state.enlarged == name
    return button(
        f"{'Shrink' if large else 'Enlarge'} {name.lower()}",
        "Show all views again (Esc)." if large else "Let this view fill the page.",
        lambda: view.store.set(enlarged=None if large else name),
        icon="close" if large else "enlarge",
        look="icon",
    )


def row_buttons(view: View) -> list[Node]:
    """Buttons that select the sequence before and after the selected one."""

    def move(by: int) -> None:
        now = view.store.state
        part, data, _ = now.rows(now.selection.part)
        view.store.select(Selection(part, (now.selection.row + by) % len(data)))

    return [
        button(
            "Previous sequence",
            "Select the row before.",
            lambda: move(-1),
            icon="left",
            look="icon",
        ),
        button(
            "Next sequence", "Select the row after.", lambda: move(1), icon="right", look="icon"
        ),
    ]


def caption(*parts: Node) -> Node:
    """A line below a chart. If it does not fit, its tooltip has all of it."""
    return el("p.caption.cut", *parts, title="".join(p for p in parts if isinstance(p, str)))
