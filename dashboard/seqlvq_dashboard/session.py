"""One browser tab's store, player and background work, which all end with the tab."""

from __future__ import annotations

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError
from typing import Any

import seqlvq

from .files.intake import Intake
from .player import Player, Retry
from .state import Activity, Notice, State, Store

Progress = Callable[[int, int], None]


class Session:
    def __init__(self, state: State) -> None:
        self.store = Store(state)
        self.player = Player(self.store, self._offer_download)
        self.intake = Intake(self)

    def background(
        self,
        title: str,
        work: Callable[[Progress, threading.Event], Any],
        then: Callable[[Any], object],
    ) -> None:
        """Run `work(progress, cancel)` on a thread, and hand its result to `then` on the loop.

        The page shows the progress and a Cancel button. Once `cancel` is set, `progress` raises,
        and the result is dropped. Work under the same title is cancelled first.
        """
        loop, cancel, store = asyncio.get_running_loop(), threading.Event(), self.store

        def stop() -> None:
            cancel.set()
            store.set(activities=tuple(a for a in store.state.activities if a.cancel is not stop))

        def advance(done: int, total: int) -> None:
            now = Activity(title, done, total, stop)
            store.set(
                activities=tuple(now if a.cancel is stop else a for a in store.state.activities)
            )

        def progress(done: int, total: int) -> None:
            if cancel.is_set():
                raise CancelledError
            loop.call_soon_threadsafe(advance, done, total)

        def finish(result: Any, error: Exception | None) -> None:
            if not cancel.is_set():
                stop()
                self.attempt(then, result) if error is None else store.fail(error)

        def run() -> None:
            try:
                outcome = work(progress, cancel), None
            except Exception as error:
                outcome = None, error  # type: ignore[assignment]
            if not cancel.is_set():
                loop.call_soon_threadsafe(finish, *outcome)

        for activity in store.state.activities:
            if activity.title == title:
                activity.cancel()
        store.set(activities=(*store.state.activities, Activity(title, 0, 0, stop)))
        threading.Thread(target=run, name="seqlvq-background", daemon=True).start()

    def between_epochs(self, work: Callable[[], Any]) -> Callable[[], Any]:
        """`work` for a background thread to call, during which the run stands still."""
        loop = asyncio.get_running_loop()
        return lambda: asyncio.run_coroutine_threadsafe(
            self.player.with_run(lambda _: work()), loop
        ).result()

    def attempt(self, action: Callable[..., object], *arguments: Any) -> None:
        """Do what the user asked for; if that fails, the page says why."""
        try:
            action(*arguments)
        except Exception as error:
            self.store.fail(error)

    def close(self) -> None:
        self.player.close()
        for activity in self.store.state.activities:
            activity.cancel()

    def _offer_download(self, retry: Retry) -> None:
        def download() -> None:
            self.store.set(notice=None)
            self.background(
                "Downloading the chromosomes",
                lambda progress, _: seqlvq.data.fetch(progress),
                lambda _: retry("chromosomes"),
            )

        text = (
            "The real chromosomes do not come with seqlvq. "
            "Their 44 small files can be fetched from GitHub, once."
        )
        actions: dict[str, Callable[[], object]] = {
            "Download": download,
            "Use simulated ones": lambda: retry("chromosomes-simulated"),
        }
        self.store.set(notice=Notice(text, error=False, actions=actions))
