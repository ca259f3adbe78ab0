"""The shape of a hidden Markov model and its starting probabilities, taken from the data."""

import numpy as np

from ..data.alphabet import Encoded
from .probabilities import STOP, Counts, Probabilities

ERGODIC_STATES = 8
MOST_STATES = 64
LOOSE = 0.3  # the spread of a step, in states, when all lengths are equal
STICKY = 2  # an ergodic state starts by staying about twice as often as it leaves


def has_positions(data: Encoded, n_symbols: int) -> bool:
    """Whether symbols depend on how far along a sequence they stand.

    The yardstick is the same sequences, each rotated at random: that keeps their composition and
    their local patterns, which would fool a plain chi-squared test.
    """
    rng = np.random.default_rng(0)
    enough = 200_000 * len(data) // max(len(data.codes), 1) + 1
    data = data.take(rng.permutation(len(data))[: min(enough, 500)])
    n_bins = int(np.clip(np.median(data.lengths), 1, 16))

    def dependence(turns: np.ndarray | int) -> float:
        table = _by_position(data, n_symbols, n_bins, turns)
        expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / max(table.sum(), 1)
        return ((table - expected) ** 2 / (expected + 1)).sum()

    chance = [dependence(rng.integers(np.maximum(data.lengths, 1))) for _ in range(16)]
    return bool(dependence(0) > np.mean(chance) + 4 * np.std(chance))


def left_right(
    data: Encoded, n_symbols: int, n_states: int | None, max_skip: int, topology: str
) -> Probabilities:
    """States that share the sequences out evenly, each emitting what its stretch holds.

    By default a fairly long sequence has a state for each position.
    """
    lengths = data.lengths[data.lengths > 0]
    n_states = n_states or min(round(np.median(lengths) + lengths.std()), MOST_STATES)
    steps = np.arange(min(max_skip + 2, max(n_states, 2)))
    # The more the lengths differ, the more the pace must be free to.
    looseness = min(LOOSE + lengths.std() / lengths.mean(), 0.5)
    chances = _step_chances(steps, n_states / np.median(lengths), looseness)
    moves = chances[:, None] * (steps[:, None] + np.arange(n_states) < n_states)
    if topology == "anchored":
        moves[STOP] = chances[1:].sum()
    emissions = _by_position(data, n_symbols, n_states, 0) + 1 / n_symbols
    return Probabilities.of(Counts(np.eye(n_states)[0], moves, emissions), topology)


def ergodic(
    data: Encoded, n_symbols: int, n_states: int | None, rng: np.random.Generator
) -> Probabilities:
    """Lasting states, each with its own random bias on the symbols' frequencies."""
    n_states = n_states or ERGODIC_STATES
    frequencies = np.bincount(data.codes, minlength=n_symbols) + 1.0
    emissions = frequencies[:, None] * rng.gamma(2.0, size=(n_symbols, n_states))
    moves = 1 + STICKY * n_states * np.eye(n_states)
    return Probabilities.of(Counts(np.ones(n_states), moves, emissions), "ergodic")


def _step_chances(steps: np.ndarray, pace: float, spread: float) -> np.ndarray:
    """A bell curve over the step sizes, placed so that the mean step is `pace`."""
    centres = np.linspace(-2, steps[-1], 200)
    curves = np.exp(-0.5 * ((steps - centres[:, None]) / spread) ** 2)
    curves /= curves.sum(axis=1, keepdims=True)
    return np.maximum(curves[np.abs(np.log(curves @ steps / pace)).argmin()], 1e-12)


def _by_position(data: Encoded, n_symbols: int, n_bins: int, turns: np.ndarray | int) -> np.ndarray:
    """Symbols x equal stretches: how often each symbol stands there, after rotating by `turns`."""
    lengths = np.repeat(data.lengths, data.lengths)
    shifted = np.arange(len(data.codes)) + np.repeat(turns - data.offsets[:-1], data.lengths)
    cells = data.codes * n_bins + shifted % lengths * n_bins // lengths
    return np.bincount(cells, minlength=n_symbols * n_bins).reshape(n_symbols, n_bins)
