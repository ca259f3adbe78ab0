"""Moving all prototypes at once, by L-BFGS on the GLVQ cost and a prior.

Distances are linear in the coefficients but for the spreads, which are quadratic. So one product
with the table gives the cost along a whole line, and a step costs no more than that.
"""

import numpy as np

from ..compiled import compiled
from ..progress import report
from .glvq import Loss, total_cost
from .prototypes import Space, mix, spreads

_ITERATIONS = 8  # in one epoch
_STALLED = 2e-3  # a step that gains less than this share of the cost ends the epoch
_SETTLED = 0.015  # an epoch that gains less than this share of the cost is not worth moving for
_TRIES = 7  # along one line


def batch_update(
    space: Space, coefficients: np.ndarray, means: np.ndarray, prior: float
) -> np.ndarray:
    """Descend on cost + s x `prior` x |coefficients - means|^2, with s the sharpness or 1."""
    prior *= 2 * max(space.loss.sharpness, 1)
    if space.settled.get(prior) is coefficients:
        return coefficients
    task, (axes, damping) = space.task, space.principal_axes
    now, mixed = coefficients.copy(), space.mixed(coefficients).copy()
    steps, turns = np.empty((2, _ITERATIONS, now.size), np.float32)
    cost, pulls = space.cost(mixed - spreads(mixed[task.landmarks], now))
    weight = task.weights.sum()
    left = 2 * weight * space.loss.excess(cost / weight) + prior / 2 * np.sum((now - means) ** 2)

    def slope() -> np.ndarray:
        return _centred(space.gradient(now, mixed, pulls) + prior * (now - means))

    gradient, kept, gained = slope(), 0, 0.0
    for iteration in range(_ITERATIONS):
        report("Moving prototypes", iteration / _ITERATIONS)
        direction = _direction(gradient, steps[:kept], turns[:kept], axes, damping)
        along = mix(space.table, direction, space.n_jobs)
        line = now, direction, mixed, along, task.landmarks, now - means, prior
        goal = task.labels, task.prototype_labels, task.weights, space.loss
        size, gain, cost, pulls = _search(*line, *goal, cost, np.vdot(gradient, direction))
        if gain <= 0:
            break
        now += size * direction
        mixed += size * along
        gained += gain
        if (kept and gain < _STALLED * left) or iteration == _ITERATIONS - 1:
            break
        before, gradient = gradient, slope()
        steps[kept], turns[kept] = size * direction.ravel(), (gradient - before).ravel()
        kept += bool(steps[kept] @ turns[kept] > 0)
    if gained < _SETTLED * left:
        space.settled[prior] = coefficients  # with fixed costs, later epochs are then free
        return coefficients
    return now


@compiled
def _direction(
    gradient: np.ndarray,
    steps: np.ndarray,
    turns: np.ndarray,
    axes: np.ndarray,
    damping: np.ndarray,
) -> np.ndarray:
    """The two loops of L-BFGS, over earlier `steps` and the `turns` that the gradient took."""
    direction, shares = -gradient.ravel(), np.empty(len(steps), np.float32)
    for k in range(len(steps) - 1, -1, -1):
        shares[k] = steps[k] @ direction / (steps[k] @ turns[k])
        _add(direction, -shares[k], turns[k])
    direction = _evened(direction, axes, damping)
    if len(steps):
        direction *= (steps[-1] @ turns[-1]) / (turns[-1] @ _evened(turns[-1], axes, damping))
    else:
        direction *= np.float32(0.1) / max(np.sqrt(direction @ direction), np.float32(1e-30))
    for k in range(len(steps)):
        _add(direction, shares[k] - turns[k] @ direction / (steps[k] @ turns[k]), steps[k])
    return _centred(direction.reshape(gradient.shape))


@compiled
def _centred(change: np.ndarray) -> np.ndarray:
    """`change` without its columns' means, so that coefficients keep adding up to 1."""
    return change - change.sum(axis=0) / np.float32(len(change))


@compiled
def _evened(flat: np.ndarray, axes: np.ndarray, damping: np.ndarray) -> np.ndarray:
    """The preconditioner."""
    change = flat.reshape(len(axes), -1)
    return (change - axes @ (damping * (axes.T @ change))).ravel()


@compiled
def _add(total: np.ndarray, factor: float, vector: np.ndarray) -> None:
    for k in range(len(total)):
        total[k] += factor * vector[k]


@compiled
def _search(
    coefficients: np.ndarray,
    direction: np.ndarray,
    mixed: np.ndarray,
    along: np.ndarray,
    landmarks: np.ndarray,
    offsets: np.ndarray,
    prior: float,
    labels: np.ndarray,
    prototype_labels: np.ndarray,
    weights: np.ndarray,
    loss: Loss,
    first: float,
    first_slope: float,
) -> tuple[float, float, float, np.ndarray]:
    """How far to go along `direction`, what that gains, and the GLVQ cost and its pulls there.

    `first` is that cost where the line begins, and `first_slope` includes the prior's.
    """
    count = direction.shape[1]
    spread, pull, stretch = np.zeros((3, count)), 0.0, 0.0  # in powers of the step size
    for k in range(len(landmarks)):
        for j in range(count):
            a, b, row = coefficients[k, j], direction[k, j], landmarks[k]
            spread[0, j] += a * mixed[row, j] / 2
            spread[1, j] += (a * along[row, j] + b * mixed[row, j]) / 2
            spread[2, j] += b * along[row, j] / 2
            pull += prior * offsets[k, j] * b
            stretch += prior * b * b

    distances = np.empty_like(mixed)
    size, best, lowest, best_cost, best_pulls = 1.0, 0.0, first, first, distances
    low, low_slope, high, high_slope = 0.0, float(first_slope), 0.0, 0.0
    for _ in range(_TRIES if first_slope < 0 else 0):
        for i in range(len(mixed)):
            for j in range(count):
                bend = spread[0, j] + size * (spread[1, j] + size * spread[2, j])
                distances[i, j] = mixed[i, j] + size * along[i, j] - bend
        cost, pulls = total_cost(distances, labels, prototype_labels, weights, loss)
        total, slope = cost + size * (pull + size * stretch / 2), pull + size * stretch
        for i in range(len(mixed)):
            for j in range(count):
                if pulls[i, j]:
                    slope += pulls[i, j] * (along[i, j] - spread[1, j] - 2 * size * spread[2, j])
        better = total < lowest
        if better:
            best, lowest, best_cost, best_pulls = size, total, cost, pulls
        if better and abs(slope) < -0.2 * first_slope:
            break
        if better and slope < 0:
            low, low_slope = size, slope
        else:
            high, high_slope = size, slope
        if high == 0:
            size *= 3
        else:  # where the slope would cross zero, but well inside the bracket
            share = low_slope / (low_slope - high_slope) if high_slope > 0 else 0.1
            size = low + (high - low) * min(max(share, 0.1), 0.9)
    return best, first - lowest, best_cost, best_pulls
