"""Substitution matrices such as BLOSUM62, whose scores are made into costs."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from ..errors import InputError, OptionName, listing
from .costs import Costs


@cache
def matrix_names() -> tuple[str, ...]:
    """The matrices that Biopython ships."""
    from Bio.Align import substitution_matrices

    return tuple(substitution_matrices.load())


def scores_of(matrix: Any) -> tuple[Sequence[str], np.ndarray]:
    """The symbols and scores of Biopython's matrix, or of the one that it has by this name."""
    from Bio.Align import substitution_matrices

    if isinstance(matrix, str) and matrix.upper() in matrix_names():
        matrix = substitution_matrices.load(matrix.upper())
    if not isinstance(matrix, substitution_matrices.Array) or matrix.ndim != 2:
        raise InputError(
            OptionName("start_costs"),
            f" must be costs, a Biopython matrix or one of {', '.join(matrix_names())}; "
            f"not {matrix!r:.40}.",
        )
    return list(matrix.alphabet), np.array(matrix)


def from_scores(
    symbols: Sequence[str], scores: np.ndarray, gap_penalty: float | None = None
) -> tuple[Costs, list[str]]:
    """Costs with the same optimal global alignments as the scores s, and notes on them.

        cost(a, b) = (s(a, a) + s(b, b)) / 2 - s(a, b)        gap(a) = s(a, a) / 2 + g

    The linear gap penalty g is by default minus the lowest score. A negative cost is raised to 0.
    """
    penalty = abs(min(scores.min(), 0) or 1) if gap_penalty is None else abs(gap_penalty)
    halves = scores.diagonal() / 2
    matrix = with_gaps(halves[:, None] + halves - scores, halves + penalty, halves + penalty)
    notes = [
        "Converted scores s to costs: (s(a,a) + s(b,b)) / 2 - s(a,b) for a replacement, "
        f"and s(a,a) / 2 + {penalty:g} for a gap."
    ]
    if raised := [symbols[row] for row in np.flatnonzero((matrix[:-1] < 0).any(axis=1)).tolist()]:
        notes.append(f"Raised negative costs to 0 for {listing(raised)}.")
    return Costs(symbols, matrix.clip(0)), notes


def with_gaps(replacements: np.ndarray, deletions: np.ndarray, insertions: np.ndarray) -> Any:
    """The whole cost matrix, with the gap last."""
    return np.block([[replacements, deletions[:, None]], [insertions, np.zeros(1)]])
