"""The paper's prototype update: sample by sample, keeping each prototype convex."""

from collections.abc import Iterator

import numpy as np

from ..compiled import compiled
from ..progress import PAUSE_CELLS, interruptible
from .glvq import Loss, sample_cost, winners
from .prototypes import Space

_STEP = 0.003  # at rate 1; the paper gives none


def online_update(
    space: Space, coefficients: np.ndarray, order: np.ndarray, rate: float
) -> np.ndarray:
    """The coefficients after w+ and w- have moved for each sample in `order`."""
    task, alphas = space.task, coefficients.T.copy()
    arguments = task.labels, task.weights, task.landmarks, task.prototype_labels
    _sweep(space.table, alphas, order, rate * _STEP, *arguments, space.loss)
    return np.ascontiguousarray(alphas.T)


@interruptible("Moving prototypes")
@compiled
def _sweep(
    table: np.ndarray,
    alphas: np.ndarray,
    order: np.ndarray,
    rate: float,
    labels: np.ndarray,
    weights: np.ndarray,
    landmarks: np.ndarray,
    prototype_labels: np.ndarray,
    loss: Loss,
    stop: np.ndarray,
) -> Iterator[float]:
    """alpha_l -= rate x dPhi/dd x (d_il - sum_l' alpha_l' d_ll'), over the class's landmarks."""
    members = [np.flatnonzero(labels[landmarks] == c) for c in range(prototype_labels[-1] + 1)]
    among = [np.ascontiguousarray(table[landmarks[own]][:, own]) for own in members]
    parts = [alphas[j][members[label]] for j, label in enumerate(prototype_labels)]
    mixed = [among[label] @ parts[j] for j, label in enumerate(prototype_labels)]
    distances = np.empty(len(alphas))
    between_pauses = max(8 * PAUSE_CELLS // (len(landmarks) ** 2 // len(members)), 1)
    for done in range(len(order)):
        if (done + 1) % between_pauses == 0:
            yield done / len(order)
            if stop[0]:
                return
        i = order[done]
        rows = [table[i][own] for own in members]
        for j, label in enumerate(prototype_labels):
            distances[j] = rows[label] @ parts[j] - mixed[j] @ parts[j] / 2
        right, wrong = winners(distances, labels[i], prototype_labels)
        _, _, by_right, by_wrong = sample_cost(distances[right], distances[wrong], loss)
        for j, pull in ((right, by_right), (wrong, by_wrong)):
            label = prototype_labels[j]
            step = rate * weights[i] * pull / len(parts[j])
            moved = np.maximum(parts[j] - step * (rows[label] - mixed[j]), 0.0)
            if moved.sum() > 0:  # clipping must not erase a whole prototype
                parts[j] = (moved / moved.sum()).astype(np.float32)
                mixed[j] = among[label] @ parts[j]
    for j, label in enumerate(prototype_labels):
        for k, landmark in enumerate(members[label]):
            alphas[j, landmark] = parts[j][k]
