"""How much input seqlvq accepts. Each limit is checked before anything large is allocated."""

from collections.abc import Iterable, Sized
from numbers import Integral
from typing import Any

from .errors import InputError

FILE_BYTES = 200 * 2**20
UPLOAD_BYTES = 50 * 2**20
MODEL_BYTES = 2**31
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
HISTORY_SNAPSHOTS = 500
HISTORY_BYTES = 32 * 2**20


def check(count: int, limit: int, what: str, advice: str) -> None:
    """Refuse `count` of `what` if that is above `limit`, and say what to do."""
    if count > limit:
        raise InputError(f"{count:,} {what} are more than the limit of {limit:,}. {advice}")


def whole_number(name: str, value: Any, low: int, high: int) -> int:
    """`value`, if it is a whole number from `low` to `high`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(f"{name} must be a whole number from {low} to {high}, not {value!r:.40}.")
    return int(value)


def parse_whole(name: str, text: str, low: int, high: int) -> int:
    """`whole_number` for what was typed."""
    return whole_number(name, int(text) if text.isdecimal() and len(text) < 20 else text, low, high)


def check_lengths(sequences: Iterable[Sized]) -> None:
    longest = max(map(len, sequences), default=0)
    check(longest, LENGTH, "symbols in one sequence", "Cut it into windows.")
