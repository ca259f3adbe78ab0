"""Refusing bad settings and jobs that would not fit in memory."""

import math
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from .. import limits
from ..errors import InputError
from .options import KernelArguments

FEATURE_CELLS = 150_000_000


class Configured(BaseEstimator):
    """An estimator whose arguments are declared in `KernelArguments`."""

    def check_parameters(self) -> None:
        given = self.get_params(deep=False)
        if given.get("scale") == "auto":
            del given["scale"]
        KernelArguments(**{name: given[name] for name in KernelArguments.names() if name in given})

    def plain_parameters(self) -> dict[str, Any]:
        """The arguments that bear on the result and are plain values, for a file or a script."""
        given = self.get_params(deep=False).items()
        values = {
            k: v.item() if isinstance(v, np.generic) else v for k, v in given if k != "n_jobs"
        }
        return {
            k: v
            for k, v in values.items()
            if k != "hmm" and isinstance(v, str | int | float | None)
        }


def generator(random_state: Any) -> np.random.Generator:
    try:
        return np.random.default_rng(random_state)
    except TypeError, ValueError:
        message = f"random_state must be None or a whole number from 0, not {random_state!r}."
        raise InputError(message) from None


def check_features(*shape: int) -> None:
    advice = "Use fewer sequences, states or symbols, or another kernel."
    values = math.prod(map(int, shape))
    limits.check(values, FEATURE_CELLS, "values to hold at once", advice)
    limits.request(16 * values, advice)  # doubles, and one copy of them


def check_matrix(rows: int, columns: int) -> None:
    advice = "Use fewer sequences, or a part of them at a time."
    limits.check(rows * columns, limits.MATRIX_CELLS, "pairs of sequences", advice)
    limits.request(8 * rows * columns, advice)
