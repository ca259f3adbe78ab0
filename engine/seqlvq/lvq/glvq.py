"""The cost function of generalized LVQ, and its derivative."""

import numpy as np

from ..compiled import compiled


@compiled
def winners(distances: np.ndarray, label: int, prototype_labels: np.ndarray) -> tuple[int, int]:
    """The closest prototype with this label (w+), and the closest with another (w-)."""
    right = wrong = -1
    for j in range(len(distances)):
        if prototype_labels[j] == label:
            if right < 0 or distances[j] < distances[right]:
                right = j
        elif wrong < 0 or distances[j] < distances[wrong]:
            wrong = j
    return right, wrong


@compiled
def sample_cost(right: float, wrong: float, sharpness: float) -> tuple[float, float, float, float]:
    """mu, Phi(mu), and the derivatives of Phi(mu) by d+ (`right`) and by d- (`wrong`).

    mu = (d+ - d-) / (|d+| + |d-|). Alignment is not Euclidean, so a distance to a prototype can
    be negative; the absolute values keep mu in [-1, 1] and its sign true.
    Phi(mu) = 2 / s x log((1 + exp(s mu)) / 2), which is mu itself at sharpness s = 0. Unlike a
    sigmoid it never gives up on a mistake.
    """
    total = abs(right) + abs(wrong)
    if total < 1e-12:
        return 0.0, 0.0, 0.0, 0.0
    mu = (right - wrong) / total
    cost, slope = mu, 1.0
    if sharpness > 0:
        growth = np.exp(sharpness * mu)
        cost, slope = 2 / sharpness * np.log((1 + growth) / 2), 2 * growth / (1 + growth)
    by_right, by_wrong = 1 - mu * np.sign(right), -1 - mu * np.sign(wrong)
    return mu, cost, slope * by_right / total, slope * by_wrong / total


@compiled
def total_cost(
    distances: np.ndarray,
    labels: np.ndarray,
    prototype_labels: np.ndarray,
    weights: np.ndarray,
    sharpness: float,
) -> tuple[float, np.ndarray]:
    """The weighted sum of Phi(mu), and its derivative by the (samples, prototypes) distances."""
    total, pulls = 0.0, np.zeros(distances.shape, distances.dtype)
    for i in range(len(labels)):
        right, wrong = winners(distances[i], labels[i], prototype_labels)
        _, cost, by_right, by_wrong = sample_cost(
            np.float64(distances[i, right]), np.float64(distances[i, wrong]), sharpness
        )
        total += weights[i] * cost
        # A pull too weak to matter is left at zero, as products of such numbers are slow.
        if max(by_right, -by_wrong) > 1e-12:
            pulls[i, right], pulls[i, wrong] = weights[i] * by_right, weights[i] * by_wrong
    return total, pulls


def margins(distances: np.ndarray, prototype_labels: np.ndarray) -> np.ndarray:
    """-mu for each sample and class, were that the sample's class: positive only for the winner.

    `prototype_labels` must be sorted.
    """
    firsts = np.flatnonzero(np.diff(prototype_labels, prepend=-1))
    nearest = np.minimum.reduceat(distances, firsts, axis=1).astype(np.float64)
    best, second = np.partition(nearest, 1, axis=1)[:, :2].T[:, :, None]
    rival = np.where(nearest == best, second, best)
    return (rival - nearest) / np.maximum(np.abs(rival) + np.abs(nearest), 1e-12)
