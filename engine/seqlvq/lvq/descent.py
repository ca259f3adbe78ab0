"""The gradient rule's step: Adam on log costs, with a prior that shares evidence between edits.

A log cost moves by the sum of several terms: one for all gaps or all replacements, one for each
of its two symbols, one of its own, and with a matrix per class one for that class. All but the
first pay a quadratic penalty, so an edit that the data say little about follows its kind. The
opening and the extension each have one term, which all classes share.
"""

from dataclasses import dataclass

import numpy as np

from ..alignment.costs import AFFINE_COSTS, CodedCosts

GRID = 64  # published costs are multiples of about 1/64 of their mean, which integer lanes need
_MOMENTUM, _MEMORY = 0.5, 0.9
_HALVING = 10  # the step size has halved after this many steps
_CLASS_PENALTY = 10.0  # a class leaves the common matrix only on firmer evidence
_AFFINE_PENALTY = 1.0
# With affine gaps, the level of the gaps against the replacements decides whether a mismatch scores
# above or below 0, and so how much is aligned at all. A full step in it overshoots.
_AFFINE_LEVEL_STEP = 0.2


@dataclass(frozen=True, eq=False)
class Descent:
    """Everything that the next step needs."""

    costs: np.ndarray  # a row of `Costs.values` for each matrix, before rounding to the grid
    moments: np.ndarray  # (3, terms): each term's value, and Adam's two running means
    steps: int = 0

    def __post_init__(self) -> None:
        self.costs.flags.writeable = self.moments.flags.writeable = False

    @classmethod
    def start(cls, costs: np.ndarray) -> Descent:
        return cls(costs, np.zeros((3, len(_terms(costs)[1])), np.float32))

    def with_costs(self, edited: np.ndarray, cost: float) -> Descent:
        return Descent(np.where(edited, cost, self.costs), self.moments, self.steps)

    def step(
        self, gradient: np.ndarray, used: int, freeze: str, rate: float, prior: float
    ) -> Descent:
        """Follow `gradient`, taken by the costs, on the `free_costs`."""
        free, edits = free_costs(self.costs, used, freeze), _edits(self.costs, used)
        kinds, penalties = _terms(self.costs)
        values, mean, square = self.moments.astype(np.float64)
        by_log = (gradient * self.costs * free).ravel()
        slope = sum(np.bincount(terms, by_log[places], len(values)) for places, terms in kinds)
        slope = slope + prior * penalties * values

        # The prior's curvature joins Adam's divisor: a weak gradient then makes a small step.
        change, mean, square = adam(slope, mean, square, self.steps, rate, prior * penalties * rate)
        change[2 : 2 + _size(self.costs)] /= 2  # each cost has two symbols
        if self.costs[:, -len(AFFINE_COSTS) :].any():
            change[[0, 1, 1 + _size(self.costs)]] *= _AFFINE_LEVEL_STEP  # both kinds, and the gap

        by_cost = sum(np.bincount(places, change[terms], free.size) for places, terms in kinds)
        moved = self.costs * np.exp(by_cost).reshape(free.shape)
        typical = mean_edit(self.costs, used)
        if freeze == "nothing":  # only ratios matter, so fix the scale
            moved *= typical / (moved[:, edits].mean() or 1.0)
        costs = np.where(free, np.clip(moved, typical / 100, typical * 100), self.costs)
        return Descent(costs, np.array([values + change, mean, square], np.float32), self.steps + 1)

    def published(self, used: int, freeze: str, current: np.ndarray) -> np.ndarray:
        """The free costs on the grid; the others as they are in `current`."""
        free = free_costs(self.costs, used, freeze)
        return np.where(free, on_grid(self.costs, mean_edit(self.costs, used)), current)


def on_grid(costs: np.ndarray, typical: float) -> np.ndarray:
    """Each cost as a positive multiple of a power of 2 that is about `typical` / `GRID`."""
    unit = 2.0 ** np.round(np.log2(typical)) / GRID
    return np.maximum(np.round(costs / unit), 1) * unit


def mean_edit(costs: np.ndarray, used: int) -> float:
    """The mean cost of an edit among the first `used` symbols; 1 if all are free of charge."""
    return costs[:, _edits(costs, used)].mean() or 1.0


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


def free_costs(costs: np.ndarray, used: int, freeze: str) -> np.ndarray:
    """`free_entries` for rows of `Costs.values`.

    The opening and the extension count as gaps. One that is 0 stays 0, so that global alignment
    stays global.
    """
    free = np.tile(_edits(costs, used, freeze), (len(costs), 1))
    free[:, -len(AFFINE_COSTS) :] = (costs[:, -len(AFFINE_COSTS) :] > 0) & (freeze != "gaps")
    return free


def _size(costs: np.ndarray) -> int:
    return len(CodedCosts.of(costs[0]).matrix)


def _edits(costs: np.ndarray, used: int, freeze: str = "nothing") -> np.ndarray:
    return np.append(free_entries(_size(costs), used, freeze), [False] * len(AFFINE_COSTS))


def _terms(costs: np.ndarray) -> tuple[list[tuple[np.ndarray, np.ndarray]], np.ndarray]:
    """Each kind of term, as flat positions in `costs` and their terms; and each term's penalty."""
    matrices, size, affine = len(costs), _size(costs), len(AFFINE_COSTS)
    places = np.arange(costs.size).reshape(costs.shape)
    owner, row, column = np.indices((matrices, size, size)).reshape(3, -1)
    low, high = np.minimum(row, column), np.maximum(row, column)
    pair, pairs = high * (high + 1) // 2 + low, size * (size + 1) // 2
    indices = [(high == size - 1).astype(np.int64), 2 + low, 2 + high, 2 + size + pair]
    penalties = [np.zeros(2), np.ones(size + pairs)]
    if matrices > 1:
        indices.append(2 + size + pairs * (1 + owner) + pair)
        penalties.append(np.full(matrices * pairs, _CLASS_PENALTY))
    entries, last = places[:, :-affine].ravel(), sum(map(len, penalties)) + np.arange(affine)
    kinds = [(entries, index) for index in indices]
    kinds.append((places[:, -affine:].ravel(), np.tile(last, matrices)))
    return kinds, np.concatenate([*penalties, np.full(affine, _AFFINE_PENALTY)])
