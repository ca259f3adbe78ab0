"""One browser tab's store, commands and background work, which all end with the tab."""

import asyncio
from collections.abc import Callable
from typing import Any

from .intake import Intake
from .jobs import Jobs
from .player import Player
from .state import State
from .store import Store


class Session:
    """Panel may build a page, and call its handlers, on any thread; `attempt` leads to `loop`."""

    def __init__(self, state: State, loop: asyncio.AbstractEventLoop) -> None:
        self._loop = loop
        self.store = Store(state)
        self.jobs = Jobs(self.store)
        self.player = Player(self.store, self.jobs)
        self.intake = Intake(self.store, self.jobs, self.player)

    def attempt(self, action: Callable[..., object], *arguments: Any) -> None:
        """Do what the user asked for, on the loop; if that fails, the page says why."""

        def act() -> None:
            try:
                action(*arguments)
            except Exception as error:
                self.store.fail(error)
            self.store.touch()  # the control waits for a frame, to show what became of its value

        self._loop.call_soon_threadsafe(act)

    def close(self) -> None:
        self.attempt(self.jobs.close)
