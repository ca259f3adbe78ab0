"""A time budget for many runs, which also tells how far the whole is."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import copy_context

from ..progress import report, reporting
from .trials import Progress

_HELD = 0.5  # seconds; a report that takes longer was held, as for a tab that is away


class OutOfTime(Exception):
    """Ends the runs under way."""


class Budget:
    """`seconds` for at most `runs` runs. Time in which a watcher holds the work is not counted."""

    def __init__(self, seconds: float, runs: int, progress: Progress | None) -> None:
        self.seconds = seconds
        self._runs, self._done, self._progress = runs, 0, progress
        self._start, self._watchers = time.monotonic(), copy_context()

    @property
    def used(self) -> float:
        return time.monotonic() - self._start

    @contextmanager
    def until(self, used: float, stage: str) -> Iterator[None]:
        """The work in this block raises `OutOfTime` once so many seconds of the budget are used."""

        def check(*_: object) -> None:
            if self.used > used:
                raise OutOfTime
            self._report(stage)

        with reporting(check):
            check()
            yield

    def count_run(self, *_: int) -> None:
        """Also checks the time, for runs in other processes, which report nothing."""
        self._done += 1
        if self._progress:
            self._progress(self._done, self._runs)
        report("Training", 0.0)

    def finish(self) -> None:
        if self._progress:
            self._progress(self._runs, self._runs)

    def _report(self, stage: str) -> None:
        share = min(max(self.used / self.seconds, self._done / self._runs), 1.0)
        before = time.monotonic()
        self._watchers.copy().run(report, stage, share)
        if (held := time.monotonic() - before) > _HELD:
            self._start += held
