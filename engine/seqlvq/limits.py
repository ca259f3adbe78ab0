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
SWEEP_RUNS = 2_000
HISTORY_SNAPSHOTS = 500
HISTORY_BYTES = 32 * 2**20


def check(count: int, limit: int, what: str, advice: str) -> None:
    """Refuse `count` of `what` if that is above `limit`, and say what to do."""
    if count > limit:
        raise InputError(f"{count:,} {what} are more than the limit of {limit:,}. {advice}")


def check_epochs(epochs: Any) -> None:
    if not isinstance(epochs, Integral) or not 0 <= int(epochs) <= EPOCHS:
        raise InputError(f"epochs must be a whole number from 0 to {EPOCHS:,}, not {epochs!r}.")


def check_lengths(sequences: Iterable[Sized]) -> None:
    longest = max(map(len, sequences), default=0)
    check(longest, LENGTH, "symbols in one sequence", "Cut it into windows.")
