"""All of a tab's background work. It can be watched, held and cancelled; its failures are shown."""

from __future__ import annotations

import asyncio
import threading
import time
from collections.abc import Callable, Coroutine
from concurrent.futures import CancelledError, Future
from typing import Any

import seqlvq

from .memory import Account
from .state import Activity
from .store import Store

TICK = 0.25  # seconds between two looks at the jobs' progress
SLOW = 0.4  # seconds, after which work that is usually quick shows itself


class Job:
    """What work on a thread sees of its job."""

    def __init__(self, awake: threading.Event) -> None:
        self.cancelled = threading.Event()
        self._awake = awake
        self.begin("")

    def begin(self, title: str, delay: float = 0) -> None:
        """The page shows the work from now on, after `delay`; without a `title`, not at all."""
        self.title, self._due = title, time.monotonic() + delay
        self._stage, self._share, self._count = "", 0.0, ""
        self.time_anew()

    def time_anew(self) -> None:
        """Base the time left on what happens from now on."""
        self._mark = time.monotonic(), self._share

    def count(self, done: int, total: int) -> None:
        self._count = f"{done:,} of {total:,}"
        self.report(self._stage, done / total)

    def report(self, stage: str, share: float) -> None:
        while not self._awake.wait(TICK) and not self.cancelled.is_set():
            pass
        if self.cancelled.is_set():
            raise CancelledError
        restarts = not self._share or (stage != self._stage and share < self._share / 2)
        self._stage, self._share = stage, float(share if restarts else max(share, self._share))
        if restarts:
            self.time_anew()

    def activity(self) -> Activity | None:
        now, (since, start), share = time.monotonic(), self._mark, self._share
        if not self.title or now < self._due:
            return None
        measurable = share > start and now - since > 1
        left = round((1 - share) * (now - since) / (share - start)) if measurable else None
        return Activity(self.title, round(share, 2) if share else None, self._count, left)


class Jobs:
    """A job is a coroutine on the server's loop, which hands its slow parts to `run`."""

    def __init__(self, store: Store, account: Account) -> None:
        self._store, self.account = store, account
        self._jobs: dict[asyncio.Task | None, Job] = {}
        self._of_page: set[asyncio.Task] = set()
        self._awake = threading.Event()
        self._awake.set()
        self._tick: asyncio.TimerHandle | None = None

    def start(self, work: Coroutine, title: str = "", delay: float = 0) -> asyncio.Task:
        """With a `title`, the page shows the job's progress, and it replaces one of that title."""
        self.cancel(title)
        task = asyncio.ensure_future(work)
        self._jobs[task] = Job(self._awake)
        self._jobs[task].begin(title, delay)
        task.add_done_callback(self._finish)
        self._show()
        return task

    @property
    def current(self) -> Job:
        return self._jobs[asyncio.current_task()]

    async def run[Result](
        self, work: Callable[..., Result], /, *arguments: Any, **named: Any
    ) -> Result:
        """`work` on a thread. If the job is cancelled, the engine stops at its next report."""
        return await self._on_thread(lambda: work(*arguments, **named), self.current)

    async def run_for[Result](self, purpose: str, title: str, work: Callable[[], Result]) -> Result:
        """`run` for what is shown only if it is slow, and whose memory stays claimed."""
        job = self.current
        job.begin(title, SLOW)
        self._show()
        try:
            return await self._on_thread(work, purpose)
        finally:
            job.begin("")
            self._show()

    def cancel(self, title: str) -> None:
        for task, job in self._jobs.items():
            if task and title and job.title == title:
                job.begin("")
                task.cancel()
        self._show()

    def start_for_page(self, work: Coroutine, title: str, delay: float = 0) -> None:
        """`start` for work whose result only the present page can take, such as a download."""
        self._of_page.add(self.start(work, title, delay))

    def hold(self) -> None:
        """The page has gone. All other work waits at its next report, until `wake`."""
        for task in self._of_page:
            task.cancel()
        self._awake.clear()

    def wake(self) -> None:
        for job in self._jobs.values():
            job.time_anew()
        self._awake.set()
        self._show()

    def close(self) -> None:
        for task in filter(None, self._jobs):
            task.cancel()

    async def _on_thread[Result](self, work: Callable[[], Result], purpose: object) -> Result:
        job, claims = self.current, dict[int, int]()
        result: Future[Result] = Future()
        result.set_running_or_notify_cancel()

        def grant(nbytes: int, advice: str) -> None:
            """A sweep's threads each train one run at a time."""
            if job.cancelled.is_set():
                raise CancelledError
            thread = threading.get_ident()
            claims[thread] = max(nbytes, claims.get(thread, 0))
            self.account.claim(purpose, sum(claims.copy().values()), advice)

        def call() -> None:
            try:
                with seqlvq.reporting(job.report), seqlvq.limits.granting(grant):
                    result.set_result(work())
            except Exception as error:
                result.set_exception(error)

        threading.Thread(target=call, name="seqlvq-job", daemon=True).start()
        return await asyncio.wrap_future(result)

    def _show(self) -> None:
        """Bring the state's activities up to date, now and for as long as there are any."""
        titled = [job for job in self._jobs.values() if job.title]
        self._store.set(activities=tuple(filter(None, (job.activity() for job in titled))))
        if self._tick:
            self._tick.cancel()
        if titled and self._awake.is_set():
            self._tick = asyncio.get_running_loop().call_later(TICK, self._show)

    def _finish(self, task: asyncio.Task) -> None:
        job = self._jobs.pop(task)
        job.cancelled.set()
        self._of_page.discard(task)
        self.account.release(job)
        self._show()
        if not task.cancelled() and isinstance(error := task.exception(), Exception):
            self._store.fail(error)
