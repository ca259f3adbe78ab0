"""Ctrl-C, SIGTERM and SIGHUP set a flag that the work checks.

An exception at just any point could land in compiled code, or in the middle of saving.
"""

import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager

PATIENCE = 1.0  # seconds for work that checks nothing, such as reading a file


@contextmanager
def stoppable() -> Iterator[Callable[[], None]]:
    """Gives the check, for any thread. After a signal, the block ends in `KeyboardInterrupt`."""
    asked, overdue = threading.Event(), threading.Event()

    def insist() -> None:
        overdue.set()
        signal.raise_signal(signal.SIGINT)

    def receive() -> None:
        if overdue.is_set():
            overdue.clear()
            raise KeyboardInterrupt
        if not asked.is_set():
            asked.set()
            timer.start()

    def check() -> None:
        if asked.is_set():
            raise CancelledError

    timer = threading.Timer(PATIENCE, insist)
    with _handled(receive):
        try:
            yield check
        except CancelledError:
            if not asked.is_set():
                raise
        finally:
            timer.cancel()
    if asked.is_set():
        raise KeyboardInterrupt


@contextmanager
def unstoppable() -> Iterator[None]:
    """Signals pass this block by, except for what is `stoppable` within it."""
    with _handled(lambda: None):
        yield


@contextmanager
def _handled(receive: Callable[[], None]) -> Iterator[None]:
    numbers = [signal.SIGINT, signal.SIGTERM]
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup
        numbers.append(signal.SIGHUP)
    before = {number: signal.signal(number, lambda *_: receive()) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
