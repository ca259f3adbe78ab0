"""How much input seqlvq accepts. Each limit is checked before anything large is allocated."""

import os
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from contextvars import ContextVar
from numbers import Integral
from typing import Any

from .errors import InputError

FILE_BYTES = 200 * 2**20
UPLOAD_BYTES = 50 * 2**20
MODEL_UPLOAD_BYTES = 250 * 2**20
MODEL_BYTES = 2**31
MEMORY_GB = 4  # unless SEQLVQ_MEMORY_GB says otherwise
ROWS = 1_000_000
LENGTH = 20_000
SYMBOLS = 2_000
CLASSES = 500
LANDMARKS = 10_000
COSTS = 5_000_000
TRAINING_COST = 1e20  # training sums costs in single precision
EPOCHS = 100_000
EPOCH_CELLS = 10**13  # a few minutes of work
MATRIX_CELLS = 400_000_000
SEED = 2**32 - 1
SWEEP_RUNS = 2_000
TUNING_TRIALS = 300
TUNING_SECONDS = 86_400
HISTORY_SNAPSHOTS = 500
HISTORY_BYTES = 32 * 2**20

_grant: ContextVar[Callable[[int, str], None] | None] = ContextVar("grant", default=None)


def check(count: int, limit: int, what: str, advice: str) -> None:
    """Refuse `count` of `what` if that is above `limit`, and say what to do."""
    if count > limit:
        raise InputError(f"{count:,} {what} are more than the limit of {limit:,}. {advice}")


def memory() -> int:
    """The bytes that one run may take."""
    text = os.environ.get("SEQLVQ_MEMORY_GB") or str(MEMORY_GB)
    return parse_whole("SEQLVQ_MEMORY_GB", text, 1, 100_000) * 10**9


def claim(nbytes: int, advice: str) -> None:
    """Refuse a job that needs more memory than the limit, or than `granting` can spare."""
    if nbytes > memory():
        raise InputError(
            f"This needs about {nbytes / 1e9:,.1f} GB of memory, more than the limit of "
            f"{memory() / 1e9:g} GB. {advice} SEQLVQ_MEMORY_GB sets the limit."
        )
    request(nbytes, advice)


def request(nbytes: int, advice: str) -> None:
    """Refuse only what `granting` cannot spare: for work that has a limit of another kind."""
    if grant := _grant.get():
        grant(nbytes, advice)


@contextmanager
def granting(grant: Callable[[int, str], None]) -> Iterator[None]:
    """Have each `claim` in this block ask `grant(bytes, advice)`, which may raise to refuse it."""
    token = _grant.set(grant)
    try:
        yield
    finally:
        _grant.reset(token)


def whole_number(name: str, value: Any, low: int, high: int) -> int:
    """`value`, if it is a whole number from `low` to `high`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(name, f" must be a whole number from {low} to {high}, not {value!r:.40}.")
    return int(value)


def parse_whole(name: str, text: str, low: int, high: int) -> int:
    """`whole_number` for what was typed."""
    return whole_number(name, int(text) if text.isdecimal() and len(text) < 20 else text, low, high)


def check_lengths(sequences: Iterable[Sized]) -> None:
    longest = max(map(len, sequences), default=0)
    check(longest, LENGTH, "symbols in one sequence", "Cut it into windows.")
