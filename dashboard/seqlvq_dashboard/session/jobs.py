"""All of a tab's background work: it can be watched and cancelled, and its failures are shown."""

from __future__ import annotations

import asyncio
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import CancelledError, Future
from dataclasses import dataclass, field
from typing import Any, TypeVar

import seqlvq

from .state import Activity
from .store import Store

Result = TypeVar("Result")


@dataclass(eq=False)
class Job:
    """What work on a thread sees of its job."""

    show: Callable[[float, str], object]
    cancelled: threading.Event = field(default_factory=threading.Event)
    _tenths: int = 0

    def count(self, done: int, total: int) -> None:
        self._check()
        self.show(done / total, f"{done:,} of {total:,}")

    def report(self, stage: str, share: float) -> None:
        self._check()
        if int(share * 10) != self._tenths:
            self._tenths = int(share * 10)
            self.show(share, "")

    def _check(self) -> None:
        if self.cancelled.is_set():
            raise CancelledError


class Jobs:
    """A job is a coroutine on the server's loop, which hands its slow parts to `run`."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._jobs: dict[asyncio.Task | None, Job] = {}
        self._titled: dict[str, asyncio.Task] = {}

    def start(self, work: Coroutine, title: str = "") -> asyncio.Task:
        """With a `title`, the page shows the job's progress, and it replaces one of that title."""
        self.cancel(title)
        task, loop = asyncio.ensure_future(work), asyncio.get_running_loop()

        def show(share: float, count: str) -> None:
            if title:
                loop.call_soon_threadsafe(self._show, task, Activity(title, share, count))

        self._jobs[task] = Job(show)
        task.add_done_callback(lambda _: self._finish(task, title))
        if title:
            self._titled[title] = task
            self._store.set(activities=(*self._store.state.activities, Activity(title)))
        return task

    @property
    def current(self) -> Job:
        return self._jobs[asyncio.current_task()]

    async def run(self, work: Callable[..., Result], /, *arguments: Any, **named: Any) -> Result:
        """`work` on a thread. If the job is cancelled, the engine stops at its next report."""
        job = self.current
        result: Future[Result] = Future()
        result.set_running_or_notify_cancel()

        def call() -> None:
            try:
                with seqlvq.reporting(job.report):
                    result.set_result(work(*arguments, **named))
            except Exception as error:
                result.set_exception(error)

        threading.Thread(target=call, name="seqlvq-job", daemon=True).start()
        return await asyncio.wrap_future(result)

    def cancel(self, title: str) -> None:
        if task := self._forget(title):
            task.cancel()

    def close(self) -> None:
        for task in filter(None, self._jobs):
            task.cancel()

    def _show(self, task: asyncio.Task, now: Activity) -> None:
        if self._titled.get(now.title) is task:
            shown = self._store.state.activities
            self._store.set(activities=tuple(now if a.title == now.title else a for a in shown))

    def _forget(self, title: str) -> asyncio.Task | None:
        shown = self._store.state.activities
        self._store.set(activities=tuple(a for a in shown if a.title != title))
        return self._titled.pop(title, None)

    def _finish(self, task: asyncio.Task, title: str) -> None:
        self._jobs.pop(task).cancelled.set()
        if self._titled.get(title) is task:
            self._forget(title)
        if not task.cancelled() and isinstance(error := task.exception(), Exception):
            self._store.fail(error)
