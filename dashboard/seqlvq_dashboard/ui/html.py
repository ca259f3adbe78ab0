"""Text and controls as a tree of elements, of which the browser patches only what changed.

A string in a tree is always text, never markup, so users' labels and symbols are safe in it. One
component holds a view's every control: a widget for each would load slowly, and lay the whole
page out again on each epoch. html.js has the rules by which a field takes a value from the tree.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import param
from panel.custom import Children, JSComponent
from panel.viewable import Viewable

_SHEETS = sorted(Path(__file__).with_name("styles").glob("*.css"))

Node = Any
"""An `Element`, a `Field`, a string, a Panel object, or None, which keeps an empty place."""


class Element(NamedTuple):
    tag: str
    attributes: dict[str, Any]
    children: tuple[Node, ...]


@dataclass(frozen=True)
class Field:
    """A control that holds a value, with its name and its line of help."""

    label: str
    help: str
    element: Element


@dataclass(frozen=True)
class Handler:
    """Called with the control's value as text. `name` is unique within one `Html`."""

    name: str
    call: Callable[[str], object]


def el(tag: str, *children: Node, **attributes: Any) -> Element:
    """An element, as in `el("p.note.wide", "text", aria_label="...", on=Handler(...))`.

    An attribute that is None or False is left out.
    """
    tag, *classes = tag.split(".")
    kept = {
        k.replace("_", "-"): v for k, v in attributes.items() if v is not None and v is not False
    }
    if classes:
        kept["class"] = " ".join(classes)
    return Element(tag, kept, children)


class Content(param.Parameterized):
    """Apart from `Html`, since Panel 1.9 searches all of a component's plots when it changes."""

    tree = param.String("[]")
    answered = param.Integer(0)


class Html(JSComponent):
    """Shows the nodes given to `show`. Handlers, `standing` ones too, go through `attempt`."""

    content = param.ClassSelector(class_=Content)
    slots = Children()

    _esm = Path(__file__).with_name("html.js")
    _stylesheets = ["".join(sheet.read_text("utf-8") for sheet in _SHEETS)]

    def __init__(self, attempt: Callable[..., object], *standing: Handler) -> None:
        super().__init__(content=Content(), sizing_mode="stretch_both", margin=0)
        self.heard = 0  # the serial number of the last message that was acted on
        self._standing = {handler.name: handler for handler in standing}
        self._handlers: dict[str, Handler] = {}
        self.on_msg(lambda event: attempt(self._act, event.data, control=event.data["name"]))

    def show(self, *nodes: Node) -> None:
        handlers, slots = dict(self._standing), list(self.slots)

        def encode(value: Any) -> Any:
            if isinstance(value, Field):
                return value.element
            if isinstance(value, Handler):
                handlers[value.name] = value
                return value.name
            if not isinstance(value, Viewable):
                return value.item()  # a numpy number
            if value not in slots:
                slots.append(value)
            return el("div.slot", slot_index=slots.index(value))

        tree = json.dumps(nodes, default=encode, separators=(",", ":"), allow_nan=False)
        self._handlers = handlers
        if len(slots) > len(self.slots):
            self.slots = slots
        self.content.tree = tree

    def answer(self, serial: int) -> None:
        """Say that the tree now shows what became of the messages up to `serial`."""
        if serial != self.content.answered:
            self.content.answered = serial

    def _act(self, message: dict[str, Any]) -> None:
        self.heard = int(message["serial"])
        if handler := self._handlers.get(message["name"]):
            handler.call(str(message["value"]))
