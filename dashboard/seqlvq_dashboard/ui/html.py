"""Text and controls as a tree of elements, of which the browser patches only what changed.

A string in a tree is always text, never markup, so users' labels and symbols are safe in it. One
component holds a view's every control: a widget for each would load slowly, and lay the whole
page out again on each epoch.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import param
from panel.custom import Children, JSComponent
from panel.viewable import Viewable

_SHEETS = sorted(Path(__file__).with_name("styles").glob("*.css"))

Node = Any
"""An element from `el`, a string, a Panel object, or None for nothing."""


@dataclass(frozen=True)
class Handler:
    """Called with the control's value as text. `name` is unique within one `Html`."""

    name: str
    call: Callable[[str], object]


def el(tag: str, *children: Node, **attributes: Any) -> Node:
    """An element, as in `el("p.note.wide", "text", aria_label="...", on=Handler(...))`.

    An attribute that is None or False is left out.
    """
    tag, *classes = tag.split(".")
    kept = {
        k.replace("_", "-"): v for k, v in attributes.items() if v is not None and v is not False
    }
    if classes:
        kept["class"] = " ".join(classes)
    return [tag, kept, [child for child in children if child is not None]]


class Html(JSComponent):
    """Shows the nodes given to `show`. Handlers are called through `attempt`."""

    tree = param.String("[]")
    slots = Children()

    _esm = Path(__file__).with_name("html.js")
    _stylesheets = ["".join(sheet.read_text("utf-8") for sheet in _SHEETS)]

    def __init__(self, attempt: Callable[..., None]) -> None:
        super().__init__(sizing_mode="stretch_both", margin=0)
        self._attempt = attempt
        self._handlers: dict[str, Handler] = {}

    def show(self, *nodes: Node) -> None:
        handlers, slots = {}, list(self.slots)

        def encode(value: Any) -> Any:
            if isinstance(value, Handler):
                handlers[value.name] = value
                return value.name
            if not isinstance(value, Viewable):
                return value.item()  # a numpy number
            if value not in slots:
                slots.append(value)
            return el("div.slot", slot_index=slots.index(value))

        tree = json.dumps(el("div", *nodes)[2], default=encode, separators=(",", ":"))
        self._handlers = handlers
        if len(slots) > len(self.slots):
            self.slots = slots
        self.tree = tree

    @classmethod
    def _patch_datamodel_ref(cls, props: Any, ref: str) -> None:
        """Skips Panel's slow search, on each update, of the slots' plots for nested data models."""

    def _handle_msg(self, message: dict[str, str]) -> None:
        if handler := self._handlers.get(message["name"]):
            self._attempt(handler.call, str(message["value"]))
