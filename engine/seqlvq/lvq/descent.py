"""The gradient rule's step: Adam on log costs, with a prior that shares evidence between edits.

A log cost moves by the sum of several terms: one for all gaps or all replacements, one for each
of its two symbols, one of its own, and with a matrix per class one for that class. All but the
first pay a quadratic penalty, so an edit that the data say little about follows its kind.
"""

from dataclasses import dataclass

import numpy as np

GRID = 64  # published costs are multiples of about 1/64 of their mean, which integer lanes need
_MOMENTUM, _MEMORY = 0.5, 0.9
_HALVING = 10  # the step size has halved after this many steps
_CLASS_PENALTY = 10.0  # a class leaves the common matrix only on firmer evidence


@dataclass(frozen=True, eq=False)
class Descent:
    """Everything that the next step needs."""

    costs: np.ndarray  # (matrices, K+1, K+1), before rounding to the grid
    moments: np.ndarray  # (3, terms): each term's value, and Adam's two running means
    steps: int = 0

    def __post_init__(self) -> None:
        self.costs.flags.writeable = self.moments.flags.writeable = False

    @classmethod
    def start(cls, costs: np.ndarray) -> "Descent":
        return cls(costs, np.zeros((3, len(_terms(costs.shape)[1])), np.float32))

    def with_costs(self, edited: np.ndarray, cost: float) -> "Descent":
        return Descent(np.where(edited, cost, self.costs), self.moments, self.steps)

    def _typical(self, used: int) -> float:
        return self.costs[:, free_entries(self.costs.shape[1], used)].mean() or 1.0

    def step(
        self, gradient: np.ndarray, used: int, freeze: str, rate: float, prior: float
    ) -> "Descent":
        """Follow `gradient`, taken by the costs, on the `free_entries`."""
        free = free_entries(self.costs.shape[1], used, freeze)
        indices, penalties = _terms(self.costs.shape)
        values, mean, square = self.moments.astype(np.float64)
        by_log = (gradient * self.costs * free).ravel()
        slope = sum(np.bincount(index, by_log, len(values)) for index in indices)
        slope = slope + prior * penalties * values

        # The prior's curvature joins Adam's divisor: a weak gradient then makes a small step.
        change, mean, square = adam(slope, mean, square, self.steps, rate, prior * penalties * rate)
        change[2 : 2 + len(free)] /= 2  # each cost has two symbols

        moved = self.costs * np.exp(sum(change[i] for i in indices)).reshape(self.costs.shape)
        typical = self._typical(used)
        if freeze == "nothing":  # only ratios matter, so fix the scale
            moved *= typical / (moved[:, free].mean() or 1.0)
        costs = np.where(free, np.clip(moved, typical / 100, typical * 100), self.costs)
        return Descent(costs, np.array([values + change, mean, square], np.float32), self.steps + 1)

    def published(self, used: int, freeze: str, current: np.ndarray) -> np.ndarray:
        """The free costs on the grid; the others as they are in `current`."""
        unit = 2.0 ** np.round(np.log2(self._typical(used))) / GRID
        free = free_entries(self.costs.shape[1], used, freeze)
        return np.where(free, np.maximum(np.round(self.costs / unit), 1) * unit, current)


def adam(
    slope: np.ndarray,
    mean: np.ndarray,
    square: np.ndarray,
    taken: int,
    rate: float,
    damping: np.ndarray | float,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The change after `taken` earlier steps, at a falling rate, and the new running means."""
    mean = _MOMENTUM * mean + (1 - _MOMENTUM) * slope
    square = _MEMORY * square + (1 - _MEMORY) * slope**2
    divisor = np.sqrt(square / (1 - _MEMORY ** (taken + 1))) + damping + 1e-12
    change = -rate / (1 + taken / _HALVING) * mean / (1 - _MOMENTUM ** (taken + 1)) / divisor
    return change, mean, square


def free_entries(size: int, used: int, freeze: str = "nothing") -> np.ndarray:
    """Mask of the costs that may learn: never a match, and never what `freeze` names.

    Only the first `used` symbols occur in training. A given matrix may know further ones, whose
    presence must change nothing.
    """
    gap = np.arange(size) == size - 1
    known, gaps = gap | (np.arange(size) < used), gap | gap[:, None]
    allowed = {"nothing": True, "gaps": ~gaps, "replacements": gaps}[freeze]
    return known & known[:, None] & ~np.eye(size, dtype=bool) & allowed


def _terms(shape: tuple[int, ...]) -> tuple[list[np.ndarray], np.ndarray]:
    """For each kind of term, every entry's index into the terms; and each term's penalty."""
    matrices, size, _ = shape
    owner, row, column = np.indices(shape).reshape(3, -1)
    low, high = np.minimum(row, column), np.maximum(row, column)
    pair, pairs = high * (high + 1) // 2 + low, size * (size + 1) // 2
    indices = [(high == size - 1).astype(np.int64), 2 + low, 2 + high, 2 + size + pair]
    penalties = [np.zeros(2), np.ones(size + pairs)]
    if matrices > 1:
        indices.append(2 + size + pairs * (1 + owner) + pair)
        penalties.append(np.full(matrices * pairs, _CLASS_PENALTY))
    return indices, np.concatenate(penalties)
