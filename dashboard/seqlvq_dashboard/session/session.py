"""One browser tab's store, commands and background work, which outlive the tab's connection."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from typing import Any

from .intake import Intake
from .jobs import Jobs
from .memory import Account, Budget
from .player import Player
from .state import State
from .store import Store


class Session:
    """Panel may call a page's handlers on any thread; `attempt` leads to `loop`."""

    def __init__(
        self, state: State, loop: asyncio.AbstractEventLoop, account: Account | None = None
    ) -> None:
        self._loop, self.closed = loop, False
        self.store = Store(state)
        self.jobs = Jobs(self.store, account or Budget().open())
        self.player = Player(self.store, self.jobs)
        self.intake = Intake(self.store, self.jobs, self.player)

    def attempt(self, action: Callable[..., object], *arguments: Any, control: str = "") -> None:
        """Do what the user asked for, on the loop; if that fails, the page says why."""

        def act() -> None:
            if self.closed:
                return
            try:
                self.store.move_on(control)
                action(*arguments)
            except Exception as error:
                self.store.fail(error, control)
            self.store.touch()  # the control waits for a frame, to show what became of its value

        self._loop.call_soon_threadsafe(act)

    def on_loop(self, work: Callable[[], Any]) -> Any:
        """For a job's thread: what `work` returns, once the loop has run it."""

        async def call() -> Any:
            return work()

        return asyncio.run_coroutine_threadsafe(call(), self._loop).result()

    def sleep(self) -> None:
        """The page has gone. Nothing is worked on until `wake`."""
        self.player.rest()
        self.intake.update(received=None)
        self.jobs.hold()

    def wake(self) -> None:
        self.jobs.wake()
        self.store.touch()

    def close(self) -> None:
        self.closed = True
        self.jobs.close()
