"""What seqlvq tells its users: errors that they can put right, and notes on what it did."""

from collections.abc import Callable, Iterable
from typing import Any, Self


class OptionName(str):
    """An option within a message, which each interface spells in its own way.

    With a `value`, it is an answer that the user can give back as it stands.
    """

    value: Any

    def __new__(cls, name: str, value: Any = None) -> Self:
        option = super().__new__(cls, name)
        option.value = value
        return option


Spelling = Callable[[OptionName], str]


def as_keyword(option: OptionName) -> str:
    """An option as Python spells it."""
    return str(option) if option.value is None else f"{option}={option.value!r:.400}"


def _worded(parts: Iterable[Any], spell: Spelling) -> str:
    return "".join(spell(part) if isinstance(part, OptionName) else str(part) for part in parts)


class InputError(ValueError):
    """Bad data, settings or files. Its parts make one line, fit to show to the user."""

    def worded(self, spell: Spelling) -> str:
        """The message, with each option that it names as `spell` writes it."""
        return _worded(self.args, spell)

    def __str__(self) -> str:
        return self.worded(as_keyword)


class Note(str):
    """A remark made of parts, as an `InputError` is. Its own text is in Python's words."""

    parts: tuple[str, ...]

    def __new__(cls, *parts: str) -> Self:
        note = super().__new__(cls, _worded(parts, as_keyword))
        note.parts = parts
        return note

    def worded(self, spell: Spelling) -> str:
        return _worded(self.parts, spell)


class DataNote(UserWarning):
    """Something in the data was guessed, skipped or changed, or looks wrong."""


def listing(items: Iterable[Any], most: int = 12) -> str:
    """Users' text on one line of bounded length."""
    every = list(items)
    more = f" and {len(every) - most:,} more" if len(every) > most else ""
    return ", ".join(f"{item!r:.40}" for item in every[:most]) + more


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
