"""Refusing bad settings and jobs that would not fit in memory."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

import numpy as np

from .. import limits
from ..errors import InputError

STATES = 256
FEATURE_CELLS = 150_000_000


def check_whole(name: str, value: Any, low: int, high: int) -> None:
    if not (isinstance(value, Integral) and low <= int(value) <= high):
        raise InputError(f"{name} must be a whole number from {low} to {high:,}, not {value!r}.")


def check_real(name: str, value: Any, low: float, high: float = math.inf) -> None:
    if not (isinstance(value, Real) and low <= float(value) <= high):
        raise InputError(f"{name} must be a number from {low:g} to {high:,g}, not {value!r}.")


def check_choice(name: str, value: Any, choices: Collection[str]) -> None:
    if not (isinstance(value, str) and value in choices):
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")


def generator(random_state: Any) -> np.random.Generator:
    try:
        return np.random.default_rng(random_state)
    except (TypeError, ValueError):
        message = f"random_state must be None or a whole number from 0, not {random_state!r}."
        raise InputError(message) from None


def check_features(*shape: int) -> None:
    advice = "Use fewer sequences, states or symbols, or another kernel."
    limits.check(math.prod(map(int, shape)), FEATURE_CELLS, "values to hold at once", advice)


def check_matrix(rows: int, columns: int) -> None:
    advice = "Use fewer sequences, or a part of them at a time."
    limits.check(rows * columns, limits.MATRIX_CELLS, "pairs of sequences", advice)
