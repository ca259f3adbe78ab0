"""The engine's messages in the words of the command line."""

from __future__ import annotations

import shlex
from typing import TYPE_CHECKING, Any

import seqlvq

if TYPE_CHECKING:
    from seqlvq.io import OptionName


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def worded(note: str) -> str:
    return note.worded(as_flag) if isinstance(note, seqlvq.io.Note) else note


def as_flag(option: OptionName) -> str:
    """An option as its flag; with a value, ready to be pasted into a shell."""
    value = option.value
    if value is None or value is True:
        return flag(option)
    if value is False:
        return flag(f"no_{option}")
    values = value[:50] if isinstance(value, list) else [value]
    return " ".join(_with_value(flag(option), one) for one in values)


def _with_value(name: str, value: Any) -> str:
    text = "tab" if value == "\t" else str(value)[:200]
    quoted = f"'{text}'" if text in (",", ":") else shlex.quote(text)  # or they pass for prose
    # After a space, a value that starts with a hyphen would be taken for another flag.
    return name + ("=" if text.startswith("-") else " ") + quoted
