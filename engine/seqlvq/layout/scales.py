"""Ranges and ticks."""

import math

import numpy as np


def round_up(value: float) -> float:
    """The next round number, so that a colour scale seldom changes during a run."""
    if not value > 0:
        return 1.0
    power = 10.0 ** math.floor(math.log10(value))
    return power * next(s for s in (1, 1.5, 2, 3, 4, 5, 6, 8, 10) if s * power >= value * 0.999)


def round_limits(values: np.ndarray) -> tuple[float, float]:
    """A colour scale for a matrix that leaves out the extremes, above all the diagonal."""
    low, high = np.quantile(values[::3], [0.01, 0.99])
    step = round_up((high - low) / 6 if high - low > 1e-6 * abs(high) else abs(high) / 6)
    return low // step * step, (high // step + 1) * step


def centred_limits(values: np.ndarray) -> tuple[float, float]:
    """The same for values on both sides of 0."""
    reach = round_up(np.quantile(np.abs(values[::3]), 0.98))
    return -reach, reach


def shows_chance(lowest: float, chance: float) -> bool:
    """Whether an axis of accuracy reaches down to chance. From far below, that flattens curves."""
    return lowest - chance < 0.45


def numbered(count: int) -> tuple[list[float], list[int]]:
    """The places and numbers of up to about eight of `count` cells."""
    steps = (step * 10**power for power in range(6) for step in (1, 2, 5))
    step = next(step for step in steps if count <= 8 * step)
    numbers = list(range(step, count + 1, step))
    return [number - 0.5 for number in numbers], numbers


def mean_and_spread(runs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean and the standard deviation over the first axis. One run has no spread."""
    return runs.mean(axis=0), runs.std(axis=0, ddof=1 if len(runs) > 1 else 0)
