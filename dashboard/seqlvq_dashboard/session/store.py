"""The holder of a tab's latest state."""

import asyncio
import logging
import time
from dataclasses import replace
from typing import Any

from seqlvq import InputError

from .option_words import worded
from .state import Selection, State

READING_SECONDS = 2


class Store:
    """Only the server's event loop may change it."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.changed = asyncio.Event()
        self.drawn = asyncio.Event()  # set while the painter waits for a new state
        self._watchers = [self.changed]
        self._failed: tuple[str, float] = "", 0.0  # which control caused the notice, and when

    def watch(self) -> asyncio.Event:
        """A new event that every change sets."""
        self._watchers.append(asyncio.Event())
        return self._watchers[-1]

    def set(self, **changes: Any) -> None:
        if any(getattr(self.state, name) != value for name, value in changes.items()):
            self.state = replace(self.state, **changes)
            self.touch()

    def touch(self) -> None:
        """Ask for a frame, whether the state has changed or not."""
        self.drawn.clear()
        for event in self._watchers:
            event.set()

    async def take(self) -> State:
        """The state once it has changed, skipping any that came and went."""
        if not self.changed.is_set():
            self.drawn.set()
        await self.changed.wait()
        self.changed.clear()
        return self.state

    def select(self, selection: Selection) -> None:
        """Select a sequence, and show a tab that explains it."""
        state = self.state
        tab = state.tab if state.tab == "Update" and selection.part == "train" else "Alignment"
        if state.tab == "Kernels" and (state.kernels_part == "states" or state.enlarged == "tabs"):
            tab = state.tab
        self.set(selection=selection, landmark=None)
        self.show_tab(tab)

    def show_tab(self, tab: str) -> None:
        self.set(tab=tab, enlarged="tabs" if self.state.enlarged == "tabs" else None)

    def dismiss(self) -> None:
        self.set(notice=None, remark=None, unmet=None)

    def escape(self) -> None:
        self.dismiss()
        self.set(enlarged=None)

    def move_on(self, control: str) -> None:
        """A notice goes when its control is used again or, once it could be read, any other."""
        cause, when = self._failed
        if control and (control == cause or time.monotonic() - when > READING_SECONDS):
            self.set(notice=None)

    def fail(self, error: Exception, control: str = "") -> None:
        self._failed = control, time.monotonic()
        self.set(notice=describe(error))


def describe(error: Exception) -> str:
    """One line for the page. A fault of our own goes to the server's log, with its traceback."""
    if isinstance(error, InputError):
        return worded(error)
    logging.getLogger(__package__).error("Unexpected error", exc_info=error)
    return f"Something went wrong ({type(error).__name__}). The server's log has the details."
