"""Watching, holding and cancelling slow work."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar, copy_context
from functools import wraps
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from .threads import parallel_map

PAUSE_CELLS = 2**22
"""Steps of an inner loop after which an `interruptible` yields: well below a second's work."""

_callback: ContextVar[Callable[[str, float], object] | None] = ContextVar("progress", default=None)


@contextmanager
def reporting(callback: Callable[[str, float], object]) -> Iterator[None]:
    """Have the work in this block call `callback(stage, share done)`, several times a second.

    Any of the work's threads may call it, but one at a time. The work waits while it does not
    return, and an exception raised in it cancels the work.
    """
    token = _callback.set(callback)
    try:
        yield
    finally:
        _callback.reset(token)


def report(stage: str, share: float) -> None:
    if callback := _callback.get():
        callback(stage, share)


def checking(check: Callable[[], object]) -> AbstractContextManager[None]:
    """Call `check`, which may raise to cancel, before each report of the work in this block."""
    outer = _callback.get()

    def checked(stage: str, share: float) -> None:
        check()
        if outer:
            outer(stage, share)

    return reporting(checked)


@contextmanager
def reporting_between(start: float, end: float, stage: str = "") -> Iterator[None]:
    """Report the work in this block as that stretch of a longer job."""
    outer = _callback.get()

    def scaled(own_stage: str, share: float) -> None:
        if outer:
            outer(stage or own_stage, start + share * (end - start))

    token = _callback.set(outer and scaled)
    try:
        yield
    finally:
        _callback.reset(token)


def as_part(stage: str, part: int, parts: int) -> AbstractContextManager[None]:
    """`reporting_between` for one of a job's equal parts."""
    return reporting_between(part / parts, (part + 1) / parts, stage)


def stretches(*sizes: float) -> list[AbstractContextManager[None]]:
    """`reporting_between` for each of a job's parts, which have these sizes."""
    total = sum(sizes) or 1.0
    ends = [0.0, *(min(end / total, 1.0) for end in accumulate(sizes))]
    return [reporting_between(start, end) for start, end in pairwise(ends)]


class Team:
    """A job of `count` equal parts, which several threads do and report as one."""

    def __init__(self, stage: str, count: int) -> None:
        self._stage, self._context, self._outer = stage, copy_context(), _callback.get()
        self._shares, self._done = [0.0] * count, 0.0
        self._lock = threading.Lock()

    def do[Result](self, part: int, function: Callable[..., Result], *arguments: Any) -> Result:
        """`function(*arguments)` as that part, on this thread but in the job's context."""

        def work() -> Result:
            with reporting(lambda _, share: self._advance(part, share)):
                self._advance(part, 0.0)
                result = function(*arguments)
            self._advance(part, 1.0)
            return result

        return self._context.copy().run(work)

    def _advance(self, part: int, share: float) -> None:
        with self._lock:
            self._done += share - self._shares[part]
            self._shares[part] = share
            if self._outer:
                self._outer(self._stage, min(max(self._done / len(self._shares), 0.0), 1.0))

    def __reduce__(self) -> tuple[type, tuple]:
        return Team, (self._stage, len(self._shares))  # another process has nobody to report to


def tracked_map[Item, Result](
    stage: str, function: Callable[[Item], Result], items: Sequence[Item], n_jobs: int | None
) -> list[Result]:
    """`parallel_map` that reports how far it is."""
    if _callback.get() is None:
        return parallel_map(function, items, n_jobs)
    team = Team(stage, len(items))
    return parallel_map(lambda k: team.do(k, function, items[k]), range(len(items)), n_jobs)


def interruptible(stage: str) -> Callable[[Callable[..., Iterator[float]]], Callable[..., None]]:
    """For a compiled loop that can take long, and that yields its share done now and then.

    Each is reported. Its last argument, which callers leave out, is a flag: once `stop[0]` is set,
    it must return. Merely dropping a compiled generator would leak its arrays.
    """

    def decorate(function: Callable[..., Iterator[float]]) -> Callable[..., None]:
        @wraps(function)
        def call(*arguments: Any) -> None:
            stop = np.zeros(1, np.bool_)
            shares = function(*arguments, stop)
            for share in shares:
                try:
                    report(stage, share)
                except BaseException:
                    stop[0] = True
                    next(shares, None)
                    raise

        return call

    return decorate
