"""The engine's options, their values and its messages in the words of the page."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from seqlvq import InputError, Settings
from seqlvq.io import Note, ReadOptions
from seqlvq.kernels import KernelOptions

if TYPE_CHECKING:
    from seqlvq.io import OptionName

_MARKS = {" ": "space", "\t": "tab", ",": "comma", ";": "semicolon", ":": "colon"}
VALUE_WORDS: dict[str, dict[Any, str]] = {
    "label": {False: "none"},
    "ids": {False: "row numbers"},
    "group": {False: "none"},
    "order": {False: "as in the file"},
    "separator": {"": "characters"}
    | {mark: f"split at {_MARKS.get(mark, mark)}" for mark in (*" ,;|->:", "->")}
    | {"[]": "Python lists"},
    "header": {True: "names", False: "data"},
    "delimiter": {mark: _MARKS.get(mark, mark) for mark in "\t,;| ^"} | {"": "nothing"},
    "keep_gaps": {True: "are symbols", False: "are removed"},
    "fold_case": {True: "on", False: "off"},
    "encoding": {
        name: name
        for name in ("utf-8", "cp1252", "macintosh", "cp1250", "cp1251", "utf-16", "shift_jis")
    },
}


def value_text(option: str, value: Any) -> str:
    if value is None:
        return "automatic"
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value[:20]))[:80]
    return VALUE_WORDS.get(option, {}).get(value, str(value)[:80])


def worded(message: InputError | str) -> str:
    """An error or a note, with each option called as its control is."""
    return message.worded(_spelled) if isinstance(message, InputError | Note) else message


def _spelled(option: OptionName) -> str:
    label = option.replace("_", " ").capitalize()
    for table in (ReadOptions, Settings, KernelOptions):
        if option in table.names():
            label = table.declared(option).label
    if option.value is None:
        return f"“{label}”"
    return f"“{label}: {value_text(option, option.value)}”"
