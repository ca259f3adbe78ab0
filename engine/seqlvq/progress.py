"""Watching and cancelling slow work."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from .threads import parallel_map

Item = TypeVar("Item")
Result = TypeVar("Result")

_callback: ContextVar[Callable[[str, float], object] | None] = ContextVar("progress", default=None)


@contextmanager
def reporting(callback: Callable[[str, float], object]) -> Iterator[None]:
    """Have the work in this block call `callback(stage, share of that stage done)`.

    It is called on this thread alone. An exception raised in it cancels the work.
    """
    token = _callback.set(callback)
    try:
        yield
    finally:
        _callback.reset(token)


def report(stage: str, share: float) -> None:
    if callback := _callback.get():
        callback(stage, share)


@contextmanager
def as_part(stage: str, part: int, parts: int) -> Iterator[None]:
    """Report the work in this block as one of the equal parts of a longer stage."""
    outer = _callback.get()
    with reporting(lambda _, share: outer and outer(stage, (part + share) / parts)):
        yield


def tracked_map(
    stage: str, function: Callable[[Item], Result], items: Sequence[Item], n_jobs: int | None
) -> list[Result]:
    """`parallel_map` that reports before each item."""

    def work(index: int) -> Result:
        report(stage, index / len(items))
        return function(items[index])

    report(stage, 0.0)
    return parallel_map(work, range(len(items)), n_jobs)
