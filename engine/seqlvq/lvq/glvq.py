"""The cost function of generalized LVQ, and its derivative."""

from typing import NamedTuple

import numpy as np

from ..compiled import compiled


class Loss(NamedTuple):
    """The shape of the paper's Phi, and the size of a typical distance."""

    sharpness: float
    sigmoid: bool = False
    scale: float = 1.0

    def excess(self, cost: float) -> float:
        """How far a mean `cost` lies above that of a run without close calls."""
        sharpness = max(self.sharpness, 1)
        if self.sigmoid and self.sharpness:
            return cost + 1e-4
        return (cost * self.sharpness / 2 + np.log(2) + 1e-4) / sharpness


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
def sample_cost(right: float, wrong: float, loss: Loss) -> tuple[float, float, float, float]:
    """mu, Phi(mu), and the derivatives of Phi(mu) by d+ (`right`) and by d- (`wrong`).

    mu = (d+ - d-) / (|d+| + |d-|). Alignment is not Euclidean, so a distance to a prototype can
    be negative; the absolute values keep mu in [-1, 1] and its sign true. For d- < 0 < d+ it is
    flat at 1, so there Phi also gets the harmonic mean of d+ and -d-, which pulls both back.
    """
    total = abs(right) + abs(wrong)
    if total < 1e-12:
        return 0.0, 0.0, 0.0, 0.0
    mu = (right - wrong) / total
    by_right, by_wrong = (1 - mu * np.sign(right)) / total, (-1 - mu * np.sign(wrong)) / total
    beyond = 0.0
    if wrong < 0 < right:
        beyond = -2 * right * wrong / total / loss.scale
        by_right = 2 * (wrong / total) ** 2 / loss.scale
        by_wrong = -2 * (right / total) ** 2 / loss.scale
    cost, slope = _squash(mu + beyond, loss)
    return mu, cost, slope * by_right, slope * by_wrong


@compiled
def _squash(mu: float, loss: Loss) -> tuple[float, float]:
    """Phi(mu) and its slope; at sharpness s = 0, mu itself.

    The sigmoid is 1 / (1 + exp(-s mu)). The softplus 2 / s x log((1 + exp(s mu)) / 2) never gives
    up on a mistake.
    """
    sharpness = loss.sharpness
    if sharpness == 0:
        return mu, 1.0
    small = np.exp(-abs(sharpness * mu))
    sigmoid = (1 if mu > 0 else small) / (1 + small)
    if loss.sigmoid:
        return sigmoid, sharpness * sigmoid * (1 - sigmoid)
    return 2 * max(mu, 0.0) + 2 / sharpness * np.log((1 + small) / 2), 2 * sigmoid


@compiled
def total_cost(
    distances: np.ndarray,
    labels: np.ndarray,
    prototype_labels: np.ndarray,
    weights: np.ndarray,
    loss: Loss,
) -> tuple[float, np.ndarray]:
    """The weighted sum of Phi(mu), and its derivative by the (samples, prototypes) distances."""
    total, pulls = 0.0, np.zeros(distances.shape, distances.dtype)
    for i in range(len(labels)):
        right, wrong = winners(distances[i], labels[i], prototype_labels)
        _, cost, by_right, by_wrong = sample_cost(
            np.float64(distances[i, right]), np.float64(distances[i, wrong]), loss
        )
        total += weights[i] * cost
        # A pull too weak to matter is left at zero, as products of such numbers are slow.
        if max(by_right, -by_wrong) * loss.scale > 1e-12:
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
