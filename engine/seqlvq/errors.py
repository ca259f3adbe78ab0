"""The errors that seqlvq raises for anything a user can put right."""

from collections.abc import Callable, Iterable
from typing import Any


class OptionName(str):
    """The name of an option within a message, which each interface spells in its own way."""


class InputError(ValueError):
    """Bad data, settings or files. Its parts make one line, fit to show to the user."""

    def worded(self, spell: Callable[[str], str]) -> str:
        """The message, with each option that it names as `spell` writes it."""
        return "".join(spell(p) if isinstance(p, OptionName) else str(p) for p in self.args)

    def __str__(self) -> str:
        return self.worded(str)


def listing(items: Iterable[Any], most: int = 12) -> str:
    """Users' text on one line of bounded length."""
    every = list(items)
    more = f" and {len(every) - most:,} more" if len(every) > most else ""
    return ", ".join(f"{item!r:.40}" for item in every[:most]) + more
