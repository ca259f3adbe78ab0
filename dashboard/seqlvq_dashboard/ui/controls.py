"""Buttons and fields as elements. Each has an accessible name and a line of help."""

from collections.abc import Callable, Mapping
from typing import Any

import param

from seqlvq.palette import class_colour

from .html import Field, Handler, Node, el

ICONS = {  # outlines on a grid of 24
    "play": "M7 4.5v15l12-7.5z",
    "pause": "M8 5v14M16 5v14",
    "step": "M5 5.5v13l10-6.5zM19 5v14",
    "reset": "M4 4v6h6M4.6 10a8 8 0 1 1 .2 5",
    "undo": "M9 14 4 9l5-5M4 9h10.5a5.5 5.5 0 0 1 0 11H11",
    "redo": "m15 14 5-5-5-5M20 9H9.5a5.5 5.5 0 0 0 0 11H13",
    "settings": "M4 7h8M16 7h4M4 17h4M12 17h8M14 4v6M10 14v6",
    "moon": "M20 14.5A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.5z",
    "type": "M2 19 8 5l6 14M4.5 14h7M15 19l3.5-8 3.5 8M16.5 16.5h4",
    "enlarge": "M14 4h6v6M20 4l-6 6M10 20H4v-6M4 20l6-6",
    "close": "M6 6l12 12M18 6 6 18",
    "download": "M12 4v11M7 10.5l5 5 5-5M5 20h14",
    "left": "M15 5l-7 7 7 7",
    "right": "M9 5l7 7-7 7",
}
_CHOICES = {  # where the engine's own word would mean something else on the page
    "start": {
        "balanced": "gaps at ¾",
        "half": "gaps at ½",
        "standard": "the paper's",
        "unit": "all 1",
    },
    "class_weight": {"none": "by size", "balanced": "equal"},
}


def button(
    label: str,
    help: str,
    action: Callable[[], object],
    *,
    icon: str | None = None,
    look: str = "plain",
    pressed: bool | None = None,
    disabled: bool = False,
    face: Node = None,
) -> Node:
    """`look` is "plain", "primary", "chip", or "icon" for one without visible text.

    A `face` is shown in place of the label.
    """
    return el(
        f"button.{look}",
        el("svg.icon", el("path", d=ICONS[icon]), viewBox="0 0 24 24") if icon else None,
        None if look == "icon" else face or label,
        disabled=disabled,
        on=Handler(label, lambda _: action()),
        title=help,
        aria_label=label,
        aria_pressed=None if pressed is None else str(pressed).lower(),
    )


def courier_button(
    label: str, help: str, action: str, look: str = "plain", disabled: bool = False
) -> Node:
    """A button that acts within the browser; see `Courier`."""
    return el(f"button.{look}", label, data_courier=action, title=help, disabled=disabled)


def select(
    label: str, help: str, options: Mapping[Any, str], chosen: Any, choose: Callable[[Any], object]
) -> Field:
    """A drop-down list of `options`, which maps each value to its text."""
    values = {str(value): value for value in options}
    items = (el("option", text, value=str(value)) for value, text in options.items())

    def pick(text: str) -> object:
        return choose(values[text]) if text in values else None

    return _field("select", label, help, pick, *items, value=str(chosen))


def switch(
    options: Mapping[Any, tuple[str, str]], chosen: Any, choose: Callable[[Any], object]
) -> Node:
    """A few buttons of which one is pressed; `options` maps each value to (label, help)."""

    def option(value: Any) -> Node:
        return button(*options[value], lambda: choose(value), pressed=value == chosen)

    return el("div.switch", *map(option, options))


def entry(
    label: str, help: str, value: Any, enter: Callable[[str], object], placeholder: str = ""
) -> Field:
    """A field for a number or text. `enter` gets what was typed, and checks it."""
    shown = "" if value is None else value
    text = f"{shown:g}" if isinstance(shown, float) else str(shown)
    attributes = {"type": "text", "value": text, "placeholder": placeholder, "spellcheck": "false"}
    return _field("input", label, help, lambda typed: enter(typed.strip()), **attributes)


def checkbox(label: str, help: str, checked: bool, choose: Callable[[bool], object]) -> Field:
    attributes = {"type": "checkbox", "checked": checked}
    return _field("input", label, help, lambda text: choose(text == "True"), **attributes)


def option_field(
    declared: Any, help: str, value: Any, enter: Callable[[str], object], empty: str
) -> Field:
    """The field that suits one of the engine's options. `enter` gets its value as text."""
    label = declared.label
    if isinstance(declared, param.Boolean):
        return checkbox(label, help, value, lambda checked: enter(str(checked)))
    if isinstance(declared, param.Selector):
        words = _CHOICES.get(declared.name, {})
        choices = {choice: words.get(choice, choice) for choice in declared.objects}
        return select(label, help, choices, value, enter)
    return entry(label, help, value, enter, empty)


def _field(
    tag: str, label: str, help: str, call: Callable[[str], object], *children: Node, **more: Any
) -> Field:
    element = el(tag, *children, on=Handler(label, call), title=help, aria_label=label, **more)
    return Field(label, help, element)


def labelled(field: Field) -> Node:
    """A control with its name beside it."""
    return el("label.field", el("span", field.label), field, title=field.help)


def class_tag(text: str, position: int, whole: str | None = None) -> Node:
    """A class's name after a dot of its colour. If it is shortened, its tooltip is `whole`."""
    return el("span.tag", text, style=f"--tag:{class_colour(position)}", title=whole)
